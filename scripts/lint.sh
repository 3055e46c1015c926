#!/usr/bin/env bash
# clang-format, clang-tidy, shellcheck, ruff and mypy on everything. Run 'scripts/test.sh --with-opencv-cuda' first, so
# that the build knows how to compile every file.
set -euo pipefail
# shellcheck source=scripts/setup/build.sh
source "$(dirname "$0")/setup/build.sh"
provide_packages clang-format clang-tidy shellcheck python3-venv
cd "$project"

files() { git ls-files --cached --others --exclude-standard -- "$@"; }

files '*.c' '*.h' '*.cpp' '*.hpp' '*.cu' '*.cuh' | xargs clang-format --dry-run --Werror
files '*.sh' .ci/run | xargs shellcheck --external-sources

python=$cache/python-linters
if [[ ! -x $python/bin/mypy ]]; then
  logged "$log" python3 -m venv --clear "$python"
  logged "$log" "$python/bin/pip" install ruff==0.8.4 mypy==1.14.1
fi
files '*.py' | xargs "$python/bin/ruff" format --check --quiet --no-cache
files '*.py' | xargs "$python/bin/ruff" check --quiet --no-cache
files '*.py' | xargs "$python/bin/mypy" --cache-dir /dev/null

# The unit tests are compiled several to a file, and checked in the same way.
{
  files '*.cpp' ':!tests/unit' ':!tests/cli' ':!tests/consumer' ':!tests/diagnosis' ':!tests/mutants/mutants*'
  find "$build/tests" -name 'unity_*.cxx'
} | xargs -P "$(nproc)" -n 4 clang-tidy -p "$build" --config-file=.clang-tidy --quiet 2> >(grep -v ' generated\.$' >&2)

clang-tidy --quiet tests/consumer/main.cpp -- -std=c++17 -Iinclude 2> >(grep -v ' generated\.$' >&2)
files '*.c' | xargs -I{} clang-tidy --quiet {} -- 2> >(grep -v ' generated\.$' >&2)

# Kernels are read as C++, since clang cannot parse every toolkit's headers as CUDA.
cuda_headers=$(dirname "$(find_nvcc)")/../include
files '*.cu' | xargs -P "$(nproc)" -I{} clang-tidy --quiet {} -- -x c++ -std=c++17 -I. -isystem "$cuda_headers" \
  -isystem "$cuda_headers/cccl" 2> >(grep -v ' generated\.$' >&2)
echo "lint: clean"
