#!/usr/bin/env bash
# Usage: sanitize.sh [address|thread [CTEST OPTIONS...]]
# Runs the tests under AddressSanitizer with UBSan, and the concurrent ones under ThreadSanitizer.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh

not_under_address=(
    # Packaging: a sanitized library needs a runtime that users' programs do not have.
    '^Install\.' '^Package\.' '^Library\.'
    # Hosts without that runtime, which open the library late or are long runs of others' code.
    VariablesDoTheSameThroughALoader ClinfoMeetsNoError ClinfoPrintsWhatItPrintsBare CSharp
    Clpeak Piglit Clblast OpenCv SortsItsTables ItsCommandsRun
    # Deliberate memory errors and crashes, which the sanitizer takes over.
    SoDoesASegfault SweepFindsExactly EachMistakeIsExplained SanitizedHazards
    '/Hazards.*/(address_of|past_the|storage_out|one_byte|inside_a|image_rows)'
    '/Hazards.*/(already_freed|vector_grows|source_|freed_)'
    # They need the ordinary allocator, or the other sanitizer.
    WithoutTheAllocatorLibrary MemoryFollowsLiveObjects WithThreadSanitizer
    # The runtime reserves more address space than they allow.
    UnderAMemoryCap
    # GCC 12's runtime can leave its own locks taken in a forked child, and is slow to fork.
    ForksWithAndWithoutExec SurvivesThreadsAndForks OpensThousandsOfThreads
)
# None uses --check deep, whose allocator calls into the library before the sanitizer has set up a
# new thread.
concurrent_system_tests=(
    '/Rough\.(SixtyFour|Thousands|Callbacks|CallsFromExit|Closed|AFileSize).*/mock'
    '^MockSchedule\.' '/Timing\..*mock' RacingThreads
)

any_of() (
    IFS='|'
    echo "$*"
)

# build_with DIRECTORY SANITIZERS
build_with() {
    build_in "$1" -DCLSHIM_TESTS=ON -DCLSHIM_SANITIZE="$2" \
        -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG='-O0 -g1'
}

# check DIRECTORY [CTEST OPTIONS...]
check() {
    local reports=$PWD/$1/reports status=0
    rm -rf "$reports"
    mkdir "$reports"
    # Reports go to files, since many tests expect their program to fail or ignore what it prints.
    # With its __tls_get_addr hook, GCC's leak checker now and then misreads a block and crashes.
    ASAN_OPTIONS=verify_asan_link_order=0:intercept_tls_get_addr=0 UBSAN_OPTIONS=print_stacktrace=1 \
        LSAN_OPTIONS="log_path='$reports/address':suppressions='$PWD/tests/leaks.supp':print_suppressions=0" \
        TSAN_OPTIONS="log_path='$reports/thread':atexit_sleep_ms=0" \
        ctest --test-dir "$1" --parallel "$(nproc)" --output-on-failure --no-tests=error "${@:2}" ||
        status=$?
    if grep -r -h '' "$reports"; then status=1; fi
    return "$status"
}

install_missing "${build_packages[@]}" "${test_packages[@]}"
if [[ ${1:-address} == address ]]; then
    build_with build-asan address,undefined
    check build-asan -E "$(any_of "${not_under_address[@]}")" "${@:2}"
fi
if [[ ${1:-thread} == thread ]]; then
    build_targets='clshim_cli unit_tests api_tests system_tests rough scheduling story' \
        build_with build-tsan thread
    check build-tsan -L 'unit|api' "${@:2}"
    check build-tsan -R "$(any_of "${concurrent_system_tests[@]}")" "${@:2}"
fi
