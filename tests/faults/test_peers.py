"""Upstreams and clients that misbehave. tests/server/test_transport.py has the plainer cases."""

import gzip
import http.client
import json
import socket
import struct
import threading

import pytest

import replies
from chats import OpenAiChat
from gateway import asking, eventually, records
from replies import Say

EVENT = b'data: {"choices": [{"index": 0, "delta": {"content": "a"}}]}\n\n'
ROUTES = ["/v1/chat/completions", "/v1/responses", "/v1/messages"]
GARBAGE = [
    b"",
    b"null",
    b"<html>Bad gateway</html>",
    b"\xff\xfe\x00{",
    b'{"choices": null, "output": null, "content": null, "usage": null}',
    b'{"choices": [], "output": [], "content": []}',
    b'{"choices": [7, {"index": -1}, {"index": 1e99, "message": []}], "output": [[]], "content": 7}',
    b'{"error": {"type": "overloaded_error"}, "type": "error"}',
    b"[" * 100_000,
]


def streaming(*chunks, headers=None):
    def step(handler):
        handler.begin_stream(headers)
        for chunk in (*chunks, b""):
            handler.send_chunk(chunk)

    return step


@pytest.mark.parametrize("mode", ["flag", "annotate", "retry"])
@pytest.mark.parametrize("route", ROUTES)
def test_a_reply_that_makes_no_sense_reaches_the_client_as_it_was(route, mode, gateway, upstream):
    def ask(**fields):
        return gateway.send(route, asking(input="Hello", **fields), {"x-nowline-check": mode})

    for garbage in GARBAGE:
        events = b"data: " + garbage + b"\n\n" + garbage
        upstream.will(lambda handler, body=garbage: handler.respond(200, body), streaming(events))

        assert (ask().raw, ask(stream=True).raw) == (garbage, events)
    assert len(records()) == 2 * len(GARBAGE)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_stream_that_comes_byte_by_byte_is_read_whole(line_end, gateway, upstream):
    reply = replies.chat_reply(Say("发布会定在2026年2月30日。"), 1)
    sent = "".join(replies.chat_events(reply)).replace("\n", line_end).encode()
    upstream.will(streaming(*(bytes([byte]) for byte in sent)))

    assert gateway.chat(asking(stream=True)).raw == sent
    assert [one["code"] for one in records()[0]["findings"]] == ["impossible_date"]


def test_a_stream_that_ends_inside_a_character_keeps_its_bytes(gateway, upstream):
    sent = EVENT + 'data: {"choices": [{"delta": {"content": "你'.encode()[:-1]
    upstream.will(streaming(sent))

    assert gateway.chat(asking(stream=True)).raw == sent


@pytest.mark.parametrize("body", [b"not gzip", gzip.compress(bytes(3 << 20))], ids=["bad", "bomb"])
def test_a_reply_that_cannot_be_inflated_goes_unchecked(body, serve, upstream):
    upstream.will(lambda handler: handler.respond(200, body, {"Content-Encoding": "gzip"}))
    response = serve("--max-body-mb", "1").chat(asking())

    assert (response.raw, response.headers["x-nowline-check"]) == (body, "skipped")


def test_a_stream_that_cannot_be_inflated_is_the_upstreams_fault(gateway, upstream):
    upstream.will(streaming(b"not gzip", headers={"Content-Encoding": "gzip"}))

    with pytest.raises(http.client.IncompleteRead):
        gateway.chat(asking(stream=True))
    assert records()[0]["status"] == 502
    assert gateway.metric('failures_total{step="upstream"}') == 1


@pytest.mark.parametrize("streamed", [False, True])
def test_an_upstream_that_hangs_in_mid_reply_is_given_up(streamed, serve, upstream):
    def hang(handler):
        handler.begin_stream() if streamed else handler.wfile.write(
            b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"
        )
        handler.send_chunk(EVENT)
        handler.rfile.read(1)

    upstream.will(hang)
    gateway = serve("--upstream-seconds", "1")
    response = gateway.open("/v1/chat/completions", asking(stream=streamed))

    assert response.status == (200 if streamed else 504)
    assert eventually(records)[0]["status"] == 504
    assert OpenAiChat(gateway).say("Hello") == "Noted."


def post_head(length):
    return b"POST /v1/chat/completions HTTP/1.1\r\nContent-Length: %d\r\n\r\n" % length


def test_clients_that_stall_or_vanish_leave_nothing_open(serve, upstream):
    released = threading.Semaphore(0)

    def flood(handler):
        handler.begin_stream()
        try:
            while True:
                handler.send_chunk(b": " + b"x" * 16_000 + b"\n\n")
        except OSError:
            released.release()

    upstream.will(flood, flood)
    gateway = serve("--idle-seconds", "1")
    body = json.dumps(asking(stream=True)).encode()
    clients = []
    for sent in 2 * [post_head(9)[:20], post_head(900) + b"{", post_head(len(body)) + body]:
        clients.append(socket.create_connection(("127.0.0.1", gateway.port), 30))
        clients[-1].sendall(sent)
    eventually(lambda: len(upstream.requests) == 2)
    for client in clients[:3]:
        client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        client.close()

    assert [released.acquire(timeout=30) for _ in range(2)] == [True, True]
    eventually(lambda: gateway.metric("connections") == 1)  # The one that asks.
    for client in clients[3:]:
        client.close()
