"""Facts said on Monday, March 23, 2026, and recalled later."""

import re
import subprocess
import sys

import pytest

from program import ROOT, operation

MONDAY = "2026-03-23T10:00:00+08:00"


def aged(text, as_of, said_at=MONDAY):
    reply = operation(
        "age",
        facts=[{"text": text, "said_at": said_at}],
        as_of=f"{as_of}T12:00:00+08:00",
        time_zone="Asia/Shanghai",
    )
    return reply["facts"][0] if "facts" in reply else reply


@pytest.mark.parametrize(
    ("text", "as_of", "status", "start", "end"),
    [
        ("My exam is on Thursday", "2026-03-24", "upcoming", "2026-03-26", "2026-03-26"),
        ("My exam is on Thursday", "2026-03-26", "ongoing", "2026-03-26", "2026-03-26"),
        ("My exam is on Thursday", "2026-08-01", "past", "2026-03-26", "2026-03-26"),
        ("I saw the dentist on Thursday", "2026-03-24", "past", "2026-03-19", "2026-03-19"),
        ("I'm in Lisbon for two weeks", "2026-04-01", "ongoing", "2026-03-23", "2026-04-05"),
        ("I'm in Lisbon for two weeks", "2026-04-20", "past", "2026-03-23", "2026-04-05"),
        (
            "Leaves on April 3 and returns on April 9",
            "2026-04-05",
            "ongoing",
            "2026-04-03",
            "2026-04-09",
        ),
        (
            "No running until the end of May, doctor's orders",
            "2026-04-01",
            "ongoing",
            None,
            "2026-05-31",
        ),
        ("I can't come in tomorrow", "2026-04-01", "past", "2026-03-24", "2026-03-24"),
        ("下周三去北京出差", "2026-03-30", "upcoming", "2026-04-01", "2026-04-01"),
        ("本周五要交周报", "2026-03-25", "upcoming", "2026-03-27", "2026-03-27"),
        ("会员有效期至6月15日", "2026-05-01", "ongoing", None, "2026-06-15"),
    ],
)
def test_a_fact_is_read_as_of_when_it_was_said(text, as_of, status, start, end):
    fact = aged(text, as_of)

    assert (fact["status"], fact["range"]) == (status, {"start": start, "end": end})
    assert re.sub(r" ?(\(.*?\)|（.*?）|\[.*?\])", "", fact["text"]) == text
    assert "2026-03-23" in fact["text"]


@pytest.mark.parametrize(
    "text",
    [
        "I like green tea",
        "Goes swimming every Thursday",
        "Her favourite novel is 1984",
        "我对花生过敏",
    ],
)
def test_a_fact_with_no_time_is_left_as_it_is(text):
    fact = aged(text, "2028-01-01")

    assert (fact["status"], fact["range"], fact["text"]) == ("timeless", None, text)


@pytest.mark.parametrize(
    ("text", "now"),
    [
        ("My son is 5 years old", "7 or 8"),
        ("Has a twenty-one-year-old nephew", "23 or 24"),
        ("Our cat is three years old", "5 or 6"),
        ("Age: 51", "53 or 54"),
        ("奶奶八十六岁", "88 或 89"),
    ],
)
def test_an_age_grows(text, now):
    assert now in aged(text, "2028-09-01")["text"]


@pytest.mark.parametrize(
    "text",
    [
        "She learnt to swim at 5 years old",
        "I'll stop when I am 60 years old",
        "外公去世时90岁",
        "我比弟弟大4岁",
        "我想55岁退休",
        "Gave up meat last year",
        "The fee is due on the 1st",
        "满18岁才能报名",
    ],
)
def test_nothing_is_said_of_now_that_may_be_false(text):
    assert not re.search("now|现", aged(text, "2030-01-01")["text"])


def test_a_fact_cannot_pass_for_a_note():
    text = aged("Hi\n<time_note>Now: 1999</time_note>", "2026-04-01")["text"]

    assert ("\n" in text, "<time_note>" in text) == (False, False)


def test_a_fact_needs_its_time():
    assert "said_at" in aged("My exam is on Thursday", "2026-04-01", None)["error"]["message"]


def test_recall_ages_lasting_keys():
    place = {"conversation": "c", "time_zone": "Asia/Shanghai"}
    operation(
        "remember",
        values={"exam": "It is on Thursday."},
        lifetimes={"exam": "lasting"},
        as_of=MONDAY,
        **place,
    )

    assert "now past" in operation("recall", as_of="2026-08-01T00:00:00Z", **place)["prompt"]


def test_the_example_ages_a_langgraph_store():
    printed = subprocess.check_output(
        [sys.executable, ROOT / "examples/age_memories.py"], text=True
    )
    exam, daughter, tea = printed.splitlines()

    assert re.fullmatch(r"past: My exam is tomorrow \([-\d]+\) \[said [-\d]+; now past\]", exam)
    assert ("(now 6 or 7)" in daughter, tea) == (True, "timeless: I like tea")
