"""An answer that never came is not `ok`."""

import pytest

from gateway import asking, eventually, records
from replies import (
    Say,
    anthropic_events,
    anthropic_reply,
    chat_events,
    chat_reply,
    event,
    gemini_events,
    gemini_reply,
    responses_events,
    responses_reply,
)

SAY = Say("It is due on February 30, I think.")
ERROR = {"code": "overloaded", "message": "The key sk-secret is busy."}
BODY = asking() | {"input": "Hello", "contents": [{"parts": [{"text": "Hello"}]}]}
CHAT = list(chat_events(chat_reply(SAY, 1)))[:4]
RESPONSES = list(responses_events(responses_reply(SAY, 1)))[:5]
STREAMS = {
    "chat": (
        "/v1/chat/completions",
        [*CHAT, event({"error": ERROR}, named=False), "data: [DONE]\n\n"],
    ),
    "chat, finished": (
        "/v1/chat/completions",
        [*CHAT, event({"error": ERROR, "choices": [{"finish_reason": "error"}]}, named=False)],
    ),
    "chat, at once": ("/v1/chat/completions", [event({"error": ERROR}, named=False)]),
    "responses": ("/v1/responses", [*RESPONSES, event({"type": "error"} | ERROR)]),
    "responses, failed": (
        "/v1/responses",
        [*RESPONSES, event({"type": "response.failed", "response": {"error": ERROR}})],
    ),
    "anthropic": (
        "/v1/messages",
        [
            *list(anthropic_events(anthropic_reply(SAY, 1)))[:4],
            event({"type": "error", "error": ERROR}),
        ],
    ),
    "gemini": (
        "/v1beta/models/m:streamGenerateContent?alt=sse",
        [*list(gemini_events(gemini_reply(SAY, 1)))[:2], event({"error": ERROR}, named=False)],
    ),
}


def outcome():
    (record,) = eventually(records)
    return record["verdict"], record["check"], record["status"], record.get("failures")


@pytest.mark.parametrize("mode", ["flag", "block"])
@pytest.mark.parametrize("kind", STREAMS)
def test_an_error_within_a_stream(kind, mode, gateway, upstream):
    path, events = STREAMS[kind]
    upstream.will(lambda handler: handler.stream(events, False))
    reply = gateway.send(path, BODY | {"stream": True}, {"x-nowline-check": mode})

    assert reply.raw.decode() == "".join(events)
    assert outcome() == (
        "upstream_failed",
        "skipped",
        502,
        ["The upstream reported an error: overloaded."],
    )


@pytest.mark.parametrize("status", [200, 401, 429, 529])
def test_an_error_in_a_whole_reply(status, gateway, upstream):
    upstream.will(lambda handler: handler.respond(status, {"error": ERROR}))
    reply = gateway.chat(asking())

    assert (reply.status, reply.json()) == (status, {"error": ERROR})
    assert outcome()[:3] == ("upstream_failed", "skipped", status)
