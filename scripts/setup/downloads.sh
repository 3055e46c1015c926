# shellcheck shell=bash
# Downloads pinned files, from the mirrors that apt and pip are already set to use. None of this needs root.
# shellcheck disable=SC2154 # the script that sources this sets $cache and $log

# Runs the user's pip. Where there is none, it unpacks the distribution's, with a Python of its own.
run_pip() {
  local root=$cache/python
  if python3 -m pip --version >/dev/null 2>&1; then
    python3 -m pip "$@"
    return
  fi
  [[ -e $root/complete ]] || unpack_with_dependencies "$root" "$(dpkg --print-architecture)" python3-pip
  LD_LIBRARY_PATH=$root/usr/lib/$(uname -m)-linux-gnu:$root/lib/$(uname -m)-linux-gnu "$root/usr/bin/python3" -m pip "$@"
}

# Unpacks wheels into the folder $1. The other arguments are pip's.
unpack_wheels() { logged "$log" run_pip install --only-binary :all: --upgrade --target "$@"; }

# Downloads the file $1, whose SHA-256 is $2, from the first of the other arguments that has it.
download() {
  local file=$1 checksum=$2 url
  shift 2
  for url in "$@"; do
    /usr/lib/apt/apt-helper -o APT::Sandbox::User="$(id -un)" download-file "$url" "$(realpath "$file")" \
      "SHA256:$checksum" >>"$log" 2>&1 && return
  done
  die "$(basename "$file") could not be downloaded; the log is $log"
}

# Downloads the upstream archive $1, whose SHA-256 is $2, of a Debian source package. Ubuntu's mirrors have them too.
download_debian_source() {
  local name pools
  name=$(basename "$1")
  private_apt "$cache/apt" update >>"$log" 2>&1 || true
  # shellcheck disable=SC2016 # these are apt's own placeholders
  mapfile -t pools < <(private_apt "$cache/apt" indextargets --format '$(REPO_URI)pool/$(COMPONENT)' 'Identifier: Packages' | sort -u)
  download "$1" "$2" "${pools[@]/%//${name:0:1}/${name%%_*}/$name}"
}

# Downloads the source archive $1, whose SHA-256 is $2, of the Python package $3. pip would run the package's build
# script, so it is only asked for a version that does not exist, which makes it list the files that do.
download_python_source() {
  local url
  url=$(run_pip download -vv --no-deps --dest "$(dirname "$1")" "$3==0" 2>&1 | tee -a "$log" |
    grep -oE "[a-z]+://\S+/$(basename "$1")" | sed -n 1p) || true
  download "$1" "$2" ${url:+"$url"}
}
