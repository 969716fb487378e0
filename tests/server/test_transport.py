"""The gateway as a proxy: connections, TLS, compression, errors and back pressure."""

import http.client
import select
import socket
import socketserver
import ssl
import threading

import anthropic
import openai
import pytest
import trustme

from chats import Anthropic, OpenAiChat
from gateway import asking, eventually, records
from replies import Say
from upstream import Upstream


@pytest.fixture
def secure(tmp_path):
    """An upstream whose certificate is for localhost, from an authority that nobody trusts."""
    authority = trustme.CA()
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("localhost").configure_cert(context)
    with Upstream(tls=context) as server:
        server.ca_file = tmp_path / "ca.pem"
        authority.cert_pem.write_to_path(server.ca_file)
        yield server


class Tunnel(socketserver.StreamRequestHandler):
    def handle(self):
        head = list(iter(self.rfile.readline, b"\r\n"))
        self.server.heads.append(b"".join(head).decode())
        with socket.create_connection(self.server.target) as far:
            self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            while data := (source := select.select([far, self.request], [], [])[0][0]).recv(65536):
                (self.request if source is far else far).sendall(data)


def test_https_with_a_trusted_certificate(streamed, serve, secure):
    gateway = serve("--upstream", secure.url, "--ca-file", secure.ca_file)

    assert OpenAiChat(gateway, streamed=streamed).say("Hello") == "Noted."
    assert secure.last.headers["authorization"] == "Bearer key"


def test_an_unknown_authority_or_another_name_is_refused(serve, secure):
    by_address = secure.url.replace("localhost", "127.0.0.1")
    for gateway in (
        serve("--upstream", secure.url),
        serve("--upstream", by_address, "--ca-file", secure.ca_file),
    ):
        response = gateway.chat(asking())

        assert response.status == 502
        assert "certificate is not trusted" in response.json()["error"]["message"]
    assert not secure.requests


@pytest.mark.parametrize(("exempt", "tunnels"), [("", 1), ("example.com,localhost", 0)])
def test_https_proxy_is_used_unless_no_proxy_names_the_host(exempt, tunnels, serve, secure):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Tunnel) as proxy:
        proxy.heads, proxy.target, proxy.daemon_threads = [], secure.server_address, True
        threading.Thread(target=proxy.serve_forever, args=(0.01,)).start()
        env = {
            "HTTPS_PROXY": f"http://me:pw@127.0.0.1:{proxy.server_address[1]}",
            "NO_PROXY": exempt,
        }
        response = serve("--upstream", secure.url, "--ca-file", secure.ca_file, env=env).chat(
            asking()
        )
        proxy.shutdown()

    assert (response.status, len(proxy.heads)) == (200, tunnels)
    for head in proxy.heads:
        assert head.startswith(f"CONNECT localhost:{secure.server_port} ")
        assert "Proxy-Authorization: Basic bWU6cHc=" in head


def test_a_compressed_reply_is_checked_and_reaches_the_client(sdk, streamed, gateway, upstream):
    upstream.will(Say("It is on February 30, 2026.", gzip=True))

    assert sdk(gateway, streamed=streamed).say("When?") == "It is on February 30, 2026."
    assert records()[0]["check"] == "flagged"


def test_the_upstream_connection_is_kept_alive(serve, upstream):
    gateway = serve("--threads", "1")
    for fields in ({}, {"stream": True}, {}):
        gateway.chat(asking(**fields))

    assert len({request.client_port for request in upstream.requests}) == 1


def test_a_connection_that_the_upstream_closed_is_not_used_again(serve, upstream):
    closed = threading.Event()

    def answer_and_close(handler):
        handler.respond(200, {})
        handler.request.shutdown(socket.SHUT_RDWR)
        closed.set()

    upstream.will(answer_and_close)
    gateway = serve("--threads", "1")
    gateway.chat(asking())
    closed.wait(30)

    assert gateway.chat(asking()).status == 200


@pytest.mark.parametrize("status", [404, 401, 429, 500, 529])
def test_an_upstream_error_passes_as_it_was_and_is_not_retried(status, gateway, upstream):
    body = b'{ "error" : {"message": "slow down"} }'
    headers = {"retry-after": "7", "x-ratelimit-remaining-requests": "0"}
    upstream.will(lambda handler: handler.respond(status, body, headers))
    response = gateway.chat(asking())

    assert (response.status, response.raw) == (status, body)
    assert {name: response.headers[name] for name in headers} == headers
    assert len(upstream.requests) == 1


