# shellcheck shell=bash
# Gets the distribution's packages: installed where we are root, else unpacked into the cache folder. Never prompts.
# shellcheck disable=SC2154 # build.sh sets $project, $cache and $log

# shellcheck source=scripts/setup/downloads.sh
source "$project/scripts/setup/downloads.sh"
# shellcheck source=scripts/setup/pinned.sh
source "$project/scripts/setup/pinned.sh"

installs_packages=false
if ((EUID == 0)); then installs_packages=true; fi

# Says whether the version $2 of the package $1 will do. With FFTCHECK_PREFER_PINNED=1 none does, if one is pinned.
will_do() {
  [[ -n $2 ]] || return 1
  [[ -n ${least_version[$1]:-} ]] || return 0
  [[ ${FFTCHECK_PREFER_PINNED:-0} != 1 ]] && dpkg --compare-versions "$2" ge "${least_version[$1]}"
}

installed_version() {
  if [[ $1 == cmake ]]; then # People often have a newer one than their distribution's.
    cmake --version 2>/dev/null | sed -n 's/^cmake version //p'
  else
    dpkg-query -W -f '${db:Status-Status} ${Version}\n' "$1" 2>/dev/null | sed -n 's/^installed //p' | sed -n 1p
  fi
}

is_provided() {
  will_do "$1" "$(installed_version "$1")" || grep -qsx -- "$1" "$cache"/{packages,pinned}/provided
}

# Prints the version that apt would install, or nothing. The other arguments are the command that runs apt.
offered_version() {
  "${@:2}" install --simulate --reinstall "$1" 2>>"$log" | sed -n "s/^Inst ${1//+/[+]} [^(]*(\([^ ]*\) .*/\1/p"
}

# Makes the compiler, CMake and the loader look in the unpacked tree.
use_unpacked() {
  local root=$1 triplet libraries
  triplet=$(uname -m)-linux-gnu
  # Older releases keep some libraries outside /usr.
  libraries=$root/usr/lib/$triplet:$root/usr/lib/$triplet/blas:$root/usr/lib/$triplet/lapack:$root/usr/lib:$root/lib/$triplet
  export PATH=$root/usr/bin:$PATH
  export CMAKE_PREFIX_PATH=$root/usr${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
  export LD_LIBRARY_PATH=$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
  # An RPATH, unlike a RUNPATH, also serves the libraries' own needs, so the programs run without this script.
  export LDFLAGS="${LDFLAGS:-} -Wl,--disable-new-dtags,-rpath,$libraries"
}

unpack_packages() {
  local root=$1 state=$cache/apt archive link target file
  shift
  say "unpacking $* into $root"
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
  done < <(find "$root" -name 'lib*.so' -xtype l -lname '[!/]*')
  printf '%s\n' "$@" >>"$root/provided"
}

provide_packages() {
  local root=$cache/packages package missing=() packaged=() unpackaged=() apt=(apt-get)
  if ! command -v apt-get >/dev/null; then
    say "this is not Debian or Ubuntu: assuming that these are installed: $*"
    return
  fi
  step "getting the packages $*"
  for package in "$@"; do
    is_provided "$package" || missing+=("$package")
  done
  if ((${#missing[@]} > 0)); then
    step "getting the packages ${missing[*]}"
    $installs_packages || apt=(private_apt "$cache/apt")
    "${apt[@]}" update >>"$log" 2>&1 || say "some package lists could not be updated; trying those that were"
    for package in "${missing[@]}"; do
      if will_do "$package" "$(offered_version "$package" "${apt[@]}")"; then
        packaged+=("$package")
      elif [[ -n ${least_version[$package]:-} ]]; then
        unpackaged+=("$package")
      else
        die "this distribution has no package $package, or its package lists cannot be fetched (see $log)"
      fi
    done
  fi
  if ((${#packaged[@]} > 0)) && $installs_packages; then
    say "installing ${packaged[*]}"
    DEBIAN_FRONTEND=noninteractive logged "$log" apt-get install --yes --no-install-recommends "${packaged[@]}"
  elif ((${#packaged[@]} > 0)); then
    mkdir -p "$root"
    unpack_packages "$root" "${packaged[@]}"
  fi
  if [[ -d $root ]]; then use_unpacked "$root"; fi
  use_pinned
  for package in "${unpackaged[@]}"; do
    provide_pinned "$package"
  done
  step
}
