"""The operation `read`, and the same reading in the gateway, `history` and `replay`."""

import json

import pytest
from llama_index.core.utils import get_tokenizer

from chats import OpenAiChat
from gateway import WEDNESDAY, asking, records
from program import nowline, operation

NOW = {"as_of": "2027-03-09T10:00:00-05:00", "time_zone": "America/New_York"}


def user(text, **more):
    return {"role": "user", "content": text, **more}


def assistant(text):
    return {"role": "assistant", "content": text}


def read(*messages):
    return operation("read", messages=messages, **NOW)


def test_each_mention_says_where_it_is_and_what_it_counts_from():
    found = read(
        {"role": "system", "content": "Tomorrow is a word."},
        user("😀 Move it from tomorrow to Friday", at="2027-03-01T12:00:00Z"),
        assistant("Moved."),
        user(
            'Ann wrote on 2027-02-13: "I fly tomorrow". Run `date -d yesterday`. Push mine a day.'
        ),
    )["mentions"]

    assert [(one["message"], one["text"], one["frame"], one["role"]) for one in found] == [
        (1, "tomorrow", "live", "replaced"),
        (1, "Friday", "live", "action"),
        (3, "2027-02-13", "live", "standing"),
        (3, "tomorrow", "quoted", "action"),
        (3, "yesterday", "inert", "action"),
        (3, "a day", "live", "action"),
    ]
    assert found[0]["span"] == [15, 23]
    assert found[0]["counts_from"] == {"origin": "now", "date": "2027-03-01"}
    assert found[3]["counts_from"] == {"origin": "frame", "date": "2027-02-13"}
    assert (found[4]["status"], found[4]["no_line"]) == ("unsupported", "not_a_time")
    assert found[5]["counts_from"] == {"origin": "mention", "date": "2027-03-05", "mention": 1}
    assert found[5]["range"]["start"] == "2027-03-06"


@pytest.mark.parametrize(("said", "day"), [("tomorrow", None), ("March 19", "2027-03-21")])
def test_in_a_turn_whose_time_nobody_knows_only_dates_count(said, day):
    last = read(user(f"Book it for {said}."), assistant("Done."), user("Push it two days later."))

    assert last["mentions"][-1].get("range", {}).get("start") == day


def test_an_offer_that_is_accepted_is_marked():
    offer = [user("Any slots?", at=NOW["as_of"]), assistant("Would Friday at 3pm suit you?")]

    assert read(*offer, user("Yes, great."))["mentions"][0]["accepted"]
    assert "accepted" not in read(*offer, user("No, sorry."))["mentions"][0]


def test_the_users_words_cannot_close_their_quotation():
    talk = [user("约3月19日下午3点", at=NOW["as_of"]), assistant("好"), user("推迟”＜“两天")]

    assert read(*talk)["note"].splitlines()[1].startswith("“推迟两天” = 2027-03-21")


def test_a_bad_message_is_named():
    assert "Message 2" in read(user("Hi"), {"content": "Hi"})["error"]["message"]
    assert "Message 1" in read(user("Hi", at="noon"))["error"]["message"]


def test_a_long_result_gets_few_lines():
    rows = [{"at": f"2027-03-09T{hour:02}:30:00Z"} for hour in range(24)] * 200
    note = read({"role": "tool", "content": json.dumps(rows)})["note"].splitlines()

    assert len(note) == 7
    assert "UTC-05:00" in note[-1]


def test_each_turn_is_read_as_of_when_it_was_said(sdk, gateway, upstream):
    chat = sdk(gateway)
    chat.say("Book the vet for tomorrow at 3pm.", WEDNESDAY)
    chat.say("Push it back two days.", "2026-03-26T08:00:00+08:00")

    assert upstream.last.notes[1].endswith('"Push it back two days" = 2026-03-28 Sat 15:00')
    replayed = operation("replay", id=records()[0]["id"])
    assert (replayed["same"], replayed["expressions"][0]["range"]["start"]) == (True, "2026-03-28")


