# shellcheck shell=bash disable=SC2034
# The Debian and Ubuntu packages that clshim needs. The other scripts source this file.

build_packages=(
    g++ cmake ninja-build python3 clang opencl-c-headers ocl-icd-opencl-dev libspdlog-dev libfmt-dev
    libcli11-dev nlohmann-json3-dev libdw-dev libxxhash-dev libzstd-dev
)
test_packages=(
    libgtest-dev libgmock-dev libbenchmark-dev opencl-clhpp-headers pocl-opencl-icd clinfo clpeak
    python3-pyopencl python3-opencv mono-mcs mono-runtime libclblast1 piglit dpkg-dev file
    openmpi-bin
)
if grep -qs '^ID=ubuntu' /etc/os-release; then
    test_packages+=(chromium-browser)
else
    test_packages+=(chromium chromium-sandbox)
fi
# Other versions format and warn differently.
lint_packages=(clang-format-14 clang-tidy-16 shellcheck flake8 mypy git)
bench_packages=(oclgrind time)

install_missing() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu. Make sure that you have the equivalents of: $*" >&2
        return
    fi
    local missing=() package as_root=()
    for package in "$@"; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing: ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# [build_targets=...] build_in DIRECTORY [CMAKE OPTIONS...]
build_in() {
    local directory=$1 generator=(-G Ninja)
    shift
    # A directory that plain CMake has configured keeps its generator.
    [[ ! -f $directory/CMakeCache.txt ]] || generator=()
    cmake -S . -B "$directory" "${generator[@]}" --log-level=WARNING "$@"
    # shellcheck disable=SC2086
    cmake --build "$directory" --parallel "$(nproc)" --target ${build_targets:-all}
}
