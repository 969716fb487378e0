#!/usr/bin/env bash
# Runs every formatter's check, linter and type checker.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/.."
source scripts/packages.sh
source scripts/build.sh

require_packages clang-format-22 clang-tidy-22 libbenchmark-dev shellcheck
prepare_tests
build -DNOWLINE_BENCHMARKS=ON all
# clang-tidy reads each file alone, so it also finds an include that a unity build would let go missing.
cmake --preset release -B build-lint --log-level=WARNING -DCMAKE_UNITY_BUILD=OFF -DNOWLINE_TESTS=ON \
  -DNOWLINE_BENCHMARKS=ON >/dev/null

git ls-files -z '*.sh' '*.bash' run test .ci/run bench/run tests/clients/run | xargs -0 shellcheck --external-sources
git ls-files -z '*.cpp' '*.hpp' | xargs -0 clang-format-22 --dry-run --Werror
build/venv/bin/ruff format --check --quiet
build/venv/bin/ruff check --quiet
build/venv/bin/mypy
build/venv/bin/python scripts/binding_types.py --check
git ls-files -z '*.js' '*.cjs' '*.mjs' '*.css' | xargs -0 tests/node/node_modules/.bin/prettier --check --log-level warn
tests/node/node_modules/.bin/tsc
tests/node/node_modules/.bin/eslint --config tests/node/eslint.config.mjs .
{
  git ls-files '*.cpp' ':!bindings' | sed 's/^/-p=build-lint /'
  echo -p=build-python bindings/python/core.cpp
  echo -p=build-node bindings/node/addon.cpp
} | xargs -L 1 -P "$(nproc)" clang-tidy-22 --quiet 2>&1 |
  { grep -v 'warnings\? generated' || true; }
