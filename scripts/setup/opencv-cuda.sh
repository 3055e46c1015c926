#!/usr/bin/env bash
# Builds a private OpenCV with its CUDA transforms, once, and prints the folder for OpenCV_DIR.
# No distribution packages them. Usage: opencv-cuda.sh NVCC
set -euo pipefail
shopt -s inherit_errexit
here=$(dirname "$(realpath "$0")")
# shellcheck source=scripts/setup/common.sh
source "$here/common.sh"

readonly version=4.10.0 debian_version=4.10.0+dfsg-5 debian_suite=trixie npp_version=13.0.1.2
readonly checksums="\
4ca619efbad524c550771ab110332fc81293fb720bd03980fe58bc15f9ca3be8  opencv_$version+dfsg.orig.tar.xz
bc499ce3a1421b2474c20cce9949a574311bb3b6a71a5527e00e6f71cdb646b9  opencv_$version+dfsg.orig-contrib.tar.xz"

debian_mirror() {
  # shellcheck disable=SC2016 # $(REPO_URI) is apt's own placeholder
  private_apt "$work/apt" update >/dev/null 2>&1 &&
    private_apt "$work/apt" indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p
}

fetch_from_debian() {
  # Older releases lack this suite's signing key, so the checksums above are what we trust.
  echo "deb-src [trusted=yes] $1 $debian_suite main" >"$work/sources.list"
  local only_ours=("$work/apt" -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=-)
  logged "$log" private_apt "${only_ours[@]}" update
  logged "$log" private_apt "${only_ours[@]}" source --download-only "opencv=$debian_version"
  logged "$log" sha256sum --check <<<"$checksums"
  mkdir opencv opencv_contrib
  tar -C opencv --strip-components=1 -xf "opencv_$version+dfsg.orig.tar.xz"
  tar -C opencv_contrib --strip-components=1 -xf "opencv_$version+dfsg.orig-contrib.tar.xz"
}

fetch_source() {
  local mirror repository
  if [[ -n ${FFTCHECK_OPENCV_SOURCE:-} ]]; then
    logged "$log" cp -r "$FFTCHECK_OPENCV_SOURCE"/{opencv,opencv_contrib} .
  elif mirror=$(debian_mirror) && [[ -n $mirror ]]; then
    fetch_from_debian "$mirror"
  else
    for repository in opencv opencv_contrib; do
      logged "$log" git clone --depth 1 --branch "$version" "https://github.com/opencv/$repository.git"
    done
  fi
}

# OpenCV wants NPP inside the toolkit. Where it is missing, joins both in one root of symbolic links.
add_npp() {
  [[ -e $toolkit/include/npp.h ]] && return
  command -v micromamba >/dev/null || die "the CUDA toolkit has no NPP: install libnpp-dev, or put micromamba on PATH"
  logged "$log" micromamba create --yes --root-prefix "$work/mamba" --prefix "$prefix/npp" --no-deps \
    --channel conda-forge "libnpp=$npp_version" "libnpp-dev=$npp_version"
  local root=$prefix/cuda npp=("$prefix"/npp/targets/*)
  mkdir -p "$root"/{include,lib64}
  ln -s "$toolkit"/{bin,nvvm} "$root"
  ln -s "$toolkit"/include/* "${npp[0]}"/include/* "$root/include"
  ln -s "$toolkit"/lib64/* "${npp[0]}"/lib/libnpp* "$root/lib64"
  toolkit=$root
}

# OpenCV builds with CUDA 13 from 4.13 on. None of these changes touches the DFT code.
adapt_to_cuda_13() {
  sed -i 's/--std=c++14/--std=c++17/' opencv/cmake/OpenCVDetectCUDA.cmake

  local info=opencv/modules/core/src/cuda_info.cpp pair
  sed -i '0,/^using namespace cv::cuda;/s//&\nstatic int attribute(cudaDeviceAttr a, int device) { int v = 0; cudaDeviceGetAttribute(\&v, a, device); return v; }/' "$info"
  for pair in clockRate:ClockRate memoryClockRate:MemoryClockRate computeMode:ComputeMode deviceOverlap:GpuOverlap \
    kernelExecTimeoutEnabled:KernelExecTimeout maxTexture1DLinear:MaxTexture1DLinearWidth; do
    sed -i -e "s/deviceProps().get(device_id_)->${pair%:*}\b/attribute(cudaDevAttr${pair#*:}, device_id_)/" \
      -e "s/prop\.${pair%:*}\b/attribute(cudaDevAttr${pair#*:}, dev)/" "$info"
  done

  local headers=opencv/modules/core/include/opencv2/core
  {
    cat "$here/npp_without_context.hpp"
    comm -12 <(grep -rhoE '\bnppi[A-Z]\w+' opencv_contrib/modules/cudaarithm/src | sort -u) \
      <(grep -hoP '\bnppi[A-Z]\w+(?=_Ctx\b)' "$toolkit"/include/nppi*.h | sort -u) |
      sed 's/.*/#define & NPP_WITHOUT_CONTEXT(&_Ctx)/'
  } >"$headers/npp_without_context.hpp"
  sed -i 's|^#  include <npp.h>|#  include "opencv2/core/npp_without_context.hpp"|' "$headers/private.cuda.hpp"
}

