"""What the clients and servers of OpenAI's protocols do that a gateway could break."""

import json

import openai
import pytest
import zstandard

from chats import OpenAiResponses
from gateway import AFTER_MIDNIGHT, BEFORE_MIDNIGHT, WEDNESDAY, asking, records
from program import node
from replies import Say, chat_events, chat_reply, event, responses_events, responses_reply

HEADERS = {"x-nowline-as-of": WEDNESDAY, "x-nowline-time-zone": "Asia/Shanghai"}
WRONG = Say("", calls=[("book", {"start": "2099-03-27T01:00"})])


@pytest.mark.parametrize("mode", ["plain", "streamed"])
@pytest.mark.parametrize(
    ("check", "script"),
    [
        ("flag", ["Hello."]),
        ("flag", [Say("", calls=[("book", {"start": "2099-03-27T13:00"})]), "Booked."]),
        ("block", [WRONG, WRONG]),
    ],
    ids=["text", "tool", "withheld"],
)
def test_the_ai_sdks_references_keep_the_notes(check, script, mode, gateway, upstream):
    upstream.will(*script)
    node("references.mjs", gateway.url, mode, check)

    *_, second, third = upstream.requests
    assert any(one.get("type") == "item_reference" for one in third.body["input"])
    assert third.extends(second)
    assert second.extends(upstream.requests[len(script) - 1])
    assert [note[5:15] for note in third.notes if note.startswith("Now")] == [
        f"2026-03-{day}" for day in (22, 23, 24)
    ]


@pytest.mark.parametrize("asks_more", [False, True])
def test_a_compaction_sees_the_notes(asks_more, gateway, upstream):
    chat = OpenAiResponses(gateway)
    chat.say("What is due tomorrow?", BEFORE_MIDNIGHT)
    chat.say("And now?", AFTER_MIDNIGHT)
    history = chat.history + asks_more * [{"role": "user", "content": "More."}]
    with chat.client(openai.OpenAI, "/v1") as client:
        client.responses.compact(
            model="scripted", input=history, instructions=chat.system, extra_headers=HEADERS
        )

    assert upstream.last.path == "/v1/responses/compact"
    assert upstream.last.extends(upstream.requests[1])
    assert len(upstream.last.notes) == 2 + asks_more


def test_a_stream_with_no_type_and_no_final_output_is_read(gateway, upstream):
    reply = responses_reply(Say("It is due on February 30."), 1)
    events = list(responses_events(reply))
    events[-1] = event({"type": "response.completed", "response": reply | {"output": []}})
    upstream.will(lambda handler: handler.stream_without_type(events))
    first = [{"role": "user", "content": "When is it due?"}]
    streamed = gateway.send("/v1/responses", {"input": first, "stream": True}, HEADERS)

    assert streamed.raw.decode() == "".join(events)
    assert (records()[0]["check"], records()[0]["output_tokens"]) == ("flagged", 10)
    gateway.send("/v1/responses", {"input": [*first, *reply["output"], *first]}, HEADERS)
    assert upstream.last.extends(upstream.requests[0])


def test_a_queued_response_is_not_ok_and_can_be_gone_on_from(gateway, upstream):
    upstream.will(Say(extra={"status": "queued", "output": [], "usage": None}))
    chat = OpenAiResponses(gateway)
    chat.say("What is due tomorrow?", BEFORE_MIDNIGHT, background=True)
    assert (records()[0]["verdict"], records()[0]["check"]) == ("unanswered", "skipped")

    chat.history.append({"role": "assistant", "content": "Fetched later."})
    chat.say("And now?", AFTER_MIDNIGHT)
    assert upstream.last.extends(upstream.requests[0])
    chat.history = []
    chat.say("And now?", AFTER_MIDNIGHT, previous_response_id="resp_1")
    assert "The previous turn was 17 min ago" in upstream.last.notes[0]


@pytest.mark.parametrize("index", [{"index": 0}, {}], ids=["all 0", "none"])
@pytest.mark.parametrize("has_ids", [True, False])
def test_parallel_calls_that_share_an_index_stay_apart(index, has_ids, gateway, upstream):
    calls = [("book", {"start": f"2026-03-27T{hour}:00"}) for hour in ("13", "04")]
    events = []
    for one in chat_events(chat_reply(Say("", calls=calls), 1)):
        if '"tool_calls": [' in one:
            data = json.loads(one[6:])
            (piece,) = data["choices"][0]["delta"]["tool_calls"]
            del piece["index"]
            piece |= index | ({} if has_ids else {"id": ""})
            one = event(data, named=False)
        events.append(one)
    upstream.will(lambda handler: handler.stream(events, False))
    gateway.chat(asking("Book two calls on Friday, at 1pm and at 4pm.", stream=True), HEADERS)

    assert [one["text"] for one in records()[0]["findings"]] == ["2026-03-27T04:00"]


def test_a_websocket_is_told_to_use_http(gateway, upstream):
    reply = gateway.send("/v1/responses", headers={"Connection": "Upgrade", "Upgrade": "websocket"})

    assert (reply.status, upstream.requests) == (426, [])


def test_a_request_in_zstd_is_read(gateway, upstream):
    packed = zstandard.compress(json.dumps({"input": 9000 * "Hello. "}).encode())
    gateway.send("/v1/responses", packed, HEADERS | {"content-encoding": "zstd"})
    assert len(upstream.last.notes) == 1

    upstream.will(lambda handler: handler.respond(400, {}))
    gateway.send("/v1/responses", packed[4:], HEADERS | {"content-encoding": "zstd"})
    assert upstream.last.raw == packed[4:]


def test_what_an_agent_puts_before_a_turn_is_not_the_users(gateway, upstream):
    chat = OpenAiResponses(gateway)
    standing = "# AGENTS.md instructions\n\n<INSTRUCTIONS>\nWe dropped Python 3.9 last month.\n</INSTRUCTIONS>"
    environment = "<environment_context>\n<current_date>{}</current_date>\nToday is {}.\n</environment_context>"
    for at in (BEFORE_MIDNIGHT, AFTER_MIDNIGHT):
        for text in (standing, environment.format(at[:10], at[:10])):
            chat.history.append({"role": "user", "content": text})
        chat.say("Read the log.", at)

    assert [len(note.splitlines()) for note in upstream.last.notes] == [1, 2]
    assert records()[0]["stale_today_in_memory"] is None
