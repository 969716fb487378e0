"""Runs the manual's examples. A block that begins with "# NAME.EXT" is a file for those after it."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from gateway import WEDNESDAY
from program import PROGRAM, ROOT, batch, nowline
from spelling import spelling_of

PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])


def blocks_of(page, *languages):
    found = re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), flags=re.S | re.M)
    return [text for language, text in found if language in languages]


@pytest.mark.parametrize(
    "page", [one for one in PAGES if blocks_of(one, "console")], ids=lambda one: one.name
)
def test_each_command_prints_what_is_shown(page, tmp_path):
    for block in blocks_of(page, "toml", "csv"):
        if named := re.match(r"# (\S+\.\w+)\n", block):
            (tmp_path / named[1]).write_text(block[named.end() :])
    lines = "".join(blocks_of(page, "console")).splitlines()
    env = os.environ | {"PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}"}

    script = "\n".join(line[2:] for line in lines if line.startswith("$ "))
    done = subprocess.run(
        ["bash", "-c", script],
        cwd=tmp_path,
        env=env,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )

    assert done.stdout.splitlines() == [line for line in lines if not line.startswith("$ ")], (
        done.stderr
    )


def test_the_programs_run(tmp_path):
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules/nowline").symlink_to(ROOT)
    for page, language, name, runner in [
        ("packages", "python", "a.py", [sys.executable]),
        ("packages", "js", "a.mjs", ["node"]),
        ("testing", "python", "test_a.py", [sys.executable, "-m", "pytest", "-q"]),
    ]:
        (program,) = blocks_of(ROOT / f"docs/{page}.md", language)
        (tmp_path / name).write_text(program)

        assert subprocess.run([*runner, name], cwd=tmp_path).returncode == 0


def test_the_table_of_expressions():
    rows = re.findall(
        r"^\| [A-Z][\w ]+ \| (`.*`) \| (\S+) \|$",
        (ROOT / "docs/expressions.md").read_text(),
        flags=re.M,
    )
    cases = [(words, result) for cell, result in rows for words in re.findall("`(.*?)`", cell)]
    replies = batch(
        ({"op": "resolve", "text": words} for words, _ in cases),
        f"--now={WEDNESDAY}",
        "--tz=Asia/Shanghai",
    )

    assert len(cases) > 40
    assert [(reply["text"], spelling_of(reply)) for reply in replies] == cases


def test_the_table_of_sums():
    page = (ROOT / "docs/conversations.md").read_text()
    rows = re.findall(r"^\| `([A-Z].*)` \| `(.*)` \|$", page, flags=re.M)
    replies = batch(
        ({"op": "read", "messages": [{"role": "user", "content": said}]} for said, _ in rows),
        "--now=2026-08-05T17:50:00-04:00",
        "--tz=America/New_York",
    )

    assert len(rows) > 4
    for (_, line), reply in zip(rows, replies, strict=True):
        assert reply["note"].endswith(f"{line}</time_note>")


def test_every_setting_is_listed():
    flags = set(
        re.findall(
            r"^  --([a-z-]+)",
            nowline("--help").stdout + nowline("serve", "--help").stdout,
            flags=re.M,
        )
    )
    listed = re.findall(r"^\| `(\w+)` \|", (ROOT / "docs/settings.md").read_text(), flags=re.M)

    assert {key.replace("_", "-") for key in listed} == flags - {"version", "json", "config"}


def test_every_link_leads_somewhere():
    links = [
        (page, target) for page in PAGES for target in re.findall(r"\]\(([^)#]+)", page.read_text())
    ]

    assert [
        (page.name, target) for page, target in links if not (page.parent / target).exists()
    ] == []
