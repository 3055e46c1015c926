#!/usr/bin/env bash
# Cross-builds for aarch64 and runs the CPU tests under qemu, on Debian. It needs no binfmt_misc. If FFTCHECK_CROSS_NVCC
# names an nvcc whose toolkit has an aarch64 target, the cuFFT backend is built too.
# Usage: scripts/test-aarch64.sh [CTEST OPTIONS]; by default the quick tests, which include the pinned cases and data.
set -euo pipefail
# shellcheck source=scripts/setup/build.sh
source "$(dirname "$0")/setup/build.sh"
provide_packages cmake ninja-build ccache g++-aarch64-linux-gnu qemu-user

sysroot=$cache/aarch64/root
build=$cache/aarch64/build
libraries=$sysroot/usr/lib/aarch64-linux-gnu
packages=(libfftw3-dev libgtest-dev libgmock-dev librapidcheck-dev libcli11-dev nlohmann-json3-dev libtomlplusplus-dev
  libfmt-dev libpng-dev)
if ! grep -qsxF "${packages[*]}" "$sysroot/complete"; then
  rm -rf "$sysroot"
  unpack_with_dependencies "$sysroot" arm64 "${packages[@]}"
  # Some releases keep zlib in /lib, and link to it by an absolute path.
  if [[ -d $sysroot/lib ]]; then cp -a "$sysroot/lib/." "$sysroot/usr/lib"; fi
  ln -sf libz.so.1 "$libraries/libz.so"
  echo "${packages[*]}" >"$sysroot/complete"
fi

read -ra options <<<"${FFTCHECK_CMAKE_ARGS:-}"
roots=$sysroot
if [[ -n ${FFTCHECK_CROSS_NVCC:-} ]]; then
  roots+=";$(dirname "$(dirname "$FFTCHECK_CROSS_NVCC")")"
  options+=(-DFFTCHECK_CUDA=ON -DCMAKE_CUDA_COMPILER="$FFTCHECK_CROSS_NVCC" -DCMAKE_CUDA_HOST_COMPILER=aarch64-linux-gnu-g++)
else
  options+=(-DFFTCHECK_CUDA=OFF)
fi

export CCACHE_DIR=${CCACHE_DIR:-$cache/ccache} QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
logged "$log" cmake -S "$project" -B "$build" -G Ninja -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
  -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_CXX_FLAGS=-O1 \
  -DCMAKE_FIND_ROOT_PATH="$roots" -DCMAKE_FIND_ROOT_PATH_MODE_{PACKAGE,LIBRARY,INCLUDE}=ONLY "${options[@]}" \
  -DCMAKE_EXE_LINKER_FLAGS="-Wl,--disable-new-dtags,-rpath,$libraries"
logged "$log" cmake --build "$build" --parallel "$(nproc)"

# The programs start each other, so each becomes a script that hands itself to qemu.
for program in "$build"/bin/fftcheck{,-ctest} "$build"/bin/fftcheck-*-tests "$build/lib/fftcheck/fftcheck-worker"; do
  if [[ $(head -c 2 "$program") != '#!' ]]; then
    mv "$program" "$program.aarch64"
    printf '#!/bin/sh\nQEMU_LD_PREFIX=%s exec qemu-aarch64 "%s" "$@"\n' "$QEMU_LD_PREFIX" "$program.aarch64" >"$program"
    chmod +x "$program"
  fi
done

if ((${#rest[@]} == 0)); then
  rest=(-R '^unit\.(Machine|InstalledCuffts|Signals|Float16|Tolerances|Layout|ErrorStats|Tiers\.OneSeed|Reference\.(Matches|Shifts|Packs))|^cpu\.fftw_(parseval|impulse|fftshift)')
fi
exec ctest --test-dir "$build" --output-on-failure --no-tests=error --parallel "$(nproc)" "${rest[@]}"
