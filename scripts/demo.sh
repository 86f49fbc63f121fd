#!/usr/bin/env bash
# Installs what is missing, builds clshim, and runs a small program on the mock.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh

install_missing "${build_packages[@]}"
build_in build

echo
echo '$ build/bin/clshim mock --log - -- build/programs/demo'
build/bin/clshim mock --log - -- build/programs/demo
