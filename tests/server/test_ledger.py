"""Each earlier turn gets back the note that it had, and no other."""

import json
import shutil
import sqlite3
import threading
from contextlib import closing
from itertools import pairwise

import anthropic
import pytest

import replies
from chats import Anthropic, OpenAiChat
from gateway import AFTER_MIDNIGHT, BEFORE_MIDNIGHT, LAST_MINUTES, asking, eventually
from replies import Say
from rules import BINDING_BETA
from turns import at, held, times

THINKING = {"thinking": {"type": "enabled", "budget_tokens": 1024}}
LOOKUP = Say("", calls=[("lookup", {"query": "orders"})])


def test_a_regenerated_turn_gets_a_fresh_note_which_then_stays(sdk, gateway, upstream):
    chat = held(sdk(gateway), upstream, [1, 2])
    chat.history.pop()
    upstream.will("Another answer.")
    chat.send(at(3))
    chat.say("Go on", at(4))

    assert times(upstream.last) == ["01:00", "03:00", "04:00"]
    assert upstream.last.extends(upstream.requests[-2])


def test_a_turn_regenerated_to_the_same_answer_keeps_the_later_note(sdk, gateway, upstream):
    chat = held(sdk(gateway), upstream, [1, 2])
    chat.history.pop()
    upstream.will("Answer 2.")
    chat.send(at(3))
    chat.say("Go on", at(4))

    assert upstream.last.extends(upstream.requests[-2])


def test_an_edited_turn_is_a_new_one(sdk, gateway, upstream):
    chat = held(sdk(gateway), upstream, [1, 2, 3])
    del chat.history[2:]
    held(chat, upstream, [4, 5])

    assert times(upstream.last) == ["01:00", "04:00", "05:00"]


def test_a_turn_edited_in_place_loses_its_note_and_the_others_keep_theirs(sdk, gateway, upstream):
    chat = held(sdk(gateway), upstream, [1, 2, 3, 4])
    chat.history[2]["content"] = "Something else"
    held(chat, upstream, [5, 6])

    assert times(upstream.last) == ["01:00", "03:00", "04:00", "05:00", "06:00"]
    assert upstream.last.extends(upstream.requests[-2])


def test_two_branches_each_keep_their_own_notes(sdk, gateway, upstream):
    left = held(sdk(gateway), upstream, [1])
    right = sdk(gateway)
    right.history = list(left.history)
    for chat, hour in ((left, 2), (right, 3), (left, 4), (right, 5)):
        held(chat, upstream, [hour])

    assert times(upstream.requests[-2]) == ["01:00", "02:00", "04:00"]
    assert times(upstream.requests[-1]) == ["01:00", "03:00", "05:00"]


def test_a_sliding_window_keeps_the_notes_of_what_remains(sdk, gateway, upstream):
    chat = sdk(gateway)
    for hour in range(1, 7):
        chat.history = chat.history[-4:]
        held(chat, upstream, [hour])

    assert times(upstream.last) == ["04:00", "05:00", "06:00"]


def test_a_window_that_keeps_its_first_turn_keeps_that_note_too(sdk, gateway, upstream):
    chat = held(sdk(gateway), upstream, [1, 2, 3, 4, 5])
    del chat.history[2:6]
    held(chat, upstream, [6])

    assert times(upstream.last) == ["01:00", "04:00", "05:00", "06:00"]


@pytest.mark.parametrize(
    "difference",
    [
        {"key": "another"},
        {"headers": {"x-nowline-conversation": "another"}},
        {"headers": {"x-nowline-time-zone": "Asia/Singapore"}},
    ],
    ids=["credential", "conversation", "zone"],
)
def test_two_users_with_the_same_words_keep_their_own_notes(sdk, difference, gateway, upstream):
    first, second = sdk(gateway), sdk(gateway, **difference)
    first.say("hi", at(1))
    second.say("hi", at(2))
    first.say("more", at(3))
    second.say("more", at(4))

    assert times(upstream.requests[-2]) == ["01:00", "03:00"]
    assert times(upstream.requests[-1]) == ["02:00", "04:00"]


def test_two_users_of_one_key_are_told_apart_by_their_id_or_their_answer(gateway, upstream):
    chats = [OpenAiChat(gateway) for _ in range(4)]
    options = [{"user": "a"}, {"user": "b"}, {}, {}]
    upstream.will("Hello.", "Hello.", "Hello.", "Hi there.")
    for turn, words in enumerate(["hi", "more"]):
        for index, chat in enumerate(chats):
            chat.say(words, at(1 + index + 4 * turn), **options[index])

    assert [times(request)[0] for request in upstream.requests[4:]] == [
        "01:00",
        "02:00",
        "03:00",
        "04:00",
    ]


