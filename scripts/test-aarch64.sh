#!/usr/bin/env bash
# Cross-builds the CPU backends for aarch64 and runs their tests under qemu, on Debian. It needs no binfmt_misc.
# Usage: scripts/test-aarch64.sh [CTEST OPTIONS]; by default the quick tests, which include the pinned cases and data.
set -euo pipefail
# shellcheck source=scripts/setup/build.sh
source "$(dirname "$0")/setup/build.sh"
provide_packages cmake ninja-build ccache g++-aarch64-linux-gnu qemu-user

sysroot=$cache/aarch64/root
build=$cache/aarch64/build
libraries=$sysroot/usr/lib/aarch64-linux-gnu
if [[ ! -e $sysroot/complete ]]; then
  mkdir -p "$sysroot"
  arm=(private_apt "$cache/aarch64/apt" -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State::status=/dev/null)
  "${arm[@]}" update >>"$log" 2>&1 || say "some package lists could not be updated; trying those that were"
  logged "$log" "${arm[@]}" install --download-only --yes --no-install-recommends libfftw3-dev libgtest-dev libgmock-dev \
    librapidcheck-dev libcli11-dev nlohmann-json3-dev libtomlplusplus-dev libfmt-dev
  for archive in "$cache"/aarch64/apt/cache/archives/*.deb; do
    # The C library and the compiler's own come with the cross compiler.
    [[ $archive =~ /lib(c6|c-dev|stdc|gcc|crypt) ]] || dpkg-deb --extract "$archive" "$sysroot"
  done
  touch "$sysroot/complete"
fi

export CCACHE_DIR=${CCACHE_DIR:-$cache/ccache} QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
logged "$log" cmake -S "$project" -B "$build" -G Ninja -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
  -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_CXX_FLAGS=-O1 \
  -DCMAKE_FIND_ROOT_PATH="$sysroot" -DCMAKE_FIND_ROOT_PATH_MODE_{PACKAGE,LIBRARY,INCLUDE}=ONLY -DFFTCHECK_CUDA=OFF \
  -DCMAKE_EXE_LINKER_FLAGS="-Wl,--disable-new-dtags,-rpath,$libraries"
logged "$log" cmake --build "$build" --parallel "$(nproc)"

# The programs start each other, so each becomes a script that hands itself to qemu.
for program in "$build"/bin/fftcheck{,-ctest,-unit-tests} "$build/lib/fftcheck/fftcheck-worker"; do
  if [[ $(head -c 2 "$program") != '#!' ]]; then
    mv "$program" "$program.aarch64"
    printf '#!/bin/sh\nQEMU_LD_PREFIX=%s exec qemu-aarch64 "%s" "$@"\n' "$QEMU_LD_PREFIX" "$program.aarch64" >"$program"
    chmod +x "$program"
  fi
done

if ((${#rest[@]} == 0)); then
  rest=(-R '^unit\.(Signals|Float16|Limits|Layout|Deviation|Tiers\.OneSeed|Reference\.(Matches|Shifts|Packs))|^cpu\.fftw_(parseval|impulse|fftshift)')
fi
exec ctest --test-dir "$build" --output-on-failure --no-tests=error --parallel "$(nproc)" "${rest[@]}"
