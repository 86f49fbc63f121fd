#!/usr/bin/env bash
# Installs what is missing, builds, and runs the benchmarks. Arguments go to bench.py; try --help.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh

install_missing "${build_packages[@]}" "${test_packages[@]}" "${bench_packages[@]}"
build_in build -DCLSHIM_TESTS=ON
python3 -B scripts/bench.py "$@"
