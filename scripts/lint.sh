#!/usr/bin/env bash
# Runs every formatter's check, linter and type checker.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/.."
source scripts/packages.sh
source scripts/build.sh

require_packages "${program_packages[@]}" "${test_packages[@]}" \
  clang-format-19 clang-tidy-19 git libbenchmark-dev shellcheck
require_python build/venv tests/requirements.txt
require_node tests/node
build -DNOWLINE_TESTS=ON -DNOWLINE_BENCHMARKS=ON all
build_bindings build/venv

git ls-files -z '*.sh' '*.bash' run test .ci/run bench/run | xargs -0 shellcheck --external-sources
git ls-files -z '*.cpp' '*.hpp' | xargs -0 clang-format-19 --dry-run --Werror
build/venv/bin/ruff format --check --quiet
build/venv/bin/ruff check --quiet
build/venv/bin/mypy
build/venv/bin/python scripts/binding_types.py --check
git ls-files -z '*.js' '*.cjs' '*.mjs' '*.css' | xargs -0 tests/node/node_modules/.bin/prettier --check --log-level warn
tests/node/node_modules/.bin/tsc
tests/node/node_modules/.bin/eslint --config tests/node/eslint.config.mjs .
{
  git ls-files '*.cpp' ':!bindings' | sed 's/^/-p=build /'
  echo -p=build-python bindings/python/core.cpp
  echo -p=build-node bindings/node/addon.cpp
} | xargs -L 1 -P "$(nproc)" clang-tidy-19 --quiet 2>&1 |
  { grep -v 'warnings\? generated' || true; }
