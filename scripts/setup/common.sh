# shellcheck shell=bash
# Helpers shared by the set-up steps. Progress goes to stderr, so that stdout stays fftcheck's own.

say() { printf 'fftcheck set-up: %s\n' "$*" >&2; }

die() {
  say "$*"
  exit 3
}

# Runs a command quietly, and shows the end of its log only if it fails.
logged() {
  local log=$1
  shift
  "$@" >>"$log" 2>&1 && return
  tail -n 40 "$log" >&2
  say "'$1' failed; the whole log is $log"
  return 1
}

writable_folder() { mkdir -p "$1" 2>/dev/null && [[ -w $1 ]]; }

# Prints FFTCHECK_CACHE_DIR, else the XDG cache folder, else a private temporary one.
cache_folder() {
  local folder
  if [[ -n ${FFTCHECK_CACHE_DIR:-} ]]; then
    folder=$FFTCHECK_CACHE_DIR
    writable_folder "$folder" || die "FFTCHECK_CACHE_DIR ($folder) is not a writable folder"
  else
    folder=${XDG_CACHE_HOME:-${HOME:-/nonexistent}/.cache}/fftcheck
    if ! writable_folder "$folder"; then
      folder=${TMPDIR:-/tmp}/fftcheck-$(id -u)
      (umask 077 && mkdir -p "$folder")
      # Programs are run from here, so a folder that someone else prepared will not do.
      [[ -O $folder && ! -L $folder ]] || die "$folder is not yours; set FFTCHECK_CACHE_DIR"
    fi
  fi
  realpath "$folder"
}

has_nvidia_hardware() {
  [[ -e /dev/nvidiactl || -e /etc/nv_tegra_release ]] && return
  local device
  for device in /sys/bus/pci/devices/*; do
    grep -qs 0x10de "$device/vendor" && grep -qs '^0x03' "$device/class" && return
  done
  return 1
}

# Prints the path of nvcc, or nothing.
find_nvcc() {
  local candidate
  for candidate in "${CUDACXX:-}" "$(command -v nvcc)" "${CUDA_HOME:-/usr/local/cuda}/bin/nvcc"; do
    if [[ -x $candidate ]]; then
      realpath "$candidate"
      return
    fi
  done
}

# Runs apt-get on package lists of our own under $1, which needs no root and leaves the system's alone.
private_apt() {
  local state=$1
  shift
  mkdir -p "$state/lists/partial" "$state/cache/archives/partial"
  apt-get -o Dir::State::Lists="$state/lists" -o Dir::Cache="$state/cache" -o Debug::NoLocking=true \
    -o APT::Sandbox::User="$(id -un)" "$@"
}
