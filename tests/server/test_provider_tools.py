"""Tools that the provider runs or constrains. The scripted server refuses what the real ones do."""

import json

import pytest

from chats import Anthropic, OpenAiResponses
from gateway import AFTER_MIDNIGHT, BEFORE_MIDNIGHT, WEDNESDAY, records
from replies import Say, anthropic_events, anthropic_reply, event, responses_reply
from turns import at, times, user

REQUEST = "Book lunch with Sam on Friday at 1pm."
RIGHT = ("book", {"start": "2026-03-27T13:00:00+08:00"})
WRONG = ("book", {"start": "2026-03-28T13:00:00+08:00"})
BLOCK = {"x-nowline-check": "block"}
CONTEXT = {"x-nowline-as-of": WEDNESDAY, "x-nowline-time-zone": "Asia/Shanghai"}
BOOK = [{"name": "book", "input_schema": {"type": "object"}}]


def beside_unfinished(kind, call, number=1):
    own = {"type": kind, "id": f"srv_{number}", "name": "web_search", "input": {"query": "lunch"}}
    own |= {"server_name": "maps"} if kind == "mcp_tool_use" else {}
    content = anthropic_reply(Say("Looking.", calls=[call]), number)["content"]
    return Say(calls=[call], extra={"content": [content[0], own, content[1]]})


def after_result(say, number=1):
    result = {"type": "web_search_tool_result", "tool_use_id": f"srv_{number}", "content": []}
    return Say(calls=say.calls, extra={"content": [result, *anthropic_reply(say, 9)["content"]]})


@pytest.mark.parametrize("kind", ["server_tool_use", "mcp_tool_use"])
def test_after_an_unfinished_call_the_note_goes_inside_the_result(
    kind, streamed, gateway, upstream
):
    upstream.will(beside_unfinished(kind, ("find", {})), after_result(Say("Found.")))
    chat = Anthropic(gateway, streamed=streamed)
    chat.say("Find a place.", BEFORE_MIDNIGHT)
    chat.return_from_tools("Chez Ann", AFTER_MIDNIGHT)
    chat.say("Thanks.", AFTER_MIDNIGHT)

    assert times(upstream.last) == ["23:45", "00:02", "00:02"]
    assert upstream.last.extends(upstream.requests[1])


def test_so_does_what_a_retry_says(streamed, gateway, upstream):
    upstream.will(beside_unfinished("server_tool_use", ("find", {})))
    upstream.will(after_result(Say("", calls=[WRONG])), after_result(Say("", calls=[RIGHT])))
    chat = Anthropic(gateway, streamed=streamed, headers=BLOCK)
    chat.say(REQUEST, tools=BOOK)
    chat.return_from_tools("Chez Ann", tools=BOOK)

    assert [one.type for one in chat.reply.content] == ["web_search_tool_result", "tool_use"]
    assert chat.reply.content[1].input == RIGHT[1]
    chat.return_from_tools("Booked", tools=BOOK)
    assert upstream.last.extends(upstream.requests[-2])


def test_an_unfinished_call_is_withheld_with_the_wrong_one(streamed, gateway, upstream):
    upstream.will(*(beside_unfinished("server_tool_use", WRONG, number) for number in (1, 2)))
    chat = Anthropic(gateway, streamed=streamed, headers=BLOCK)
    chat.say(REQUEST, tools=BOOK)

    assert {one.type for one in chat.reply.content} == {"text"}
    assert chat.say("Yes, Friday.", tools=BOOK) == "Noted."


def test_a_resumed_turn_keeps_its_note_and_gets_no_notice(streamed, gateway, upstream):
    paused = {"type": "pause_turn", "resumption": {"type": "available", "token": "on"}}
    upstream.will(
        Say("On February 30", extra={"stop_reason": "pause_turn", "stop_details": paused})
    )
    chat = Anthropic(gateway, streamed=streamed, headers={"x-nowline-check": "annotate"})

    assert (
        chat.say("When?", at(1), extra_body={"resumption": {"type": "enabled"}}) == "On February 30"
    )
    chat.send(at(2), extra_body={"resumption": {"type": "enabled", "token": "on"}})
    assert times(upstream.last) == ["01:00"]


def test_a_block_that_is_left_out_is_neither_checked_nor_remembered(gateway, upstream):
    events = list(anthropic_events(anthropic_reply(Say("One moment.", calls=[WRONG]), 1)))
    events[-3] = event({"type": "content_block_stop", "index": 1, "incomplete": True})
    upstream.will(lambda handler: handler.stream(events, False))
    chat = Anthropic(gateway, streamed=True, headers=BLOCK)
    chat.say(REQUEST, tools=BOOK)
    assert (len(upstream.requests), records()[0]["check"]) == (1, "ok")

    chat.history[-1]["content"] = "One moment."
    chat.say("Go on.", tools=BOOK)
    assert upstream.last.extends(upstream.requests[0])


