#!/usr/bin/env bash
# Checks the format and lint of all code, and the types of the Python source. It needs the build
# directory that scripts/test.sh leaves.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh
install_missing "${lint_packages[@]}"

git ls-files -z '*.c' '*.h' '*.cpp' '*.hpp' '*.inc' |
    xargs -0 clang-format-14 --dry-run --Werror
git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck --external-sources
git ls-files -z '*.py' | xargs -0 /usr/bin/python3 -m flake8 --max-line-length 100
/usr/bin/python3 -m mypy --strict scripts
/usr/bin/python3 -m mypy --strict --ignore-missing-imports examples
run-clang-tidy-16 -clang-tidy-binary clang-tidy-16 -quiet -p build -j "$(nproc)" \
    >build/clang-tidy.log 2>&1 || {
    grep -v 'warnings generated\|^clang-tidy' build/clang-tidy.log
    exit 1
}
echo "Format, lint and types are clean."
