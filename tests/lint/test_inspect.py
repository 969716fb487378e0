from pathlib import Path

import pytest

from gateway import MONDAY, asking
from program import ROOT, nowline, operation, result_of

FAULTY = Path(__file__).with_name("faulty-app.yml")


def with_system(text):
    return {"system": text, "messages": [{"role": "user", "content": "Hello"}]}


@pytest.mark.parametrize(
    "as_saved", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")]
)
def test_a_dify_export(as_saved, tmp_path):
    (tmp_path / "app.yml").write_bytes(as_saved(FAULTY.read_text()))

    assert [
        (one["code"], one["path"]) for one in result_of("inspect", tmp_path / "app.yml")["findings"]
    ] == [
        ("utc_time_tool", 'line 9, node "Clock"'),
        ("time_written", 'line 35, node "Save"'),
        ("time_written", 'line 43, node "Old save"'),
        ("clock_field", "line 5"),
        ("missing_updated_at", "line 5"),
        ("missing_guard", 'line 28, node "Analyst"'),
        ("clock_time", 'line 28, node "Analyst"'),
    ]


def test_our_dify_example_is_clean():
    assert nowline("inspect", ROOT / "examples/dify/chatflow.yml").returncode == 0


def test_a_request_with_no_time_is_sound_only_behind_the_gateway():
    assert [one["code"] for one in operation("inspect", input=asking())["findings"]] == [
        "time_missing",
        "missing_guard",
    ]
    assert operation("inspect", input=asking(), gateway=True)["ok"]


@pytest.mark.parametrize(
    ("first", "second", "difference"),
    [
        ("Time: 2026-03-23 07:29:58.", "Time: 2026-03-23 07:30:00.", ("system", 20, True)),
        ("你好，Ann", "你好，Bob", ("system", 3, False)),
        ("Same", [{"type": "text", "text": "Same", "cache_control": {"type": "ephemeral"}}], None),
    ],
)
def test_two_requests_are_compared(first, second, difference):
    found = operation("inspect", input=with_system(first), next=with_system(second), as_of=MONDAY)[
        "difference"
    ]

    assert (found and (found["path"], found["offset"], found["time_is_cause"])) == difference


def test_an_audit_record(gateway):
    reply = gateway.send("/v1/messages", with_system("Today is May 1, 2024."))
    report = operation("inspect", id=reply.headers["x-nowline-id"])

    assert [(one["code"], one["text"]) for one in report["findings"]] == [
        ("stale_today_in_prompt", "May 1, 2024")
    ]
    assert [check["ok"] for check in report["checks"]][:5] == [True, False, True, None, None]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("{", "JSON"), ("a: [", "YAML at line"), ("hello", "Dify"), ("{}", "no user message")],
)
def test_other_input_is_refused_by_its_cause(text, cause):
    done = nowline("inspect", stdin=text)

    assert (done.returncode, cause in done.stderr) == (2, True)
