"""What `block` sends in place of a call is something that each client can read."""

import json

import openai
import pytest

from chats import Anthropic, Gemini, OpenAiChat, OpenAiResponses
from gateway import WEDNESDAY, asking, records
from replies import Say, chat_events, chat_reply, event, gemini_events, gemini_reply

REQUEST = "Book lunch with Sam on Friday at 1pm."
RIGHT = Say("", calls=[("book", {"start": "2026-03-27T13:00:00+08:00"})])
WRONG = Say("", calls=[("book", {"start": "2026-03-28T13:00:00+08:00"})])
BLOCK = {"x-nowline-check": "block"}
CONTEXT = {"x-nowline-as-of": WEDNESDAY, "x-nowline-time-zone": "Asia/Shanghai"}
SCHEMA = {"name": "plan", "schema": {"type": "object"}}


def refusal_in(chat):
    if isinstance(chat, OpenAiChat):
        return chat.reply.choices[0].message.refusal
    if isinstance(chat, OpenAiResponses):
        return chat.reply.output[0].content[0].refusal
    if isinstance(chat, Anthropic):
        return chat.reply.stop_reason == "refusal" and chat.reply.stop_details.explanation
    return chat.replies[-1].candidates[0].finish_reason.name


@pytest.mark.parametrize(
    ("client", "options"),
    [
        (OpenAiChat, {"response_format": {"type": "json_object"}}),
        (OpenAiChat, {"tool_choice": "required"}),
        (OpenAiResponses, {"text": {"format": {"type": "json_schema", **SCHEMA}}}),
        (OpenAiResponses, {"tool_choice": {"type": "function", "name": "book"}}),
        (Anthropic, {"output_config": {"format": {"type": "json_schema", "schema": {}}}}),
        (Anthropic, {"tool_choice": {"type": "any"}}),
        (Gemini, {"response_mime_type": "application/json"}),
        (Gemini, {"tool_config": {"function_calling_config": {"mode": "ANY"}}}),
    ],
)
def test_where_the_client_parses_the_content_the_notice_is_a_refusal(
    client, options, streamed, gateway, upstream
):
    upstream.will(WRONG, WRONG)
    chat = client(gateway, streamed=streamed, headers=BLOCK)

    assert chat.say(REQUEST, **options) == ""
    assert refusal_in(chat).startswith(
        "MALFORMED_FUNCTION_CALL" if client is Gemini else "Nothing was done"
    )
    assert records()[0]["withheld"] == ["book"]


def test_a_call_in_the_older_form_is_withheld_too(gateway, upstream):
    (call,) = chat_reply(WRONG, 1)["choices"][0]["message"]["tool_calls"]
    choice = {"message": {"function_call": call["function"]}, "finish_reason": "function_call"}
    upstream.will(*2 * [Say(extra={"choices": [choice]})])

    assert b"function_call" not in gateway.chat(asking(REQUEST), CONTEXT | BLOCK).raw
    assert records()[0]["withheld"] == ["book"]


def test_geminis_sdk_reads_a_long_held_stream(gateway, upstream):
    events = list(gemini_events(gemini_reply(Say("", calls=RIGHT.calls + 300 * [("note", {})]), 1)))
    upstream.will(lambda handler: handler.stream(events, False))
    chat = Gemini(gateway, streamed=True, headers=BLOCK)
    chat.say(REQUEST)

    assert len(chat.calls) == 301


@pytest.mark.parametrize("comes_before_the_call", [False, True])
def test_a_mended_call_comes_with_its_signed_reasoning(comes_before_the_call, gateway, upstream):
    for number, say in enumerate((WRONG, RIGHT)):
        events = list(chat_events(chat_reply(Say("One moment.", calls=say.calls), number)))
        detail = {
            "type": "reasoning.encrypted",
            "id": f"call_{number}_0",
            "data": f"signed {number}",
        }
        chunk = event(
            {"choices": [{"index": 0, "delta": {"reasoning_details": [detail]}}]}, named=False
        )
        events.insert(1 if comes_before_the_call else -3, chunk)
        upstream.will(lambda handler, events=events: handler.stream(events, False))
    raw = gateway.chat(asking(REQUEST, stream=True), CONTEXT | BLOCK).raw

    assert b"call_1_0" in raw
    assert b"signed 1" in raw


def responses_of(gateway, key="key"):
    return openai.OpenAI(base_url=f"{gateway.url}/v1", api_key=key, max_retries=0).responses


def kinds_in(response):
    return [item.type for item in response.output]


@pytest.mark.parametrize(
    ("say", "kinds", "state"), [(WRONG, ["message"], "withheld"), (RIGHT, ["function_call"], "ok")]
)
def test_a_background_reply_is_checked_when_any_replica_hands_it_out(
    say, kinds, state, serve, upstream, tmp_path
):
    upstream.will(say)
    first = serve()
    queued = responses_of(first).create(
        model="m", input=REQUEST, background=True, extra_headers=CONTEXT | BLOCK
    )
    first.kill()
    responses = responses_of(serve())
    upstream.will(
        lambda handler: handler.respond(
            200, {"id": queued.id, "status": "in_progress", "output": []}
        )
    )

    assert responses.retrieve(queued.id).status == "in_progress"
    assert kinds_in(responses.retrieve(queued.id)) == kinds
    assert (upstream.last.method, upstream.last.raw) == ("GET", b"")
    assert [one["state"] for one in records()] == [state, "unanswered"]
    stored = b"".join(file.read_bytes() for file in (tmp_path / "data/nowline").glob("*.db*"))
    assert b"Sam" not in stored
    assert b"lunch with Sam".hex().encode() not in stored

    responses.create(model="m", input="Yes.", previous_response_id=queued.id)
    assert ("function_call_output" in json.dumps(upstream.last.body)) == (say is WRONG)


def test_so_is_a_stream_that_is_picked_up_again(gateway, upstream):
    upstream.will(Say("One moment.", calls=WRONG.calls), WRONG)
    responses = responses_of(gateway)
    events = list(
        responses.create(
            model="m", input=REQUEST, background=True, stream=True, extra_headers=CONTEXT | BLOCK
        )
    )
    seen = next(one for one in events if one.type == "response.output_item.done")
    rest = list(
        responses.retrieve(events[0].response.id, stream=True, starting_after=seen.sequence_number)
    )

    assert not any("function_call" in one.type for one in rest)
    assert kinds_in(rest[-1].response) == ["message", "message"]
    assert rest[0].output_index == 1


def test_any_other_stored_reply_passes_with_no_record(gateway, upstream):
    upstream.will(WRONG)
    responses = responses_of(gateway)
    queued = responses.create(model="m", input=REQUEST, background=True, extra_headers=CONTEXT)

    assert kinds_in(responses.retrieve(queued.id)) == ["function_call"]
    assert len(records()) == 1
