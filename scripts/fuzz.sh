#!/usr/bin/env bash
# Fuzzes the named parsers, or all of them, for FUZZ_SECONDS each, under ASan and UBSan.
# An input that breaks a promise is saved in tests/fuzz/inputs, where the test suite runs it.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/.."
source scripts/packages.sh
source scripts/build.sh

require_packages "${program_packages[@]}" "${test_packages[@]}"
build_sanitized asan nowline_fuzz
(($# > 0)) || set -- tests/fuzz/inputs/*

for target in "${@##*/}"; do
  corpus=build-asan/corpus/$target
  mkdir -p "$corpus"
  # The words that this parser knows, and whole phrases for those that read text.
  case $target in
    expressions | lint)
      sed -n 's/.* <= //p' tests/language/phrases/*.txt | split --lines=1 - "$corpus/phrases-"
      sed -n 's/^[^#].*: //p' data/language/*/*.words | tr '|,' '\n' | sed 's/^ *//; s/ *$//; s/.*/"&"/'
      ;;
    conversations)
      sed -n 's/ => .*//; T; s/ ▸ /\t/g; p' tests/discourse/*.txt | split --lines=1 - "$corpus/rows-"
      sed -n 's/^[a-z][^|]* | //; T; s/ | [a-zA-Z_]* | {/\t{/; s/ | /\t/; s/ ▸ /\t/g; p' tests/check/*.txt |
        split --lines=1 - "$corpus/replies-"
      sed -n 's/^[^#].*: //p' data/language/*/*.{cues,words} | tr '|' '\n' | sed 's/^ *//; s/ *$//; s/.*/"&"/'
      ;;
    documents)
      grep -oh '"[^"]*"' data/files/dates.toml
      sed -n 's/^[^#].*: //p' data/language/*/*.{cues,words} | tr '|' '\n' | sed 's/^ *//; s/ *$//; s/.*/"&"/'
      ;;
    *) grep -ohE '"[a-zA-Z_./-]+"' src/conversation/protocols/*.cpp src/adapters/{mcp,tools}.cpp ;;
  esac | grep -E '^"[^"\\]{1,60}"$' | sort -u |
    perl -pe 's/[^\0-\x7f]/sprintf "\\x%02X", ord $&/ge' >"$corpus.dict" # libFuzzer reads only ASCII.

  FUZZ_TARGET=$target build-asan/tests/nowline_fuzz -max_total_time="${FUZZ_SECONDS:-600}" \
    -max_len=2048 -timeout=10 -dict="$corpus.dict" -artifact_prefix="tests/fuzz/inputs/$target/" \
    "$corpus" "tests/fuzz/inputs/$target"
done
