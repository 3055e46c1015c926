#!/usr/bin/env bash
# Builds the kind of OpenCV that a Jetson's owner makes by hand: one library, opencv_world, with CUDA. It is 4.5.1, the
# oldest whose source is published as a Python package. Usage: opencv-world.sh PREFIX
set -euo pipefail
# shellcheck source=scripts/setup/build.sh
source "$(dirname "$0")/../setup/build.sh"
# shellcheck source=scripts/setup/opencv-kernels.sh
source "$project/scripts/setup/opencv-kernels.sh"

prefix=$1
work=$prefix/work
[[ ! -e $prefix/complete ]] || exit 0
provide_build_packages
rm -rf "$prefix"
mkdir -p "$work"
archive=$work/opencv-contrib-python-4.5.1.48.tar.gz
download_python_source "$archive" 74ebf353d7e1666066265922153a0f60fff9e1dd603f5929b13a99415363f078 opencv-contrib-python
tar -C "$work" --strip-components=1 -xf "$archive"

# The linker drops the functions whose kernels are left out, once they are not exported.
drop_other_kernels "$work/opencv_contrib"
cat >"$work/exports.map" <<'END'
{
  global:
    extern "C++" { cv::cuda::dft*; cv::cuda::create[CD]*; cv::cuda::mul*Spectrums*; cv::cuda::[gs]et*; };
    *;
  local:
    extern "C++" { cv::cuda::[a-z]*; };
};
END

logged "$log" cmake -S "$work/opencv" -B "$work/build" -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$prefix" \
  -DOPENCV_EXTRA_MODULES_PATH="$work/opencv_contrib/modules" -DBUILD_LIST=core,cudev,cudaarithm,world \
  -DBUILD_opencv_world=ON -DCMAKE_SHARED_LINKER_FLAGS="-Wl,--version-script=$work/exports.map" -DCPU_DISPATCH= \
  -DWITH_CUDA=ON -DCUDA_ARCH_BIN=8.0 -DCUDA_ARCH_PTX=8.0 -DCUDA_HOST_COMPILER="${CUDAHOSTCXX:-c++}" \
  -D{WITH_{CUBLAS,IPP,ITT,OPENCL,ADE,PROTOBUF},BUILD_{TESTS,PERF_TESTS,opencv_{apps,imgcodecs,highgui}}}=OFF
logged "$log" cmake --build "$work/build" --target opencv_world
logged "$log" cmake --install "$work/build" --strip
rm -rf "$work"
touch "$prefix/complete"