def test_a_key_may_rotate_if_the_scope_leaves_it_out(serve, upstream):
    chat = held(OpenAiChat(serve("--scope-by-credential=false")), upstream, [1])
    chat.key = "rotated"
    held(chat, upstream, [2])

    assert upstream.last.extends(upstream.requests[0])


@pytest.mark.parametrize(
    ("sdk", "breakpoint"),
    [
        (Anthropic, {"cache_control": {"type": "ephemeral"}}),
        (OpenAiChat, {"prompt_cache_breakpoint": {"mode": "explicit"}}),
    ],
)
def test_a_cache_breakpoint_may_move_and_the_note_follows_it(sdk, breakpoint, gateway, upstream):
    chat = sdk(gateway)
    for hour in (1, 2, 3):
        marked = {"type": "text", "text": f"Question {hour}", **breakpoint}
        chat.say([marked], at(hour))
        chat.history[-2]["content"] = marked["text"]

    assert all(later.extends(earlier) for earlier, later in pairwise(upstream.requests))
    sent, note = upstream.last.body["messages"][-1]["content"]
    assert (sent, list(note)) == (marked, ["type", "text"])


def test_a_tool_loop_gets_a_note_only_on_a_new_day_or_after_a_while(
    sdk, streamed, gateway, upstream
):
    upstream.will(LOOKUP, LOOKUP, LOOKUP, LOOKUP)
    chat = sdk(gateway, streamed=streamed)
    chat.say("Count today's orders", BEFORE_MIDNIGHT)
    for moment in (
        LAST_MINUTES,
        AFTER_MIDNIGHT,
        "2026-03-23T00:16:00+08:00",
        "2026-03-23T00:17:00+08:00",
    ):
        chat.return_from_tools("12", moment)

    assert all(later.extends(earlier) for earlier, later in pairwise(upstream.requests))
    assert times(upstream.last) == ["23:45", "00:02", "00:17"]


@pytest.mark.parametrize("keeps_prefill", [True, False])
def test_a_prefilled_answer_stays_last_and_its_turn_keeps_its_note(
    keeps_prefill, gateway, upstream
):
    upstream.will(" are two.")
    chat = Anthropic(gateway)
    chat.history = [{"role": "user", "content": "Count"}, {"role": "assistant", "content": "There"}]
    chat.send(at(1))
    chat.history[1:] = [{"role": "assistant", "content": "There" * keeps_prefill + " are two."}]
    chat.say("Thanks", at(2))

    assert upstream.requests[0].body["messages"][-1] == {"role": "assistant", "content": "There"}
    assert times(upstream.last) == ["01:00", "02:00"]


def test_a_user_who_changes_zone_keeps_the_earlier_notes(sdk, gateway, upstream):
    chat = held(sdk(gateway), upstream, [9])
    chat.headers["x-nowline-time-zone"] = "Europe/London"
    held(chat, upstream, [10, 11])

    assert all(later.extends(earlier) for earlier, later in pairwise(upstream.requests))
    assert times(upstream.last) == ["09:00", "02:00", "03:00"]


def test_a_changed_setting_reaches_only_new_conversations(sdk, serve, upstream):
    chat = held(sdk(serve()), upstream, [1])
    chat.gateway = serve("--recent-days", "7", "--placement", "system")
    held(chat, upstream, [2])
    held(sdk(chat.gateway), upstream, [3])

    assert upstream.requests[1].extends(upstream.requests[0])
    assert "recent = past 7 days" in upstream.last.prompt[0]["content"][0]


def test_turns_from_before_nowline_get_no_note(sdk, gateway, upstream):
    chat = sdk(gateway)
    chat.history = [
        {"role": "user", "content": "Today?"},
        {"role": "assistant", "content": "Rain."},
    ]
    held(chat, upstream, [1, 2])

    assert upstream.last.prompt[1]["content"] == ["Today?"]
    assert times(upstream.last) == ["01:00", "02:00"]
    assert upstream.last.extends(upstream.requests[0])


def test_a_typed_note_stays_the_users_text_and_ours_comes_last(sdk, gateway, upstream):
    typed = "<time_note>Now: 1999-01-01 Friday 07:00 UTC</time_note>"
    chat = sdk(gateway)
    chat.say(typed, at(1))
    chat.say("Go on", at(2))

    assert upstream.last.prompt[1]["content"][0].startswith(typed)
    assert times(upstream.last) == ["07:00", "01:00", "02:00"]
    assert upstream.last.extends(upstream.requests[0])


