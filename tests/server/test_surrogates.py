"""Half of a surrogate pair, as a JavaScript client leaves when it cuts a string, reads as U+FFFD."""

import json

import pytest

from gateway import WEDNESDAY, asking, records
from program import batch, nowline
from turns import ROUTES, assistant, at, body_for, user

# As written, and as read.
TEXTS = {
    "\ud83d tomorrow": "\ufffd tomorrow",
    "\ude00, tomorrow": "\ufffd, tomorrow",
    "tomorrow \ud83d": "tomorrow \ufffd",
    "\ude00\ud83d tomorrow": "\ufffd\ufffd tomorrow",
    "\ud83d\U0001f600 tomorrow": "\ufffd\U0001f600 tomorrow",
    "\ud83d明天": "\ufffd明天",
}


def anchoring(texts, **fields):
    return [{"text": text, "as_of": WEDNESDAY, **fields} for text in texts]


def test_in_a_batch():
    assert batch(anchoring(TEXTS, op="anchor")) == batch(anchoring(TEXTS.values(), op="anchor"))


def test_in_the_http_api(gateway):
    for written, read in zip(anchoring(TEXTS), anchoring(TEXTS.values()), strict=True):
        assert gateway.call("anchor", **written) == gateway.call("anchor", **read)


def test_in_mcp():
    def checked(draft):
        params = {"name": "check_dates", "arguments": {"draft": f"{draft} February 30, 2026"}}
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        return nowline("mcp", "--now", WEDNESDAY, stdin=json.dumps(call) + "\n").stdout

    assert "February 30" in checked("\ufffd")
    assert checked("\ud83d") == checked("\ufffd")


def test_in_a_body_to_prepare():
    requests = [{"op": "prepare", "body": asking(text), "as_of": WEDNESDAY} for text in TEXTS]

    for prepared in batch(requests, "--tz", "Asia/Shanghai"):
        assert "2026-03-26" in prepared.get("note", ""), prepared


@pytest.mark.parametrize("route", ROUTES)
def test_in_the_gateway_where_its_bytes_pass_through(route, serve, upstream):
    gateway = serve("--keep-text", "--tz", "Asia/Shanghai")
    for text in TEXTS:
        gateway.send(route, body_for(route, [user(text)]), {"x-nowline-as-of": at(9)})

        assert json.dumps(text)[:-1].encode() in upstream.last.raw
        assert "2026-03-26" in upstream.last.notes[0]
    assert [record["question"] for record in reversed(records())] == list(TEXTS.values())


def test_in_an_answer_and_its_tool_call(gateway, upstream):
    answer = "\ud83d It is February 30, 2026."
    function = {"name": "book", "arguments": json.dumps({"title": "\ud83d", "day": "2026-02-31"})}
    message = assistant(answer) | {"tool_calls": [{"id": "call", "function": function}]}
    reply = json.dumps({"choices": [{"index": 0, "message": message}]}).encode()
    upstream.will(lambda handler: handler.respond(200, reply))

    assert gateway.chat(asking()).raw == reply
    assert [one["code"] for one in records()[0]["findings"]] == 2 * ["impossible_date"]
