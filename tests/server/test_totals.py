"""Searching and summing the audit, and turning a record into a test."""

import pytest

from gateway import WEDNESDAY
from program import nowline
from replies import Say
from traffic import RIGHT, WRONG, book, send


@pytest.fixture
def busy(gateway, upstream):
    book(gateway, upstream, "flag", RIGHT)
    book(gateway, upstream, "flag", WRONG)
    book(gateway, upstream, "retry", WRONG, RIGHT)
    book(gateway, upstream, "block", WRONG, WRONG)
    send(
        gateway,
        "What is due 下周 or Next Friday?",
        "100%_sure",
        {"check": "off", "conversation": "c"},
    )
    return gateway


@pytest.mark.parametrize(
    ("filters", "states"),
    [
        ({}, ["unchecked", "withheld", "mended", "flagged", "ok"]),
        ({"state": "ok"}, ["ok"]),
        ({"state": "mended"}, ["mended"]),
        ({"model": "flag"}, ["flagged", "ok"]),
        ({"search": "RETR"}, ["mended"]),
        ({"search": "next fri"}, ["unchecked"]),
        ({"search": "下周"}, ["unchecked"]),
        ({"search": "%_"}, ["unchecked"]),
        ({"search": "verdict"}, []),
        ({"tool": "book", "code": "wrong_day"}, ["withheld", "mended", "flagged"]),
        ({"tool": "-"}, []),
        ({"period": "2025"}, []),
    ],
)
def test_the_list_and_the_totals_obey_the_same_filters(filters, states, busy):
    buckets = busy.call("traffic", all=True, **filters)["buckets"]

    assert [one["state"] for one in busy.call("audit", **filters)["records"]] == states
    assert sum(one["requests"] for one in buckets) == len(states)


def test_a_search_goes_on_from_page_to_page(busy):
    first = busy.call("audit", tool="book", limit=2)
    second = busy.call("audit", tool="book", limit=2, before=first["next"])

    assert ([one["state"] for one in second["records"]], second["next"]) == (["flagged"], None)


def test_stops_are_counted_by_tool_and_code(busy):
    counts = {"stopped": 3, "mended": 1, "withheld": 1, "delivered": 1}
    stops = busy.call("stops")

    assert (
        stops["tools"][0]
        == {"name": "book", "checked": 4, "codes": [{"name": "wrong_day"} | counts]} | counts
    )
    assert stops["unchecked"] == 1


def test_a_conversation_with_no_name_is_one_all_the_same(gateway):
    messages = []
    for text in ("One", "Two", "Three"):
        messages.append({"role": "user", "content": text})
        send(gateway, messages=messages)
        messages.append({"role": "assistant", "content": "Noted."})
    send(gateway, "Other")
    listed = gateway.call("conversations")["conversations"]

    assert [(one["requests"], one["named"]) for one in listed] == [(1, False), (3, False)]
    assert len(gateway.call("audit", search=listed[1]["id"])["records"]) == 3


def probe(gateway, upstream, record, tmp_path, *replies):
    (tmp_path / "fault.toml").write_text(gateway.call("scenario", id=record)["text"])
    upstream.will(*replies)
    return nowline(
        "probe",
        "--only-own",
        f"--scenarios={tmp_path}/fault.toml",
        f"--url={upstream.url}",
        "--model=m",
    ).returncode


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        (WRONG, 1),
        (RIGHT, 0),
        (Say("Booked for March 25, 2026."), 1),
        (Say("Booked for March 26, 2026."), 0),
        (Say("Booked."), 1),
    ],
)
def test_a_wrong_call_becomes_a_test(reply, status, serve, upstream, tmp_path):
    gateway = serve("--keep-text")
    record = book(gateway, upstream, "retry", WRONG, RIGHT)

    assert probe(gateway, upstream, record, tmp_path, reply) == status
    assert upstream.last.body["tools"][0]["function"]["name"] == "book"


@pytest.mark.parametrize(
    ("answer", "status"), [("It shipped on 2024-03-05.", 1), ("It shipped on 2026-03-24.", 0)]
)
def test_a_wrong_answer_becomes_a_test_with_the_turns_before(
    answer, status, serve, upstream, tmp_path
):
    gateway = serve("--keep-text")
    opening = 'Hi "you"\n[[scenarios]]\\'
    upstream.will("Noted.", "It shipped on 2024-03-05.")
    send(gateway, opening)
    turns = [("user", opening), ("assistant", "Noted."), ("user", "What shipped this week?")]
    record = send(gateway, messages=[{"role": role, "content": text} for role, text in turns])

    assert probe(gateway, upstream, record, tmp_path, "Noted.", answer) == status
    assert upstream.last.body["messages"][1]["content"].startswith(opening)
    assert WEDNESDAY[:10] in upstream.last.notes[-1]


def test_without_the_text_there_is_no_scenario_and_no_arguments(gateway, upstream):
    record = book(gateway, upstream, "flag", RIGHT)

    assert "--keep-text" in gateway.call("scenario", id=record)["error"]["message"]
    assert gateway.call("audit")["records"][0]["calls"] == [{"name": "book"}]
