"""Whatever a client does to its history, now is now and the earlier notes stay."""

import pytest

from chats import OpenAiChat
from gateway import eventually, records
from replies import Say
from turns import assistant, at, held, times, user

STORY = "Once upon a time, 从前有座山, there was a gateway. " * 8


@pytest.mark.parametrize("rest", ["", " are two."], ids=["empty reply", "reply"])
def test_a_prefilled_request_sent_again_days_later_is_told_the_new_date(
    rest, sdk, streamed, gateway, upstream
):
    for day in (22, 25):
        upstream.will(rest)
        chat = sdk(gateway, streamed=streamed)
        chat.history = [user("Count today's orders"), assistant("There")]
        chat.send(at(9, day=day))

    assert upstream.last.notes[-1].startswith("Now: 2026-03-25")
    assert upstream.last.prompt[-1]["content"] == ["There"]


def test_a_request_to_continue_an_old_answer_is_told_the_new_date(sdk, gateway, upstream):
    chat = sdk(gateway)
    chat.say("Count today's orders", at(9, day=22))
    chat.send(at(9, day=25))

    assert upstream.last.notes[-1].startswith("Now: 2026-03-25")


KEPT = {
    "all that came": lambda seen: [assistant(seen)],
    "less than came": lambda seen: [assistant(seen[:10])],
    "one character": lambda seen: [assistant(seen[:1])],
    "nothing": lambda seen: [],
}


@pytest.mark.parametrize("kept", KEPT)
def test_a_turn_keeps_its_note_when_the_user_presses_stop(kept, sdk, gateway, upstream):
    chat = held(sdk(gateway, streamed=True), upstream, [1])
    upstream.will(Say(STORY, midway="stalls"))
    seen = chat.say_and_stop("Tell a story", at(2), characters=30)
    assert eventually(lambda: records()[:-1])[0]["status"] == 499
    chat.history += KEPT[kept](seen)
    held(chat, upstream, [3, 4])

    assert times(upstream.last) == ["01:00", "02:00", "03:00", "04:00"]
    assert upstream.last.extends(upstream.requests[1])
    assert upstream.last.extends(upstream.requests[2])


@pytest.mark.parametrize("kept", ["all that came", "nothing"])
def test_a_first_turn_keeps_its_note_when_stop_comes_after_the_model_has_finished(
    kept, sdk, gateway, upstream
):
    upstream.will(STORY)
    chat = sdk(gateway, streamed=True)
    seen = chat.say_and_stop("Tell a story", at(1), characters=30)
    eventually(records)
    chat.history += KEPT[kept](seen)
    held(chat, upstream, [2])

    assert times(upstream.last) == ["01:00", "02:00"]
    assert upstream.last.extends(upstream.requests[0])


# What the model said, and what the client sends back.
TIDIED = {
    "thinking": ("<thinking>Hmm.\nYes.</thinking>\n\nAnswer {}.", "Answer {}."),
    "think": ("<think>\nHmm.\n</think>\nAnswer {}.", "\nAnswer {}."),
    "to CRLF": ("Answer {}.\n\nThat is all.\n", "Answer {}.\r\n\r\nThat is all.\r\n"),
    "from CRLF": ("Answer {}.\r\nThat is all.", "Answer {}.\nThat is all."),
}


@pytest.mark.parametrize("habit", TIDIED)
def test_a_client_may_tidy_the_answers(habit, sdk, gateway, upstream):
    said, kept = TIDIED[habit]
    chat = sdk(gateway)
    for hour in (1, 2, 3):
        upstream.will(said.format(hour))
        chat.say(f"Question {hour}", at(hour))
        chat.history[-1] = assistant(kept.format(hour))
        chat.streamed = not chat.streamed

    assert times(upstream.last) == ["01:00", "02:00", "03:00"]
    assert upstream.last.extends(upstream.requests[1])


def test_a_client_may_change_the_line_ends_of_its_own_messages(sdk, gateway, upstream):
    chat = sdk(gateway)
    for hour in (1, 2, 3):
        chat.say(f"Question {hour}\r\nPlease.", at(hour))
        chat.history[-2] = user(f"Question {hour}\nPlease.")

    assert times(upstream.last) == ["01:00", "02:00", "03:00"]


SUMMARY = "So far, some questions were answered."
# Which of four turns are replaced, and by what.
SUMMARIES = {
    "user's": ([1, 2], [user(SUMMARY)]),
    "in the system prompt": ([1, 2], []),
    "exchange before one turn": ([1, 2, 3], [user(SUMMARY), assistant("Understood.")]),
    "assistant's after the first turn": ([2], [assistant(SUMMARY)]),
    "assistant's between two turns": ([2, 3], [assistant(SUMMARY)]),
}


@pytest.mark.parametrize("form", SUMMARIES)
def test_the_turns_that_a_summary_leaves_keep_their_notes(form, sdk, gateway, upstream):
    replaced, summary = SUMMARIES[form]
    chat = held(sdk(gateway), upstream, [1, 2, 3, 4])
    chat.history[2 * replaced[0] - 2 : 2 * replaced[-1]] = summary
    if not summary:
        chat.system += f" {SUMMARY}"
    held(chat, upstream, [5, 6])

    assert times(upstream.last) == [f"0{hour}:00" for hour in range(1, 7) if hour not in replaced]
    assert upstream.last.extends(upstream.requests[-2])


def test_a_tool_loop_that_drops_its_newest_note_gets_another(gateway, upstream):
    chat = OpenAiChat(gateway)
    upstream.will(*(Say("", calls=[("step", {"number": number})]) for number in range(4)))
    chat.say("Work through the night", at(23, day=22))
    for minute in (0, 1, 2):
        chat.return_from_tools(f"At {minute}", at(9, minute))
    del chat.history[1:3]
    chat.return_from_tools("At 3", at(9, 3))

    assert times(upstream.last) == ["23:00", "09:03"]


def test_a_prefill_after_encrypted_reasoning_is_told_the_new_date(gateway, upstream):
    reasoning = {"type": "reasoning", "encrypted_content": "sealed", "summary": []}
    body = {"model": "scripted", "input": [user("Count"), reasoning, assistant("There")]}
    for day in (22, 25):
        upstream.will("")
        gateway.send("/tz/Asia/Shanghai/v1/responses", body, {"x-nowline-as-of": at(9, day=day)})

    assert upstream.last.notes[-1].startswith("Now: 2026-03-25")


def test_the_same_turn_again_and_again_keeps_every_note(gateway, upstream):
    chat = OpenAiChat(gateway)
    for minute in range(40):
        chat.say("Heartbeat", at(9, minute))

    assert times(upstream.last) == [f"09:{minute:02}" for minute in range(40)]
