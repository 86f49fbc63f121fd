#!/usr/bin/env bash
# Usage: fuzz.sh [SECONDS [PARSER...]]
# Runs libFuzzer on each parser. An input that breaks one is saved in tests/data/fuzz, where the tests
# replay it.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh

seconds=${1:-60}
parsers=("${@:2}")
((${#parsers[@]})) || mapfile -t parsers < <(ls tests/data/fuzz)

install_missing "${build_packages[@]}" "${test_packages[@]}" clang-16 libclang-rt-16-dev
build_targets=fuzzer build_in build-fuzz -DCMAKE_CXX_COMPILER=clang++-16 -DCMAKE_C_COMPILER=clang-16 \
    -DCLSHIM_TESTS=ON -DCLSHIM_SANITIZE=address,undefined,fuzzer-no-link \
    -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG='-O1 -g1 -D_GLIBCXX_ASSERTIONS'
for parser in "${parsers[@]}"; do
    mkdir -p "build-fuzz/corpus/$parser"
    PARSER=$parser build-fuzz/bin/fuzzer "build-fuzz/corpus/$parser" "tests/data/fuzz/$parser" \
        -max_total_time="$seconds" -timeout=5 -rss_limit_mb=1024 \
        -artifact_prefix="tests/data/fuzz/$parser/"
done
