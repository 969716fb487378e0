"""`check` with messages, on calls.txt and prose.txt."""

from pathlib import Path

import pytest

from program import batch

NOW = "2026-08-05T17:50:00-04:00"
BOOKING = {"role": "user", "content": "Book lunch on Friday at noon."}
WRONG = {"name": "book", "arguments": '{"ü": 1, "start": "2026-08-08T12:00"}'}


def rows_of(name, columns):
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line.split(" | ", columns - 1) for line in lines if line and not line.startswith("#")]


def messages_of(turns):
    messages = []
    for index, text in enumerate(turns.split(" ▸ ")):
        role = "tool" if text.startswith("→") else ("user", "assistant")[index % 2]
        messages.append({"role": role, "content": text.removeprefix("→"), "at": NOW})
    return messages


def checked(*requests):
    lines = ({"op": "check", **one} for one in requests)
    return batch(lines, f"--now={NOW}", "--tz=America/New_York")


def labels_of(reply, detail):
    labels = [f"{one['code']} {one.get(detail, '')}".strip() for one in reply["findings"]]
    return labels or ["ok"]


def test_each_call_gets_the_finding_that_it_deserves():
    rows = rows_of("calls.txt", 4)
    replies = checked(
        *(
            {"messages": messages_of(turns), "tool_calls": [{"name": tool, "arguments": given}]}
            for _, turns, tool, given in rows
        )
    )

    found = [(row, labels_of(reply, "path")) for row, reply in zip(rows, replies, strict=True)]
    assert [(row, labels) for row, labels in found if labels[0] != row[0]] == []
    assert all(one["because"] for reply in replies for one in reply["findings"])


def test_each_answer_gets_the_finding_that_it_deserves():
    rows = rows_of("prose.txt", 3)
    replies = checked(
        *(
            {"messages": messages_of(turns), "text": answer.replace("⏎", "\n")}
            for _, turns, answer in rows
        )
    )

    found = [(row, labels_of(reply, "right")) for row, reply in zip(rows, replies, strict=True)]
    assert [(row, labels) for row, labels in found if labels != row[:1]] == []


@pytest.mark.parametrize(
    "fields",
    [
        {"messages": [BOOKING], "tool_calls": [{"type": "function", "function": WRONG}]},
        {"question": BOOKING["content"], "tool_calls": [WRONG]},
        {"messages": [BOOKING, {"role": "assistant", "tool_calls": [{"function": WRONG}]}]},
        {
            "messages": [BOOKING, {"role": "assistant", "tool_calls": [{"function": WRONG}]}],
            "tool_calls": [WRONG],
        },
    ],
)
def test_the_call_may_be_given_apart_or_as_the_last_message(fields):
    (finding,) = checked(fields)[0]["findings"]

    assert WRONG["arguments"][slice(*finding["span"])] == finding["text"] == "2026-08-08T12:00"
    assert (finding["expected"]["start"], finding["right"]) == ("2026-08-07", "2026-08-07T12:00:00")


def test_parallel_calls_share_the_work():
    def calls(*days):
        return [{"name": "add", "args": {"date": f"2026-08-{day}"}} for day in days]

    question = "Add yoga on August 10 and on August 12."
    sound, faulty = checked(
        {"question": question, "tool_calls": calls(10, 12)},
        {"question": question, "tool_calls": calls(10, 13)},
    )

    assert sound["ok"]
    assert [one["expected"]["start"] for one in faulty["findings"]] == ["2026-08-12"]


def test_a_relative_day_in_a_turn_of_unknown_time_proves_nothing():
    turns = ["Book it for tomorrow.", "At what time?", "At 3pm."]
    messages = [{"role": ("user", "assistant")[n % 2], "content": x} for n, x in enumerate(turns)]
    call = {"name": "book", "arguments": {"start": "2026-08-09T15:00"}}

    assert checked({"messages": messages, "tool_calls": [call]})[0]["ok"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"messages": [BOOKING]}, "needs text or tool_calls"),
        ({"tool_calls": [{"name": "book"}]}, "Call 1"),
        ({"messages": ["hello"], "text": "Hi."}, "Message 1"),
    ],
)
def test_bad_input_is_named(fields, message):
    assert message in checked(fields)[0]["error"]["message"]
