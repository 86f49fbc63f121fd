#!/usr/bin/env bash
# Installs what is missing, builds clshim with its tests, and runs them. Arguments go to ctest.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh

install_missing "${build_packages[@]}" "${test_packages[@]}"
build_in build -DCLSHIM_TESTS=ON
ctest --test-dir build --parallel "$(nproc)" --output-on-failure --no-tests=error "$@"
