import json
import os
import subprocess
from pathlib import Path

from recording import assert_kept, masked

from program import PROGRAM


def test_a_cpp_program_compiles_and_prints_the_same(tmp_path):
    program = Path(PROGRAM).parent / "tests/released_program"
    printed = subprocess.check_output(
        [program], cwd=tmp_path, env=os.environ | {"TZ": "Europe/Paris"}, text=True
    )

    rows = [line.split("\t") for line in printed.splitlines()]
    results = {
        label: [json.loads(one) if one.startswith("{") else one for one in values]
        for label, *values in rows
    }
    assert len(results) == len(rows)
    assert_kept("library.jsonl", masked(results))
