#!/usr/bin/env bash
# Installs what is missing, builds everything and runs ctest. Usage: scripts/test.sh [--with-opencv-cuda] [CTEST OPTIONS]
set -euo pipefail
# shellcheck source=scripts/setup/build.sh
source "$(dirname "$0")/setup/build.sh"

set_up_and_build all
exec ctest --test-dir "$build" --output-on-failure --no-tests=error --parallel "$(nproc)" "${rest[@]}"
