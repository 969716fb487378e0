"""Running the server: access, limits, metrics, logs and shutdown."""

import socket
import threading

import pytest

from gateway import asking, eventually
from program import nowline
from replies import Say


def test_an_operation_is_served_over_http(gateway):
    fields = {"text": "本周", "as_of": "2026-03-22T16:30:00Z", "time_zone": "Asia/Shanghai"}

    assert gateway.send("/nowline/v1/resolve", fields).json()["range"]["start"] == "2026-03-23"
    assert gateway.send("/nowline/v1/resolve", {}).json()["error"]["code"] == "invalid_request"
    assert gateway.send("/nowline/v1/divine", {}).status == 404
    assert gateway.send("/nowline/v1/now").status == 405


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:8787", "Origin": "http://localhost:8787"}, 200),
        ({"Host": "rebound.example"}, 403),
        ({"Origin": "https://elsewhere.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_with_no_token_our_routes_are_for_this_machine_alone(headers, status, gateway):
    assert gateway.send("/nowline/v1/audit", {}, headers).status == status


def test_a_token_guards_our_routes_and_not_the_providers(serve):
    gateway = serve(env={"NOWLINE_TOKEN": "sesame"})

    def status_with(token):
        headers = {"Authorization": f"Bearer {token}", "Host": "gateway.example"}
        return gateway.send("/nowline/v1/audit", {}, headers).status

    assert [status_with("sesame"), status_with("barley")] == [200, 401]
    assert gateway.send("/nowline/v1/audit", {}).status == 401
    assert [gateway.send("/healthz").status, gateway.chat(asking()).status] == [200, 200]


def test_beyond_loopback_our_routes_are_closed_without_a_token(serve):
    response = serve("--listen", "0.0.0.0:0").send("/nowline/v1/audit", {})

    assert response.status == 403
    assert "NOWLINE_TOKEN" in response.json()["error"]["message"]


def test_a_client_cannot_choose_the_upstream(gateway, upstream):
    assert gateway.send("http://127.0.0.1:1/v1/models").status == 404
    assert gateway.send("/v1/%2e%2e/admin").status == 400
    assert gateway.send("/v1/models", headers={"Host": "127.0.0.1:1"}).status == 200
    assert [request.headers["host"] for request in upstream.requests] == [
        f"127.0.0.1:{upstream.server_port}"
    ]


def test_a_body_past_the_limit_is_refused_before_it_is_read(gateway, upstream):
    response = gateway.chat(b"", {"Content-Length": str(65 << 20)})

    assert response.status == 413
    assert "--max-body-mb" in response.json()["error"]["message"]
    assert not upstream.requests


def test_a_body_with_large_images_is_within_the_limit(gateway, upstream):
    image = {"type": "image_url", "image_url": {"url": "data:image/png;base64," + "A" * (50 << 20)}}

    assert gateway.chat(asking([image])).status == 200
    assert b"<time_note>Now" in upstream.last.raw[-200:]


def test_nesting_past_the_limit_is_refused(gateway):
    response = gateway.chat(b'{"messages": ' + b"[" * 100_000 + b"]" * 100_000 + b"}")

    assert (response.status, response.json()["error"]["code"]) == (400, "limit_exceeded")


def test_connections_past_the_limit_are_refused(serve):
    gateway = serve("--max-connections", "1")
    held = gateway.open("/healthz")

    assert gateway.send("/healthz").status == 503
    held.connection.close()
    held.close()
    eventually(lambda: gateway.send("/healthz").status == 200)


@pytest.mark.parametrize("sent", [b"", b"POST /v1/chat/completions HTTP/1.1\r\nContent-"])
def test_an_idle_client_is_dropped(sent, serve):
    with socket.create_connection(("127.0.0.1", serve("--idle-seconds", "1").port), 30) as client:
        client.sendall(sent)

        assert client.recv(1) == b""


def test_what_is_not_http_gets_a_400(gateway):
    with socket.create_connection(("127.0.0.1", gateway.port), 30) as client:
        client.sendall(b"\x16\x03\x01 hello\r\n\r\n")

        assert client.recv(12) == b"HTTP/1.1 400"


def test_metrics_count_requests_and_tokens(gateway):
    gateway.chat(asking())
    gateway.chat(asking(stream=True))

    assert gateway.metric('requests_total{protocol="openai-chat"}') == 2
    assert gateway.metric('tokens_total{kind="cached"}') == 128
    assert gateway.metric('prepare_seconds_bucket{le="+Inf"}') == 2


def test_sigterm_lets_a_request_finish_and_takes_no_more(gateway, upstream):
    go_on = threading.Event()

    def answer_late(handler):
        go_on.wait(30)
        handler.answer(upstream.last, Say("Just in time."))

    upstream.will(answer_late)
    connection = gateway.connect()
    connection.request(
        "POST", "/v1/chat/completions", b'{"messages": [{"role": "user", "content": ""}]}'
    )
    eventually(lambda: upstream.requests)
    gateway.process.terminate()
    eventually(lambda: gateway.events("draining"))

    with pytest.raises(ConnectionError):
        gateway.send("/healthz")
    go_on.set()
    assert b"Just in time." in connection.getresponse().read()
    assert gateway.process.wait(30) == 0


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ([], "--upstream https://"),
        (["--upstream", "api.example.com"], "not an http or https URL"),
        (["--upstream", "http://127.0.0.1:1", "--listen", "8787"], "HOST:PORT"),
        (["--upstream", "http://127.0.0.1:1", "--ca-file", "missing.pem"], "missing.pem"),
    ],
)
def test_a_bad_setting_stops_the_server_with_advice(arguments, advice):
    done = nowline("serve", *arguments)

    assert done.returncode == 2
    assert advice in done.stderr


def test_a_calendar_that_is_about_to_end_is_warned_of_once(serve):
    lasting = serve("--now", "2027-12-10T09:00:00+08:00", "--region", "US")
    ending = serve("--now", "2027-12-10T09:00:00+08:00", "--region", "CN")

    eventually(lambda: ending.events("calendar_ends"))

    (warning,) = ending.events("calendar_ends")
    assert "2028-01-01" in warning["message"]
    assert not lasting.events("calendar_ends")
