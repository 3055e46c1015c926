#!/usr/bin/env bash
# Installs what is missing, builds fftcheck and runs it. Usage: scripts/run.sh [--with-opencv-cuda] [ARGUMENTS]
set -euo pipefail
# shellcheck source=scripts/setup/build.sh
source "$(dirname "$0")/setup/build.sh"

set_up_and_build fftcheck
exec "$build/bin/fftcheck" "${rest[@]}"
