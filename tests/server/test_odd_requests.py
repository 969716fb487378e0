"""Requests that are unusual on the wire get their note and their reply like any other."""

import codecs
import gzip
import http.client
import json
import socket
import time

import pytest

from gateway import records
from replies import Say
from turns import ROUTES, assistant, at, body_for, times, user

# The end of the path, how the body is encoded, and the headers that say so.
FORMS = {
    "gzip": ("", gzip.compress, {"Content-Encoding": "gzip"}),
    "byte-order mark": ("", lambda body: codecs.BOM_UTF8 + body, {}),
    "both": ("", lambda body: gzip.compress(codecs.BOM_UTF8 + body), {"Content-Encoding": "gzip"}),
    "trailing slash": ("/", bytes, {}),
    "trailing slash and query": ("/?beta=true", bytes, {}),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_request_gets_its_note_and_keeps_it_with(form, gateway, upstream):
    ending, encode, headers = FORMS[form]
    for route in ROUTES:
        messages = [user(f"Hello, {route}")]
        for hour in (1, 2):
            body = encode(json.dumps(body_for(route, messages)).encode())
            response = gateway.send(
                f"/tz/Asia/Shanghai{route}{ending}", body, headers | {"x-nowline-as-of": at(hour)}
            )
            assert b"Noted." in response.raw
            messages += [assistant("Noted."), user("Go on")]

        assert times(upstream.last) == ["01:00", "02:00"], route
        assert upstream.last.extends(upstream.requests[-2])


def test_a_gzip_body_that_is_cut_short_or_too_large_does_no_harm(serve, upstream):
    gateway = serve("--max-body-mb", "1")
    large = gzip.compress(json.dumps(body_for(ROUTES[0], [user("x" * (8 << 20))])).encode())
    for body in (large[:40], large):
        upstream.will(lambda handler: handler.respond(400, {}))

        assert gateway.send(ROUTES[0], body, {"Content-Encoding": "gzip"}).status in (400, 413)
    assert all(len(request.raw) <= len(large) for request in upstream.requests)


@pytest.mark.parametrize("route", ROUTES)
def test_a_client_that_half_closes_gets_its_whole_reply(route, streamed, gateway, upstream):
    def slowly(handler):
        time.sleep(0.2)
        handler.answer(upstream.last, Say("Goodbye"))

    upstream.will(slowly)
    connection = gateway.connect()
    connection.request("POST", route, json.dumps(body_for(route, [user("Hi")], stream=streamed)))
    connection.sock.shutdown(socket.SHUT_WR)
    response = connection.getresponse()

    assert (response.status, b"Goodbye" in response.read()) == (200, True)
    assert "x-nowline-id" in response.headers
    assert records()[0]["status"] == 200
    connection.close()


def test_a_client_that_half_closes_outlasts_a_pause_in_the_stream(gateway, upstream):
    events = [b'data: {"choices": [{"delta": {"content": "a"}}]}\n\n', b"data: [DONE]\n\n"]

    def haltingly(handler):
        handler.begin_stream()
        for chunk in (*events, b""):
            time.sleep(0.15)
            handler.send_chunk(chunk)

    upstream.will(haltingly)
    response = gateway.open(ROUTES[0], body_for(ROUTES[0], [user("Hi")], stream=True))
    response.connection.sock.shutdown(socket.SHUT_WR)

    # Comments and blank lines mean nothing in an event stream.
    lines = [line for line in response.read().splitlines() if line and line[:1] != b":"]
    assert lines == [event.strip() for event in events]
    response.connection.close()


def test_a_client_that_half_closes_can_tell_that_a_stream_broke(gateway, upstream):
    def break_off(handler):
        handler.begin_stream()
        handler.send_chunk(b'data: {"choices": [{"delta": {"content": "a"}}]}\n\n')
        time.sleep(0.5)
        handler.close_connection = True

    upstream.will(break_off)
    response = gateway.open(ROUTES[0], body_for(ROUTES[0], [user("Hi")], stream=True))
    response.connection.sock.shutdown(socket.SHUT_WR)

    with pytest.raises(http.client.IncompleteRead):
        response.read()
    response.connection.close()
