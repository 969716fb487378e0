"""Requests that are submitted together, and answered hours later."""

import json
from email import message_from_bytes

import anthropic
import openai
import pytest

from chats import Anthropic, OpenAiChat
from gateway import AFTER_MIDNIGHT, LAST_MINUTES, asking, records
from program import nowline
from upstream import notes_in

HEADERS = {"x-nowline-as-of": LAST_MINUTES, "x-nowline-time-zone": "Asia/Shanghai"}
NOTE = 'Now: 2026-03-22 Sunday 23:58 Asia/Shanghai\n"tomorrow" = 2026-03-23 Mon'
QUESTION = "What is due tomorrow?"
LINES = [
    {"custom_id": "a", "method": "POST", "url": "/v1/chat/completions", "body": asking(QUESTION)},
    {"custom_id": "b", "method": "POST", "url": "/v1/responses", "body": {"input": QUESTION}},
    {"custom_id": "c", "method": "POST", "url": "/v1/embeddings", "body": {"input": QUESTION}},
]


def accept(http):
    http.respond(200, {"id": "accepted"})


def upload(gateway, upstream, content, purpose="batch"):
    """Gives the file as the provider got it."""
    upstream.will(accept)
    with OpenAiChat(gateway).client(openai.OpenAI, "/v1") as client:
        client.files.create(file=("in.jsonl", content), purpose=purpose, extra_headers=HEADERS)
    head = f"content-type: {upstream.last.headers['content-type']}\r\n\r\n"
    parts = message_from_bytes(head.encode() + upstream.last.raw).get_payload()
    return next(one for one in parts if one.get_filename()).get_payload(decode=True)


@pytest.mark.parametrize(("start", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_each_request_in_a_file_for_openai_gets_a_note(start, line_end, gateway, upstream):
    lines = [json.dumps(one) + line_end for one in LINES]

    got = upload(gateway, upstream, (start + "".join(lines)).encode()).decode()

    noted = [json.loads(one) for one in got.removeprefix(start).splitlines()]
    assert [notes_in(one)[-1:] for one in noted] == [[NOTE], [NOTE], []]
    assert got.startswith(start)
    assert got.endswith(line_end + lines[2])
    assert [(one["custom_id"], one["state"]) for one in records()] == [
        ("b", "unchecked"),
        ("a", "unchecked"),
    ]
    assert 'custom_id "b"' in nowline("audit").stdout


def test_a_file_for_anything_else_is_untouched(gateway, upstream):
    content = json.dumps(LINES[0]).encode()

    assert upload(gateway, upstream, content, "evals") == content
    assert records() == []


def test_a_file_too_large_to_hold_goes_through_and_is_recorded(serve, upstream):
    content = (json.dumps(LINES[0]) + "\n").encode() * 10_000

    assert upload(serve("--max-body-mb=1"), upstream, content) == content
    (record,) = records()
    assert (record["state"], "max_body_mb" in record["failures"][0]) == ("unread", True)


def test_anthropics_get_notes_that_the_ledger_keeps_and_their_answers_can_be_checked(
    gateway, upstream
):
    params = asking(QUESTION, max_tokens=9, system="Be brief.")
    requests = [{"custom_id": "rent", "params": params}, {"custom_id": "odd", "params": {}}]
    chat = Anthropic(gateway)
    upstream.will(accept)
    with chat.client(anthropic.Anthropic, "") as client:
        client.messages.batches.create(requests=requests, extra_headers=HEADERS)
    noted, odd = upstream.last.body["requests"]

    (record,) = gateway.call("audit", search="rent")["records"]
    answer = "The rent is due tomorrow, 2026-03-24."
    checked = gateway.call("check", id=record["id"], text=answer)
    chat.history = [*params["messages"], {"role": "assistant", "content": answer}]
    chat.say("Thanks.", AFTER_MIDNIGHT)

    assert (notes_in(noted["params"]["messages"]), odd) == ([NOTE], requests[1])
    assert not checked["ok"]
    assert upstream.last.notes[0] == NOTE
