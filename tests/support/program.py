"""The program under test. NOWLINE_PROGRAM names another build of it, such as a sanitized one."""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
PROGRAM = os.environ.get("NOWLINE_PROGRAM", str(ROOT / "build" / "nowline"))
SANITIZED = "NOWLINE_SANITIZED" in os.environ


def nowline(*arguments, stdin="", env=None, cwd=None):
    done = subprocess.run(
        [PROGRAM, *map(str, arguments)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        env={**os.environ, **(env or {})},
        cwd=cwd,
        capture_output=True,
        timeout=120,
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    return done


def result_of(*arguments, **options):
    return json.loads(nowline("--json", *arguments, **options).stdout)


def batch(requests, *arguments):
    done = nowline("batch", *arguments, stdin="".join(json.dumps(one) + "\n" for one in requests))
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def operation(op, *arguments, **fields):
    return batch([{"op": op, **fields}], *arguments)[0]


def node(*words):
    done = subprocess.run(
        ["node", *words], cwd=ROOT / "tests/node", capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