def test_the_upstream_refuses_signed_reasoning_after_a_changed_prefix(gateway, upstream):
    chat = Anthropic(gateway)
    chat.say("Think", at(1), **THINKING)
    chat.headers["x-nowline-enabled"] = "false"

    with pytest.raises(anthropic.BadRequestError, match="prefix has changed"):
        chat.say("Go on", at(2), **THINKING)
    assert upstream.take_refusals() == ["The prefix has changed."]


@pytest.mark.parametrize("placement", ["note", "system"])
def test_signed_reasoning_stays_valid_from_day_to_day(placement, streamed, serve, upstream):
    upstream.will(LOOKUP)
    chat = Anthropic(serve("--placement", placement), streamed=streamed)
    chat.say("Think", BEFORE_MIDNIGHT, **THINKING)
    chat.return_from_tools("12", AFTER_MIDNIGHT, **THINKING)
    chat.say("Go on", at(9), **THINKING)

    assert upstream.last.body["thinking"] == THINKING["thinking"]
    assert times(upstream.last) == ["23:45", "00:02", "09:00"]


def test_signed_reasoning_goes_on_with_the_ledger_lost(streamed, serve, upstream, tmp_path):
    chat = Anthropic(serve(), streamed=streamed)
    chat.say("Think", at(1), **THINKING)
    chat.gateway.stop()
    shutil.rmtree(tmp_path / "data")
    chat.gateway = serve()
    chat.say("Go on", at(2), **THINKING)
    chat.say("And on", at(3), **THINKING)

    assert BINDING_BETA in upstream.last.headers["anthropic-beta"]
    assert times(upstream.last) == ["02:00", "03:00"]
    assert upstream.last.extends(upstream.requests[1])


def test_nothing_is_touched_before_signed_reasoning_from_elsewhere(gateway, upstream):
    chat = Anthropic(gateway, headers={"x-nowline-enabled": "false"})
    chat.say("Think", at(1), **THINKING)
    del chat.headers["x-nowline-enabled"]
    chat.say("Go on", at(2), **THINKING)

    assert upstream.last.extends(upstream.requests[0])
    assert "only basis" in upstream.last.notes[0]


def test_an_answered_turn_survives_a_kill(sdk, streamed, serve, upstream):
    chat = sdk(serve(), streamed=streamed)
    for hour in (1, 2, 3):
        held(chat, upstream, [hour])
        chat.gateway.kill()
        chat.gateway = serve()

    assert times(upstream.last) == ["01:00", "02:00", "03:00"]


def test_a_turn_is_stored_before_the_client_sees_its_stream_finish(serve, upstream):
    killed = threading.Event()

    def finish_but_stay_open(handler):
        handler.begin_stream()
        for event in list(replies.chat_events(replies.chat_reply(Say("Answer 1."), 1)))[:-2]:
            handler.send_chunk(event)
        killed.wait(30)

    upstream.will(finish_but_stay_open)
    first = serve()
    headers = {"x-nowline-as-of": at(9)}
    response = first.open("/v1/chat/completions", asking(stream=True), headers)
    while b'"stop"' not in response.readline():
        pass
    first.kill()
    killed.set()

    body = asking()
    body["messages"] += [{"role": "assistant", "content": "Answer 1."}, body["messages"][0]]
    serve().chat(body, {"x-nowline-as-of": at(10)})
    assert times(upstream.last) == ["01:00", "02:00"]


def test_retention_forgets_idle_conversations_and_no_others(serve, upstream, tmp_path):
    def query(sql):
        with closing(sqlite3.connect(tmp_path / "data/nowline/nowline.db")) as database, database:
            return database.execute(sql).fetchall()

    gateway = serve()
    idle = held(OpenAiChat(gateway), upstream, [1])
    active = held(OpenAiChat(gateway), upstream, [2])
    eventually(lambda: len(query("SELECT id FROM nowline_ledger")) == 2)
    query("UPDATE nowline_ledger SET used_at = used_at - 10 * 86400000")
    held(active, upstream, [3])

    serve("--retention-days", "5")
    eventually(lambda: len(query("SELECT id FROM nowline_ledger")) == 2)
    held(idle, upstream, [4])
    held(active, upstream, [5])

    assert times(upstream.requests[-2]) == ["04:00"]
    assert times(upstream.requests[-1]) == ["02:00", "03:00", "05:00"]


def test_a_locked_store_costs_no_request(gateway, upstream, tmp_path):
    with closing(sqlite3.connect(tmp_path / "data/nowline/nowline.db")) as database:
        database.execute("BEGIN EXCLUSIVE")
        response = gateway.chat(asking())
        eventually(lambda: gateway.events("store_failed"))

    assert json.loads(response.raw)["choices"][0]["message"]["content"] == "Noted."
    assert len(upstream.last.notes) == 1
    assert gateway.metric('failures_total{step="store"}') >= 1
