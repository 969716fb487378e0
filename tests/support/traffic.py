"""Requests that end in each way, as of Wednesday, March 25, 2026 in Shanghai."""

import contextlib
import http.client
import json

from gateway import WEDNESDAY, asking, eventually
from replies import Say

TOOLS = [
    {
        "type": "function",
        "function": {
            "name": "book",
            "parameters": {"type": "object", "properties": {"start": {"type": "string"}}},
        },
    }
]
WRONG = Say("", [("book", {"start": "2026-03-25T15:00"})])
RIGHT = Say("", [("book", {"start": "2026-03-26T15:00"})])


def send(gateway, text="Hello", model="scripted", headers=None, **fields):
    """Gives the id of its record."""
    own = {"x-nowline-as-of": WEDNESDAY, "x-nowline-time-zone": "Asia/Shanghai"}
    own |= {f"x-nowline-{name}": value for name, value in (headers or {}).items()}
    response = gateway.open("/v1/chat/completions", asking(text, model=model, **fields), own)
    with contextlib.suppress(http.client.IncompleteRead):
        response.read()
    response.connection.close()
    record = response.headers["x-nowline-id"]
    eventually(lambda: gateway.call("audit", id=record)["records"])
    return record


def book(gateway, upstream, check, *replies):
    upstream.will(*replies)
    return send(
        gateway, "Book the dentist for tomorrow at 3pm.", check, {"check": check}, tools=TOOLS
    )


def refusal(status):
    return lambda handler: handler.respond(status, {"error": {"message": "No."}})


def error_in_stream(handler):
    handler.begin_stream()
    for event in (
        {"choices": [{"index": 0, "delta": {"content": "It is"}}]},
        {"error": {"type": "overloaded_error", "message": "Overloaded"}},
    ):
        handler.send_chunk(f"data: {json.dumps(event)}\n\n")
    handler.send_chunk(b"")
