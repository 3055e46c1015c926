#!/usr/bin/env bash
# Runs the CPU tests under ASan and UBSan. Usage: scripts/test-sanitized.sh [CTEST OPTIONS]
# The build is that of a project which takes the last commit by FetchContent, so that one compilation tests both.
set -euo pipefail
# shellcheck source=scripts/setup/build.sh
source "$(dirname "$0")/setup/build.sh"
provide_build_packages
provide_packages git libopencv-core-dev libopencv-imgcodecs-dev

build+=-sanitized
logged "$log" cmake -S "$project/tests/consumer" -B "$build" -G Ninja -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
  -DREPOSITORY="file://$project" -DCOMMIT="$(git -C "$project" rev-parse HEAD)" -DFFTCHECK_BUILD_TESTS=ON \
  -DFFTCHECK_CUDA=OFF -DCMAKE_DISABLE_FIND_PACKAGE_OpenCV=ON \
  -DCMAKE_CXX_FLAGS="-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all"
logged "$log" cmake --build "$build" --parallel "$(nproc)"

# Many tests expect fftcheck or a worker to fail, so a finding is told by its file and not by a status.
findings=$build/findings
rm -rf "$findings"
mkdir "$findings"
export ASAN_OPTIONS=log_path=$findings/asan:handle_segv=0:allocator_may_return_null=1:quarantine_size_mb=32
ASAN_OPTIONS+=:verify_asan_link_order=0 # A test starts fftcheck with libraries of its own preloaded.
# Beside ASan, GCC's UBSan prints its report to standard error, which nobody reads of a worker. Only its summary goes
# to the file.
export UBSAN_OPTIONS=log_path=$findings/ubsan:print_stacktrace=1:print_summary=1:report_error_type=1

# A plugin with a signed overflow proves that a report from inside a worker gets there.
own=$build/_deps/fftcheck-build
FFTCHECK_TEST_FAULT=overflow "$own/bin/fftcheck" case c2c 2 --only accuracy --backend "$own/tests/faulty.so" \
  --out "$build/overflow-report" >>"$log" 2>&1 || true
grep -rq signed-integer-overflow "$findings" || die "UBSan's report from a worker was lost, so the tests would prove nothing"
rm "$findings"/*

status=0
ctest --test-dir "$build" --output-on-failure --no-tests=error --parallel "$(nproc)" "${rest[@]}" || status=$?
if grep -r '' "$findings"; then
  die "the sanitizers found the above"
fi
exit "$status"