# Nine tenths of cudaarithm's compile time goes into kernels that its transforms never call. So only theirs are kept, and
# only the transforms are exported, which lets the linker drop all that refers to the others.
keep_only_transforms() {
  local module=opencv_contrib/modules/cudaarithm
  find "$module/src/cuda" -name '*.cu' ! -name mul_spectrums.cu ! -name mul_scalar.cu ! -name mul_mat.cu \
    ! -name copy_make_border.cu -delete
  echo "target_link_options(opencv_cudaarithm PRIVATE \"LINKER:--version-script=$here/opencv-transforms.map\")" \
    >>"$module/CMakeLists.txt"
}

build() {
  local target=(-DCUDA_ARCH_BIN="$architecture" -DCUDA_ARCH_PTX=) off=() option
  [[ $architecture == auto ]] && target=(-DCUDA_GENERATION=Auto)
  for option in WITH_{CUBLAS,CUDNN,NVCUVID,NVCUVENC,IPP,ITT,OPENCL,LAPACK,EIGEN,ADE,PROTOBUF,FLATBUFFERS,QUIRC,VA,VA_INTEL,CAROTENE} \
    WITH_{JPEG,PNG,TIFF,WEBP,OPENJPEG,JASPER,OPENEXR,FFMPEG,GSTREAMER,GTK,V4L,1394,VTK,OBSENSOR} \
    BUILD_{TESTS,PERF_TESTS,EXAMPLES,JAVA,opencv_apps,opencv_python3,ZLIB}; do
    off+=("-D$option=OFF")
  done
  logged "$log" cmake -S opencv -B build -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_STANDARD=17 \
    -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib -DOPENCV_EXTRA_MODULES_PATH="$work/opencv_contrib/modules" \
    -DBUILD_LIST=core,cudev,cudaarithm -DWITH_CUDA=ON -DWITH_CUFFT=ON -DCUDA_TOOLKIT_ROOT_DIR="$toolkit" \
    -DCPU_DISPATCH= "${target[@]}" "${off[@]}"
  logged "$log" cmake --build build --parallel "$(nproc)"
  logged "$log" cmake --install build --strip
}

gpu_architectures() {
  if ! has_nvidia_hardware; then
    echo 9.0
  elif ! nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | grep -E '^[0-9]+\.[0-9]+$' | sort -u | paste -sd,; then
    echo auto
  fi | tail -n 1
}

nvcc=$1
toolkit=$(dirname "$(dirname "$nvcc")")
cuda_version=$("$nvcc" --version | sed -n 's/.*release \([0-9.]*\),.*/\1/p')
architecture=${FFTCHECK_CUDA_ARCH:-$(gpu_architectures)}
prefix=$(cache_folder)/opencv-$version-cuda-$cuda_version-sm-${architecture//,/-}
work=$prefix/work
log=$prefix.log

exec 9>"$prefix.lock"
flock 9
if [[ ! -e $prefix/built-by-fftcheck ]]; then
  say "building OpenCV $version with CUDA in $prefix (once; about ten minutes on two cores)"
  rm -rf "$prefix" "$log"
  mkdir -p "$work"
  cd "$work"
  fetch_source
  add_npp
  keep_only_transforms
  if ((${cuda_version%%.*} >= 13)); then adapt_to_cuda_13; fi
  build
  cd /
  rm -rf "$work"
  echo "$toolkit" >"$prefix/built-by-fftcheck"
fi
echo "$prefix/lib/cmake/opencv4"
