#!/usr/bin/env bash
# Runs a command with a throwaway PostgreSQL, whose URL is in NOWLINE_TEST_POSTGRESQL.
set -euo pipefail
programs=$(pg_config --bindir)
folder=$(mktemp --directory)
owner=()
if ((EUID == 0)); then  # PostgreSQL refuses to run as root.
  chown postgres "$folder"
  owner=(runuser --user postgres --)
fi

as_owner() { (cd "$folder" && "${owner[@]}" "$programs/$1" "${@:2}" >/dev/null); }
trap 'as_owner pg_ctl stop --pgdata data --mode immediate; rm -rf "$folder"' EXIT

as_owner initdb --pgdata data --username nowline --auth trust --encoding UTF8 --no-locale --no-sync
as_owner pg_ctl start --pgdata data --log log --options "-k $folder -h '' -F"
NOWLINE_TEST_POSTGRESQL="postgresql://nowline@/postgres?host=$folder" "$@"
