# shellcheck shell=bash
# The set-up that run.sh and test.sh share. It leaves $build, the build folder, and $rest, the arguments not its own.

project=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
# shellcheck source=scripts/setup/common.sh
source "$project/scripts/setup/common.sh"
# shellcheck source=scripts/setup/packages.sh
source "$project/scripts/setup/packages.sh"

cache=$(cache_folder)
log=$cache/setup.log
export FFTCHECK_CACHE_DIR=$cache

build=$project/build
if ! writable_folder "$build"; then
  build=$cache/build-$(cksum <<<"$project" | cut -d' ' -f1)
  say "the checkout is read-only: building in $build"
fi

rest=()
with_opencv_cuda=false
for argument in "$@"; do
  if [[ $argument == --with-opencv-cuda ]]; then with_opencv_cuda=true; else rest+=("$argument"); fi
done

# Prints the folder of the OpenCV that CMake would find by itself, or nothing.
installed_opencv() {
  local probe=$cache/opencv-probe
  rm -rf "$probe"
  mkdir -p "$probe"
  printf '%s\n' 'cmake_minimum_required(VERSION 3.16)' 'project(probe CXX)' 'find_package(OpenCV 4 QUIET)' >"$probe/CMakeLists.txt"
  cmake -S "$probe" -B "$probe" -G Ninja >>"$log" 2>&1 || true
  sed -n '/NOTFOUND/d; s/^OpenCV_DIR:PATH=//p' "$probe/CMakeCache.txt"
}

opencv_of_last_build() { sed -n '/NOTFOUND/d; s/^OpenCV_DIR:[A-Z]*=//p' "$build/CMakeCache.txt" 2>/dev/null || true; }

# Prints the OpenCV to check, or nothing for the distribution's. The user's own comes first.
choose_opencv() {
  local nvcc=$1 own=${OpenCV_DIR:-}
  if [[ -z $own && -n $nvcc ]] && { $with_opencv_cuda || has_nvidia_hardware; }; then
    own=$(installed_opencv)
    if ! grep -qs opencv_cudaarithm "$own/OpenCVConfig.cmake"; then
      own=$("$project/scripts/setup/opencv-cuda.sh" "$nvcc") || {
        $with_opencv_cuda && exit 3
        say "going on without OpenCV's GPU backend; cuFFT is still checked"
        own=
      }
    fi
  elif [[ -z $own ]]; then
    own=$(opencv_of_last_build)
  fi
  echo "$own"
}

provide_build_packages() {
  : >"$log"
  provide_packages g++ cmake ninja-build ccache git ca-certificates xz-utils libfftw3-dev libgtest-dev libgmock-dev \
    librapidcheck-dev libcli11-dev nlohmann-json3-dev libtomlplusplus-dev libfmt-dev
  export CCACHE_DIR=${CCACHE_DIR:-$cache/ccache} CCACHE_BASEDIR=$project
}

# Takes the targets to build. FFTCHECK_CMAKE_ARGS adds to the configuration.
set_up_and_build() {
  provide_build_packages

  local nvcc opencv options=()
  read -ra options <<<"${FFTCHECK_CMAKE_ARGS:-}"
  nvcc=$(find_nvcc)
  if [[ -n $nvcc ]]; then
    if [[ $1 == all ]] && ! (provide_packages libvkfft-dev); then say "going on without the VkFFT example"; fi
    options+=(-DCMAKE_CUDA_COMPILER="$nvcc" -DCMAKE_CUDA_COMPILER_LAUNCHER=ccache)
  elif $with_opencv_cuda; then
    die "--with-opencv-cuda needs a CUDA toolkit: put nvcc on PATH"
  elif has_nvidia_hardware; then
    say "there is an NVIDIA GPU but no CUDA toolkit (nvcc): building the CPU backends only, which cannot check it"
  else
    say "no GPU and no CUDA toolkit: building the CPU backends only"
  fi

  opencv=$(choose_opencv "$nvcc")
  if [[ -n $opencv ]]; then
    options+=(-DOpenCV_DIR="$opencv")
  else
    provide_packages libopencv-core-dev
  fi

  [[ -e $build/CMakeCache.txt ]] || options+=(-G Ninja)
  [[ -x $build/bin/fftcheck ]] || say "building in $build (a few minutes; the log is $log)"
  logged "$log" cmake -S "$project" -B "$build" --preset default -DCMAKE_CXX_COMPILER_LAUNCHER=ccache "${options[@]}" || exit 3
  logged "$log" cmake --build "$build" --parallel "$(nproc)" --target "$@" || exit 3
}
