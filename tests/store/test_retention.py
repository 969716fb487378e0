"""Old turns and records are forgotten, even where no server ever runs."""

import json
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

import nowline as binding
from gateway import asking, eventually
from program import ROOT, nowline, operation

DAY = 86_400_000


def by_the_command():
    assert nowline("prepare", json.dumps(asking())).returncode == 0


def by_a_batch():
    assert "note" in operation("prepare", body=asking())


def in_python():
    engine = binding.Nowline()
    engine.prepare(asking())
    return engine


def in_node():
    script = "new (require(process.argv[1]).Nowline)().prepare(JSON.parse(process.argv[2]))"
    package = ROOT / "bindings/node/lib/index.cjs"
    subprocess.run(["node", "-e", script, package, json.dumps(asking())], check=True, timeout=120)


@pytest.mark.parametrize("prepare", [by_the_command, by_a_batch, in_python, in_node])
def test_retention_runs_for_those_who_only_prepare(prepare, tmp_path):
    def query(sql):
        with closing(sqlite3.connect(file)) as database, database:
            return database.execute(sql).fetchall()

    # The first two of its turns and records become too old, and the others nearly so.
    (tmp_path / "data/nowline").mkdir(parents=True)
    file = shutil.copy(ROOT / "tests/store/formats/1.db", tmp_path / "data/nowline/nowline.db")
    now = "strftime('%s') * 1000"
    query(f"UPDATE nowline_ledger SET used_at = {now} - iif(id < 3, 100, 80) * {DAY}")
    query(f"UPDATE nowline_audit SET received_at = {now} - iif(sequence < 3, 40, 20) * {DAY}")
    query("UPDATE nowline_audit SET id = printf('%012x%012x', received_at, sequence)")

    _still_open = prepare()

    eventually(lambda: query("SELECT id FROM nowline_ledger WHERE id <= 3") == [(3,)])
    eventually(lambda: query("SELECT sequence FROM nowline_audit WHERE sequence <= 3") == [(3,)])
