#!/usr/bin/env bash
# Gets what a wheel's build needs, and prints the environment to build it in, as 'env -0' does. pip runs it.
set -euo pipefail
# shellcheck source=scripts/setup/build.sh
source "$(dirname "$0")/build.sh"

# Nobody expects pip to change the system's packages, even as root.
installs_packages=false
provide_build_packages
provide_cpu_opencv "${OpenCV_DIR:-}"

CUDACXX=$(find_nvcc)
if [[ -n $CUDACXX ]]; then export CUDACXX; fi
export CMAKE_ARGS="${CMAKE_ARGS:-} ${FFTCHECK_CMAKE_ARGS:-}"
env -0