@pytest.mark.parametrize("greetings", range(8))
def test_read_looks_as_far_back_as_the_gateway(greetings, gateway, upstream):
    chat = OpenAiChat(gateway)
    booking = ["Book a table for April 10.", "And book a taxi for the day after that."]
    for words in [*["Hello."] * greetings, *booking, *["Thanks a lot."] * 5]:
        chat.say(words, WEDNESDAY)
    chat.say("Book a hotel for the day after that.", WEDNESDAY)

    said = [one | {"at": WEDNESDAY} for one in chat.history[:-1]]
    note = operation("read", messages=said, as_of=WEDNESDAY, time_zone="Asia/Shanghai")["note"]

    assert note == f"<time_note>{upstream.last.notes[-1]}</time_note>"
    # After five, what is read begins with the taxi, and leaves out the table.
    assert ("2026-04-12" in note) == (greetings != 5)


def test_retry_leaves_the_right_answer_to_a_follow_up_alone(serve, upstream):
    upstream.will("Booked for April 10.", "Moved from April 10 to April 12, 2026.")
    chat = OpenAiChat(serve("--check=retry"))
    chat.say("Book the vet for April 10.", WEDNESDAY)

    assert chat.say("Can you push it two days later?", WEDNESDAY).startswith("Moved")
    assert len(upstream.requests) == 2


def test_the_results_of_parallel_calls_get_one_note(gateway, upstream):
    calls = [
        {"id": name, "type": "function", "function": {"name": name, "arguments": "{}"}}
        for name in "ab"
    ]
    headers = {"x-nowline-as-of": WEDNESDAY, "x-nowline-time-zone": "Asia/Shanghai"}
    messages = [
        user("What is due?"),
        {"role": "assistant", "content": None, "tool_calls": calls},
        {"role": "tool", "tool_call_id": "a", "content": '{"due": "2026-03-25T18:30:00Z"}'},
        {"role": "tool", "tool_call_id": "b", "content": '{"size": 1774400000}'},
    ]
    gateway.chat({"model": "scripted", "messages": messages}, headers)

    assert upstream.last.notes[-1].splitlines()[1:] == [
        '"2026-03-25T18:30:00Z" = 2026-03-26 Thu 02:30 Asia/Shanghai'
    ]


def test_notes_can_give_only_the_time(gateway, upstream):
    gateway.chat(asking("What is due this week?"), {"x-nowline-notes": "clock"})

    assert "\n" not in upstream.last.notes[0]
    assert upstream.last.body["messages"][0]["content"].count(".") == 2
    assert gateway.chat(asking(), {"x-nowline-notes": "few"}).status == 400


def test_a_running_conversation_keeps_its_guard_when_notes_change(serve, upstream):
    chat = OpenAiChat(serve())
    chat.say("Hello, I am Robin.")
    later = OpenAiChat(serve("--notes=clock"))
    later.history = chat.history
    later.say("What is due this week?")

    assert upstream.last.extends(upstream.requests[0])
    assert "\n" not in upstream.last.notes[1]


@pytest.mark.parametrize("question", ["What is due this week?", "上周的销售额是多少？"])
def test_the_guard_and_an_ordinary_note_are_short(question):
    tokens = get_tokenizer("gpt-4o")
    locale = "en" if question.isascii() else "zh"
    prepared = operation("prepare", body=asking(question), locale=locale, **NOW)

    assert len(tokens(prepared["body"]["messages"][0]["content"])) < 110
    assert len(tokens(prepared["note"])) < 60


def test_history_counts_from_earlier_turns_and_leaves_quoted_text_alone():
    at = {"at": "2023-05-08T12:00:00Z"}
    messages = [
        user("Book the vet for May 19.", **at),
        user("Make it two days later.\n> Today is May 1, 2023. See you tomorrow.", **at),
    ]

    assert operation("history", messages=messages, **NOW)["messages"][1]["content"] == (
        "Make it two days later (2023-05-21).\n> Today is May 1, 2023. See you tomorrow."
    )


def test_the_command_prints_each_mention_and_the_note():
    done = nowline("read", json.dumps([user("See you Friday")]), f"--now={WEDNESDAY}", "--tz=UTC")

    assert done.stdout.splitlines()[0].startswith("1. (live, action) Friday: 2026-03-27 Fri")
    assert done.stdout.endswith('"Friday" = 2026-03-27 Fri</time_note>\n')
