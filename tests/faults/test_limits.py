"""Input past each limit of docs/settings.md is refused, in little memory and processor time."""

import json
import resource
import socket
import subprocess

import pytest

from gateway import asking
from program import PROGRAM, SANITIZED

MB = 1 << 20
DOCUMENT = {"id": "a", "text": "Refunds", "created_at": "2026-01-05"}


def cap(process):
    # A sanitizer reserves terabytes for its own bookkeeping.
    if not SANITIZED:
        resource.prlimit(process, resource.RLIMIT_DATA, (1024 * MB,) * 2)
        resource.prlimit(process, resource.RLIMIT_CPU, (20, 20))


def capped(command):
    """Runs a shell command, in which "$0" is the program."""
    done = subprocess.run(
        ["bash", "-c", command, PROGRAM], capture_output=True, text=True, preexec_fn=lambda: cap(0)
    )
    return done.returncode, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ('yes today | "$0" scan', "limit of 64 MB"),
        ('"$0" lint /dev/zero', "limit of 64 MB"),
        ('"$0" inspect /dev/zero', "limit of 64 MB"),
        ('"$0" route-train /dev/zero', "limit of 64 MB"),
        ('truncate -s 3G big.csv && "$0" ingest shop big.csv', "limit of 2048 MB"),
        ('"$0" now --config /dev/zero', "limit of 64 MB"),
        ('"$0" now --calendar /dev/zero', "limit of 64 MB"),
        ('"$0" route hello --router-file /dev/zero', "limit of 64 MB"),
        (
            """(echo '[terms]'; seq -f '"t%g" = "today"' 1001) >t && "$0" now --config t""",
            "1000 terms",
        ),
    ],
)
def test_a_file_or_stream_past_its_limit(command, advice, tmp_path):
    status, output = capped(f"cd {tmp_path} && {command}")

    assert (status, advice in output) == (2, True), output


@pytest.mark.parametrize(
    ("program", "after"),
    [("batch", '{"op": "now"}'), ("mcp", '{"jsonrpc": "2.0", "id": 1, "method": "ping"}')],
)
def test_a_line_of_gigabytes_is_refused_and_the_next_is_answered(program, after):
    _, output = capped(f"""(head -c 2G /dev/zero; echo; echo '{after}') | "$0" {program}""")
    refused, answered = map(json.loads, output.splitlines())

    assert "limit" in refused["error"]["message"]
    assert "error" not in answered


PAST_A_LIMIT = {
    "200 levels": ("stamp", {"arguments": json.loads('{"a": ' * 300 + "1" + "}" * 300)}),
    "100 values": ("remember", {"conversation": "a", "values": dict.fromkeys(range(100_000), 1)}),
    "16 KB": ("remember", {"conversation": "a", "values": {"last_intent": "x" * 20 * MB}}),
    "metadata": ("ingest", {"documents": [DOCUMENT | {"metadata": {"a": "x" * 20 * MB}}]}),
    "8192": ("ingest", {"documents": [DOCUMENT | {"vector": [1] * MB}]}),
    "64 KB": ("search", {"text": "today " * MB}),
    "1000": ("search", {"text": "refunds", "k": 10**9}),
    "10,000 candidates": ("rerank", {"candidates": [DOCUMENT] * 100_000}),
}


@pytest.mark.parametrize("advice", PAST_A_LIMIT)
def test_an_operation_past_its_limit(advice, tmp_path):
    op, fields = PAST_A_LIMIT[advice]
    collection = {"collection": "shop"} if op in ("ingest", "search") else {}
    requests = [
        {"op": "ingest", "collection": "shop", "documents": [DOCUMENT]},
        {"op": op, **collection, **fields},
    ]
    (tmp_path / "lines").write_text("\n".join(map(json.dumps, requests)))
    _, output = capped(f'"$0" batch <{tmp_path}/lines')

    assert advice in json.loads(output.splitlines()[1])["error"]["message"]


@pytest.mark.parametrize(
    ("head", "piece", "status"),
    [
        (b"X-Long: ", b"x" * MB, b"400"),
        (b"Transfer-Encoding: chunked\r\n\r\n", b"100000\r\n" + b" " * MB + b"\r\n", b"413"),
    ],
    ids=["head", "chunked body"],
)
def test_an_endless_request_is_cut_off(head, piece, status, gateway):
    cap(gateway.process.pid)
    with socket.create_connection(("127.0.0.1", gateway.port), 30) as client:
        client.sendall(b"POST /v1/chat/completions HTTP/1.1\r\n" + head)
        for _ in range(70):
            client.sendall(piece)

        assert client.recv(12) == b"HTTP/1.1 " + status
    assert gateway.chat(asking()).status == 200


@pytest.mark.parametrize("route", ["/v1/chat/completions", "/nowline/v1/history", "/mcp"])
def test_a_body_of_countless_tiny_values_is_refused(route, gateway):
    cap(gateway.process.pid)
    response = gateway.send(route, b'{"messages": [' + b"{}," * (20 * MB) + b"{}]}")

    assert "million values" in response.json()["error"]["message"]
    assert gateway.chat(asking()).status == 200
