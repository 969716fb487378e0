"""`[tools.NAME]` overrules an argument's name and schema."""

import pytest
from agent import call, turn, verdict

from program import nowline

JULY = "Total sales for July 2026?"
HOUR = "Book it tomorrow at 2pm for an hour."


@pytest.mark.parametrize(
    ("setting", "question", "reply", "without", "with_it"),
    [
        ('check = "off"', HOUR, call("t", at="2026-08-07T14:00"), "wrong_day", "ok"),
        ('arguments."all.at" = { role = "none" }', HOUR, call("t", all=[{"at": "2026-08-07T14:00"}]), "wrong_day", "ok"),
        ('arguments.n = { role = "length", unit = "minutes" }', HOUR, call("t", at="2026-08-06T14:00", n=90), "ok", "wrong_length"),
        ('arguments.n = { role = "delay", unit = "hours" }', "Start at 10am.", call("t", n=3), "ok", "wrong_time"),
        ('arguments.z = { role = "zone" }', HOUR, call("t", at="2026-08-06T18:00", z="UTC"), "wrong_time", "ok"),
        ('arguments = { a = { role = "start" }, b = { role = "end" } }', "Book it tomorrow.", call("t", a="2026-08-06T14:00", b="2026-08-06T13:00"), "ok", "end_before_start"),
        ("arguments.end = { inclusive = true }", JULY, call("total", start="2026-07-01", end="2026-08-01"), "ok", "wrong_range"),
        ("arguments.end = { inclusive = false }", JULY, call("total", start="2026-07-01", end="2026-07-31"), "ok", "wrong_range"),
    ],
)  # fmt: skip
def test_a_setting_changes_the_verdict(setting, question, reply, without, with_it, tmp_path):
    path = tmp_path / "nowline.toml"
    path.write_text(f"[tools.{reply['tool_calls'][0]['id']}]\n{setting}\n")

    assert verdict(turn(question), reply).split()[0] == without
    assert verdict(turn(question), reply, f"--config={path}").split()[0] == with_it


def test_an_unknown_role_names_its_line_and_the_choices(tmp_path):
    path = tmp_path / "nowline.toml"
    path.write_text('[tools.book]\narguments.at = { role = "begin" }\n')
    said = nowline("now", f"--config={path}").stderr

    assert "2" in said.replace(str(path), "")
    assert "start" in said
