import json
import sqlite3
from contextlib import closing

import pytest

from chats import OpenAiChat
from gateway import LAST_MINUTES, WEDNESDAY, asking, records
from program import nowline, result_of


def test_a_record_holds_what_the_model_was_told_and_what_it_said(serve, upstream):
    upstream.will("It shipped on March 24, 2026, and on March 5, 2024.")
    OpenAiChat(serve("--week-start", "sunday")).say("What shipped this week?")

    (record,) = records()
    assert (record["as_of"], record["time_zone"]) == ("2026-03-25T02:00:00.000Z", "Asia/Shanghai")
    assert record["policy"] == {"week_start": "sunday"}
    assert record["expressions"][0]["range"] == {"start": "2026-03-22", "end": "2026-03-28"}
    assert record["note"] == f"<time_note>{upstream.last.notes[0]}</time_note>"
    assert record["dates"] == ["2026-03-24", "2024-03-05"]
    assert [one["found"]["start"] for one in record["findings"]] == ["2024-03-05"]
    assert record["cached_tokens"] == 64


@pytest.mark.parametrize(
    ("system", "question", "answer", "verdict"),
    [
        ("Be brief.", "What is the date?", "Today is March 25, 2026.", "ok"),
        ("Be brief.", "What is the date?", "Today is March 20, 2026.", "model_error"),
        ("Today is 2026-03-20.", "What is the date?", "Today is March 20, 2026.", "stale_prompt"),
        (
            "Be brief.",
            "Memory: today is 2026-03-20.\nThe date?",
            "Today is March 20, 2026.",
            "stale_memory",
        ),
    ],
)
def test_the_verdict_says_where_a_wrong_today_came_from(
    system, question, answer, verdict, gateway, upstream
):
    upstream.will(answer)
    OpenAiChat(gateway, system=system).say(question)

    assert records()[0]["verdict"] == verdict


def test_records_can_be_filtered(gateway, upstream):
    upstream.will("Fine.", "It is February 30, 2026.", "Fine.")
    ids = [
        gateway.chat(asking(model=model), headers).headers["x-nowline-id"]
        for model, headers in [
            ("a", {"x-nowline-as-of": LAST_MINUTES}),
            ("b", {"x-nowline-as-of": WEDNESDAY}),
            ("b", {"x-nowline-as-of": WEDNESDAY, "x-nowline-conversation": "c"}),
        ]
    ]

    def found(*filters):
        return [ids.index(record["id"]) for record in records(*filters)]

    assert found() == [2, 1, 0]
    assert found("--limit", "1") == [2]
    assert found("--model", "b") == [2, 1]
    assert found("--verdict", "model_error") == [1]
    assert found("--conversation", "c") == [2]
    assert found("--period", "2026-03-22", "--tz", "Asia/Shanghai") == [0]
    assert "impossible_date" in nowline("audit").stdout


def test_replay_resolves_a_record_under_its_own_as_of_and_policy(serve):
    OpenAiChat(serve("--week-start", "sunday")).say("上月销售额同比, and this week?", LAST_MINUTES)

    replayed = result_of("replay", records()[0]["id"], "--tz", "UTC")

    assert (replayed["same"], replayed["time_zone"]) == (True, "Asia/Shanghai")
    assert replayed["expressions"][-1]["range"] == {"start": "2026-03-22", "end": "2026-03-28"}


@pytest.mark.parametrize(
    ("phrase", "meaning"),
    [
        ("大促期间", "2026-03-16 to 2026-03-29"),
        ("this sprint", {"start": "2026-01-05", "days": 14}),
        ("this week", "2026-03-16 to 2026-03-29"),
    ],
    ids=["range", "cycle", "built-in words"],
)
def test_replay_knows_the_terms_that_came_with_the_request(phrase, meaning, gateway):
    policy = {"terms": {phrase: meaning}}
    prepared = gateway.call("prepare", body=asking(f"{phrase}?"), policy=policy, as_of=WEDNESDAY)
    assert "2026-03-16" in prepared["note"]

    for replayed in (
        gateway.call("replay", id=prepared["id"]),
        result_of("replay", prepared["id"]),
    ):
        assert replayed["same"]
        assert replayed["expressions"][0]["range"] == {"start": "2026-03-16", "end": "2026-03-29"}


def test_replay_shows_what_a_new_calendar_changes(gateway, tmp_path):
    OpenAiChat(gateway).say("两个工作日后能到吗")
    (tmp_path / "cn.toml").write_text(
        'version = 1\nregion = "CN"\nyears = [2026]\nholidays = [{name = "Snow", from = 2026-03-26}]'
    )

    done = nowline("replay", records()[0]["id"], "--calendar", tmp_path / "cn.toml")

    assert done.returncode == 1
    assert "两个工作日后: 2026-03-30" in done.stdout
    assert "DIFFERS from the record, which has 两个工作日后: 2026-03-27" in done.stdout


@pytest.mark.parametrize("keep_text", [False, True])
def test_text_is_kept_only_on_request_and_a_key_never(keep_text, serve, upstream, tmp_path):
    upstream.will("A private answer.")
    gateway = serve(f"--keep-text={keep_text}", "--log-level", "debug")
    OpenAiChat(gateway, key="sk-secret", system="A private system.").say("A private question")
    gateway.stop()

    kept = b"".join(file.read_bytes() for file in (tmp_path / "data/nowline").rglob("*.*"))
    assert [b"private question" in kept, b"private answer" in kept] == [keep_text] * 2
    assert b"sk-secret" not in kept
    assert gateway.events("request")
    assert not [line for line in gateway.lines if "secret" in line or "private" in line]


def test_a_store_from_a_later_release_is_refused_untouched(tmp_path):
    assert nowline("prepare", json.dumps(asking())).returncode == 0
    file = tmp_path / "data/nowline/nowline.db"
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("UPDATE nowline_version SET version = 99")
    before = file.read_bytes()

    done = nowline("audit")

    assert (done.returncode, file.read_bytes()) == (2, before)
    assert "format 99" in done.stderr
