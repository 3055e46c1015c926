# shellcheck shell=bash
# The one fallback for a package that the distribution lacks, or has only in too old a version.
# shellcheck disable=SC2154 # build.sh sets $cache and $log

# shellcheck disable=SC2034 # packages.sh reads it
declare -rA least_version=(
  [cmake]=3.22 [libcli11-dev]=2.1 [libfmt-dev]=7.1 [librapidcheck-dev]=0~ [libtomlplusplus-dev]=3.3 [nlohmann-json3-dev]=3.9)

readonly pinned_cmake=3.31.6
# Each is the upstream archive of a Debian source package, and its SHA-256.
declare -rA pinned_source=(
  [libcli11-dev]="cli11_2.4.1+ds.orig.tar.xz 0b8fbf2398875f15f30a675c7f412123a2aaa38df2863e991de72004fd5f1292"
  [libfmt-dev]="fmtlib_9.1.0+ds1.orig.tar.gz 84ce1c2d0be3a9863935137969dcec6970125caac032f82474640bfc81463583"
  [librapidcheck-dev]="rapidcheck_0~1048-a5724ea.orig.tar.xz a56df6c2fc91ae1a49092666e8115e71801fc2976543b822a616561c8b49a4b7"
  [libtomlplusplus-dev]="tomlplusplus_3.4.0+ds.orig.tar.xz 0ae736e13a49cc8a0aa7799705cf18bd93f5f56624613e6aa554b65fe2d72768"
  [nlohmann-json3-dev]="nlohmann-json3_3.11.3.orig.tar.gz 0d8ef5af7f9794e3263480193c491549b2ba6cc74bb018906202ada498a79406")

use_pinned() {
  export PATH=$cache/pinned/wheel/cmake/data/bin:$PATH
  export CMAKE_PREFIX_PATH=$cache/pinned${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
}

build_pinned_library() {
  local archive checksum work=$cache/pinned/work source=$cache/pinned/work/source
  read -r archive checksum <<<"${pinned_source[$1]}"
  rm -rf "$work"
  mkdir -p "$source"
  download_debian_source "$work/$archive" "$checksum"
  tar -C "$source" -xf "$work/$archive"
  # Most of the archives hold one folder, and RapidCheck's holds its files directly.
  [[ -e $source/CMakeLists.txt ]] || source=$(echo "$source"/*)
  logged "$log" cmake -S "$source" -B "$work/build" -G Ninja -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_INSTALL_PREFIX="$cache/pinned" -DCMAKE_POSITION_INDEPENDENT_CODE=ON \
    -D{CLI11_BUILD_{TESTS,EXAMPLES,DOCS},FMT_{TEST,DOC},JSON_BuildTests}=OFF
  logged "$log" cmake --build "$work/build" --target install
  rm -rf "$work"
}

provide_pinned() {
  step "getting a pinned $1"
  say "getting a pinned $1, in place of the distribution's"
  mkdir -p "$cache/pinned"
  if [[ $1 == cmake ]]; then
    unpack_wheels "$cache/pinned/wheel" "cmake==$pinned_cmake"
    hash -r
  else
    build_pinned_library "$1"
  fi
  echo "$1" >>"$cache/pinned/provided"
}
