#!/usr/bin/env bash
# Runs the tests under ASan and UBSan, or those of the server and the store under TSan.
# With "quick", only the C++ tests, under the first two.
# Further arguments go to pytest: scripts/sanitize.sh asan tests/server -k midnight
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/.."
source scripts/packages.sh
source scripts/build.sh

preset=${1-}
shift || true
# Not 1, which is also what a refusal exits with.
export {A,UB,T}SAN_OPTIONS=halt_on_error=1:exitcode=99
case $preset in
  quick)
    require_packages "${program_packages[@]}" "${test_packages[@]}"
    build_sanitized asan nowline_tests
    exec build-asan/tests/nowline_tests --gtest_brief=1
    ;;
  # The bindings are loaded by interpreters that have no sanitizer.
  asan) usual=(--ignore=tests/bindings) ;;
  tsan) usual=(tests/server tests/store tests/faults) ;;
  *) echo "Usage: scripts/sanitize.sh quick|asan|tsan [PYTEST ARGS]" >&2 && exit 2 ;;
esac
(($# > 0)) || set -- "${usual[@]}"

prepare_tests
build_sanitized "$preset"
export NOWLINE_PROGRAM=$PWD/build-$preset/nowline NOWLINE_SANITIZED=true
[[ $preset == tsan ]] || build-asan/tests/nowline_tests --gtest_brief=1
build/venv/bin/pytest --quiet --numprocesses 3 -rs "$@"