def test_an_unreachable_upstream_is_a_502_in_the_clients_own_format(serve):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        gateway = serve("--upstream", f"http://127.0.0.1:{unheard.getsockname()[1]}/v1")
        with pytest.raises(openai.APIStatusError) as from_openai:
            OpenAiChat(gateway).say("Hello")
        with pytest.raises(anthropic.APIStatusError) as from_anthropic:
            Anthropic(gateway).say("Hello")

    assert (from_openai.value.status_code, from_openai.value.code) == (502, "upstream_unreachable")
    assert from_anthropic.value.body["error"]["type"] == "api_error"


def test_an_upstream_that_hangs_up_or_babbles_is_a_502_and_is_not_retried(gateway, upstream):
    upstream.will(
        lambda handler: handler.request.shutdown(socket.SHUT_RDWR),
        lambda handler: handler.wfile.write(b"\x00garbage\r\n\r\n"),
    )

    assert [gateway.chat(asking()).status for _ in range(2)] == [502, 502]
    assert len(upstream.requests) == 2


def test_a_silent_upstream_is_a_504(serve, upstream):
    upstream.will(lambda handler: handler.rfile.read(1))

    assert serve("--upstream-seconds", "1").chat(asking()).status == 504


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("GET", "/v1/models?limit=2", None),
        ("POST", "/v1/embeddings", b'{"input": "today",  "messages": []}'),
        ("POST", "/v1/files", bytes(range(256)) * 20_000),
        ("DELETE", "/v1/responses/resp_1", None),
    ],
    ids=["models", "embeddings", "files", "delete"],
)
def test_other_paths_pass_untouched(method, path, body, serve, upstream):
    upstream.will(lambda handler: handler.respond(201, b"\x00theirs"))
    response = serve("--max-body-mb", "1").send(path, body, {"x-custom": "kept"}, method)

    sent = upstream.last
    assert (sent.method, sent.path, sent.raw) == (method, path, body or b"")
    assert sent.headers["x-custom"] == "kept"
    assert (response.status, response.raw) == (201, b"\x00theirs")


def test_a_chunked_request_is_read_whole(gateway, upstream):
    response = gateway.chat(iter([b'{"messages": [{"role": "user",', b' "content": "Hi"}]}']))

    assert (response.status, len(upstream.last.notes)) == (200, 1)


@pytest.mark.parametrize("mode", ["flag", "annotate"])
def test_an_event_is_forwarded_before_the_next_is_sent(mode, gateway, upstream):
    seen = threading.Semaphore(0)
    event = b'data: {"choices": [{"index": 0, "delta": {"content": "a"}}]}\n\n'

    def wait_for_the_client(handler):
        handler.begin_stream()
        for _ in range(3):
            handler.send_chunk(event)
            seen.acquire(timeout=60)
        handler.send_chunk(b"")

    upstream.will(wait_for_the_client)
    response = gateway.open("/v1/chat/completions", asking(stream=True), {"x-nowline-check": mode})
    for _ in range(3):
        assert response.read(len(event)) == event
        seen.release()
    assert response.read() == b""


def test_a_client_that_does_not_read_holds_up_only_its_own_upstream(serve, upstream):
    blocked = threading.Event()

    def flood(handler):
        handler.begin_stream()
        handler.request.settimeout(1)
        try:
            for _ in range(20_000):
                handler.send_chunk(b": " + b"x" * 16_000 + b"\n\n")
        except TimeoutError:
            blocked.set()

    upstream.will(flood)
    gateway = serve("--threads", "1")
    slow = gateway.open("/v1/chat/completions", asking(stream=True))

    assert blocked.wait(30)
    assert gateway.chat(asking()).status == 200
    slow.connection.close()


@pytest.mark.parametrize("reply_has_begun", [False, True])
def test_a_client_that_leaves_cancels_the_upstream_request(reply_has_begun, gateway, upstream):
    cancelled = threading.Event()

    def wait_for_the_end(handler):
        if reply_has_begun:
            handler.begin_stream()
        if handler.rfile.read(1) == b"":
            cancelled.set()

    upstream.will(wait_for_the_end)
    connection = gateway.connect()
    connection.request(
        "POST", "/v1/chat/completions", b'{"messages": [{"role": "user", "content": ""}]}'
    )
    eventually(lambda: upstream.requests)
    connection.close()

    assert cancelled.wait(30)
    assert eventually(records)[0]["status"] == 499


def test_a_stream_that_the_upstream_cuts_is_cut_for_the_client(gateway, upstream):
    def break_off(handler):
        handler.begin_stream()
        handler.send_chunk('data: {"choices": [{"delta": {"content": "你'.encode()[:-1])
        handler.request.shutdown(socket.SHUT_RDWR)

    upstream.will(break_off)

    with pytest.raises(http.client.IncompleteRead):
        gateway.chat(asking(stream=True))
    assert records()[0]["status"] == 502
