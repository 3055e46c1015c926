# shellcheck shell=bash
# Gets the distribution's packages: installed where we are root, else unpacked into the cache folder. Never prompts.
# shellcheck disable=SC2154 # build.sh sets $cache and $log

is_installed() { [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]; }

# Makes the compiler, CMake and the loader look in the unpacked tree.
use_unpacked() {
  local root=$1 libraries
  libraries=$root/usr/lib/$(uname -m)-linux-gnu
  export PATH=$root/usr/bin:$PATH
  export CMAKE_PREFIX_PATH=$root/usr${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
  export LD_LIBRARY_PATH=$libraries:$libraries/blas:$libraries/lapack:$root/usr/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
  # An RPATH, unlike a RUNPATH, also serves the libraries' own needs, so the programs run without this script.
  export LDFLAGS="${LDFLAGS:-} -Wl,--disable-new-dtags,-rpath,$libraries:$libraries/blas:$libraries/lapack:$root/usr/lib"
}

unpack_packages() {
  local root=$1 state=$cache/apt archive link target file
  shift
  say "not root: unpacking $* into $root"
  rm -f "$state"/cache/archives/*.deb
  logged "$log" private_apt "$state" install --download-only --yes --no-install-recommends "$@"
  for archive in "$state"/cache/archives/*.deb; do
    dpkg-deb --extract "$archive" "$root"
  done
  # A -dev package may refer to a library that the system already has.
  while read -r link; do
    target=$(realpath --canonicalize-missing --no-symlinks "$(dirname "$link")/$(readlink "$link")")
    if file=$(realpath --canonicalize-existing "${target#"$root"}" 2>/dev/null); then
      ln -sfn "$file" "$target"
      ln -sfn "$file" "$(dirname "$target")/$(basename "$file")" # CMake files name it by its full version
    fi
  done < <(find "$root" -xtype l -lname '[!/]*')
  printf '%s\n' "$@" >>"$root/provided"
}

# For releases too old to package a library. Each is a name, a repository and a tag.
build_pinned() {
  local root=$1 package=$2 repository tag source=$cache/source/$2
  case $package in
  libcli11-dev) repository=CLIUtils/CLI11 tag=v2.1.2 ;;
  libtomlplusplus-dev) repository=marzer/tomlplusplus tag=v3.3.0 ;;
  librapidcheck-dev) repository=emil-e/rapidcheck tag=ff6af6fc683159deb51c543b065eba14dfcf329b ;;
  *) die "this distribution has no package $package, or its package lists cannot be fetched (see $log)" ;;
  esac
  say "this distribution has no $package: building $repository $tag"
  rm -rf "$source"
  logged "$log" git clone "https://github.com/$repository.git" "$source"
  logged "$log" git -C "$source" checkout "$tag"
  logged "$log" cmake -S "$source" -B "$source/build" -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$root/usr" \
    -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DCLI11_BUILD_TESTS=OFF -DCLI11_BUILD_EXAMPLES=OFF
  logged "$log" cmake --build "$source/build" --target install
  echo "$package" >>"$root/provided"
}

provide_packages() {
  local root=$cache/packages package missing=() packaged=() unpackaged=() apt=(apt-get)
  if ! command -v apt-get >/dev/null; then
    say "this is not Debian or Ubuntu: assuming that these are installed: $*"
    return
  fi
  for package in "$@"; do
    is_installed "$package" || grep -qsx -- "$package" "$root/provided" || missing+=("$package")
  done
  if ((${#missing[@]} > 0)); then
    ((EUID == 0)) || apt=(private_apt "$cache/apt")
    "${apt[@]}" update >>"$log" 2>&1 || say "some package lists could not be updated; trying those that were"
    for package in "${missing[@]}"; do
      if "${apt[@]}" install --simulate "$package" >>"$log" 2>&1; then packaged+=("$package"); else unpackaged+=("$package"); fi
    done
  fi
  if ((${#packaged[@]} > 0 && EUID == 0)); then
    say "installing ${packaged[*]}"
    DEBIAN_FRONTEND=noninteractive logged "$log" apt-get install --yes --no-install-recommends "${packaged[@]}"
  elif ((${#packaged[@]} > 0)); then
    mkdir -p "$root"
    unpack_packages "$root" "${packaged[@]}"
  fi
  if ((${#unpackaged[@]} > 0)); then mkdir -p "$root"; fi
  if [[ -d $root ]]; then use_unpacked "$root"; fi
  for package in "${unpackaged[@]}"; do
    build_pinned "$root" "$package"
  done
}