TYPED = {"type": "function", "name": "find", "parameters": {}, "output_schema": {"type": "object"}}
WAYS_TO_GIVE = {
    "tools": lambda tool: ([], {"tools": [tool]}),
    "additional_tools": lambda tool: (
        [{"type": "additional_tools", "role": "developer", "tools": [tool]}],
        {},
    ),
    "configuration_update": lambda tool: (
        [{"type": "configuration_update", "tools": {"add": [tool]}}],
        {},
    ),
}


@pytest.mark.parametrize("way", WAYS_TO_GIVE)
def test_an_output_with_a_schema_stays_json_and_its_note_follows_it(way, gateway, upstream):
    upstream.will(Say("", calls=[("find", {})]))
    chat = OpenAiResponses(gateway)
    chat.history, options = WAYS_TO_GIVE[way](TYPED)
    chat.say("Find a place.", BEFORE_MIDNIGHT, **options)
    chat.return_from_tools('{"name": "Chez Ann"}', AFTER_MIDNIGHT, **options)
    chat.say("Thanks.", AFTER_MIDNIGHT, **options)

    assert times(upstream.last) == ["23:45", "00:02", "00:02"]
    assert upstream.last.extends(upstream.requests[1])


def test_so_it_does_where_the_provider_holds_the_call(gateway, upstream):
    upstream.will(Say("", calls=[("find", {})]))
    chat = OpenAiResponses(gateway)
    chat.say("Find a place.", BEFORE_MIDNIGHT, tools=[TYPED])
    chat.history = []
    chat.return_from_tools("{}", AFTER_MIDNIGHT, tools=[TYPED], previous_response_id=chat.reply.id)

    assert times(upstream.last) == ["00:02"]


def test_a_programs_call_gets_no_note_and_is_not_called_checked(streamed, gateway, upstream):
    (call,) = responses_reply(Say("", calls=[WRONG]), 1)["output"]
    upstream.will(Say(extra={"output": [call | {"caller": {"type": "program", "caller_id": "p"}}]}))
    chat = OpenAiResponses(gateway, streamed=streamed, headers=BLOCK)
    chat.say(REQUEST, BEFORE_MIDNIGHT)
    assert (records()[0]["state"], records()[0]["unchecked"]) == ("partial", ["calls_by_code"])

    chat.return_from_tools("{}", AFTER_MIDNIGHT)
    assert times(upstream.last) == ["23:45"]


@pytest.mark.parametrize("way", WAYS_TO_GIVE)
def test_a_schema_is_read_wherever_its_tool_is_given(way, gateway, upstream):
    schema = {"properties": {"start": {"description": "The start, in UTC"}}}
    items, options = WAYS_TO_GIVE[way]({"type": "function", "name": "add", "parameters": schema})
    for start, status in (("2026-03-27T05:00:00", "ok"), ("2026-03-27T13:00:00", "flagged")):
        upstream.will(Say("", calls=[("add", {"start": start})]))
        body = {"model": "m", "input": [user(REQUEST), *items], **options}
        assert gateway.send("/v1/responses", body, CONTEXT).headers["x-nowline-check"] == status


@pytest.mark.parametrize(
    "items",
    [
        [
            {"type": "tool_search_call", "arguments": {}},
            {"type": "tool_search_output", "execution": "server", "tools": []},
        ],
        [
            {"type": "program", "call_id": "p", "code": "1"},
            {"type": "program_output", "call_id": "p", "result": "1"},
        ],
        [
            {"type": "shell_call", "call_id": "s", "environment": {"type": "container_reference"}},
            {"type": "shell_call_output", "call_id": "s", "output": []},
        ],
    ],
    ids=lambda items: items[1]["type"],
)
def test_a_result_of_the_providers_own_is_part_of_the_answer(items, gateway, upstream):
    output = items + responses_reply(Say("Found."), 1)["output"]
    upstream.will(Say(extra={"output": output}))
    history = [user("What is due tomorrow?")]
    for _ in range(2):
        gateway.send("/v1/responses", {"model": "m", "input": history}, CONTEXT)
        history += [*output, user("Thanks.")]

    assert upstream.last.extends(upstream.requests[0])


def test_a_withheld_custom_call_is_answered_in_kind(gateway, upstream):
    call = {
        "type": "custom_tool_call",
        "call_id": "c",
        "name": "book",
        "input": json.dumps(WRONG[1]),
    }
    upstream.will(*2 * [Say(extra={"output": [call]})])
    first = gateway.send("/v1/responses", {"model": "m", "input": REQUEST}, CONTEXT | BLOCK).json()
    gateway.send(
        "/v1/responses",
        {"model": "m", "input": "Yes.", "previous_response_id": first["id"]},
        CONTEXT,
    )

    assert upstream.last.body["input"][0]["type"] == "custom_tool_call_output"
