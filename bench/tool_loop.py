"""An agent's run of 200 calls that grows to 1 MB: how long a token and a held call wait."""

import json
import socket
import statistics
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from gateway import PATH, nginx
from support.chat import messages
from support.processes import ROOT, gateway, output_of, print_table, processor_seconds

RESULTS = 200
LAST = 20
RUNS = 3


def call_number(number: int, arguments: object) -> dict[str, Any]:
    function = {"name": "look_up", "arguments": json.dumps(arguments)}
    return {"index": 0, "id": f"call_{number}", "type": "function", "function": function}


class Model:
    """Streams a word, and a moment later its call."""

    def __init__(self) -> None:
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = int(self.listener.getsockname()[1])
        self.call = call_number(0, {})
        self.ended_at = 0.0
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self) -> None:
        while True:
            threading.Thread(
                target=self.serve, args=self.listener.accept()[:1], daemon=True
            ).start()

    def serve(self, client: socket.socket) -> None:
        def chunk(delta: object, finish: str | None = None, more: str = "") -> bytes:
            choice = {"index": 0, "delta": delta, "finish_reason": finish}
            event = f"data: {json.dumps({'choices': [choice]})}\n\n{more}"
            return f"{len(event):x}\r\n{event}\r\n".encode()

        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with client, client.makefile("rb") as reader, suppress(ConnectionError):
            while head := b"".join(iter(lambda: reader.readline().strip(b"\r\n").lower(), b"")):
                digits = head.split(b"content-length: ")[1]
                reader.read(int(digits[: len(digits) - len(digits.lstrip(b"0123456789"))]))
                start = b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ntransfer-encoding: chunked\r\n\r\n"
                client.sendall(start + chunk({"content": "Looking."}))
                rest = chunk({"tool_calls": [self.call]}) + chunk(
                    {}, "tool_calls", "data: [DONE]\n\n"
                )
                time.sleep(0.002)
                self.ended_at = time.perf_counter()
                client.sendall(rest + b"0\r\n\r\n")


@contextmanager
def connection(port: int) -> Iterator[socket.socket]:
    with socket.create_connection(("127.0.0.1", port)) as opened:
        opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        yield opened


def ask(client: socket.socket, model: Model, body: bytes, check: str) -> tuple[float, float]:
    """Gives the seconds to the first token, and from the model's call to the client's sight of it."""
    head = f"POST {PATH} HTTP/1.1\r\nhost: x\r\nx-nowline-check: {check}\r\ncontent-length: {len(body)}\r\n\r\n"
    request = head.encode() + body
    began = time.perf_counter()
    client.sendall(request)
    reply, times = b"", []
    for awaited in (b"Looking.", b"look_up", b"\r\n0\r\n\r\n"):
        while awaited not in reply:
            if not (more := client.recv(65536)):
                raise SystemExit(f"The reply was {reply!r}")
            reply += more
        times.append(time.perf_counter())
    return times[0] - began, times[1] - model.ended_at


def requests_of_run(run: int) -> Iterator[tuple[bytes, dict[str, Any]]]:
    """Each request of a run, with the call that answers it. Every call has a date to check."""
    question = f"Find out what went wrong in case {run}, and book a review for March 27, 2099."
    history: list[dict[str, Any]] = [
        {"role": "system", "content": " ".join(messages("en", 25))},
        {"role": "user", "content": question},
    ]
    for number in range(RESULTS + 1):
        call = call_number(number, {"page": number, "start": "2099-03-27"})
        yield json.dumps({"model": "gpt", "stream": True, "messages": history}).encode(), call
        result = "\n".join(messages("en", 16, number))[:4800]
        history += [
            {"role": "assistant", "content": "Looking.", "tool_calls": [call]},
            {"role": "tool", "tool_call_id": call["id"], "content": result},
        ]


def added_in_runs(ports: dict[str, int], model: Model) -> dict[str, list[list[float]]]:
    """For each call of a run, the milliseconds that each proxy adds to its two delays."""
    times: dict[str, list[list[tuple[float, float]]]] = {name: [] for name in (*ports, "direct")}
    for run in range(RUNS):
        requests = list(requests_of_run(run))
        for name, port in (ports | {"direct": model.port}).items():
            with connection(port) as client:
                times[name].append([])
                for body, model.call in requests:
                    times[name][-1].append(ask(client, model, body, "block"))

    def median(name: str, calls: slice, delay: int) -> float:
        return 1000 * statistics.median(one[delay] for run in times[name] for one in run[calls])

    return {
        name: [
            [median(name, calls, delay) - median("direct", calls, delay) for delay in (0, 1)]
            for calls in (slice(1, LAST), slice(-LAST, None))
        ]
        for name in ports
    }


def main(folder: Path, stack: ExitStack) -> None:
    model = Model()
    pool = f"upstream model {{ server 127.0.0.1:{model.port}; keepalive 8; }}"
    proxy = "proxy_pass http://model; proxy_http_version 1.1; proxy_set_header Connection ''; proxy_buffering off; client_body_buffer_size 2m;"
    servers = {"nginx": stack.enter_context(nginx(folder, proxy, pool))}
    for name, flags in {
        "nowline": ["--tz=UTC"],
        "nowline, with no zone": [],
        "nowline, with no cache": ["--tz=UTC", "--cache-mb=0"],
    }.items():
        upstream = f"http://127.0.0.1:{model.port}"
        servers[name] = stack.enter_context(gateway(upstream, folder / name, *flags))

    added = added_in_runs({name: one.port for name, one in servers.items()}, model)
    rows = []
    for name, (first, last) in added.items():
        each = 1000 * processor_seconds(servers[name]) / RUNS / (RESULTS + 1)
        figures = (*first, *last, sum(last) / sum(added["nginx"][1]), each)
        rows.append((name, *(f"{one:.2f}" for one in figures)))
    header = [
        "First calls: ms added to the first token",
        "To the call",
        "Last calls",
        "To the call",
    ]
    print_table(["Proxy", *header, "Both, times nginx", "Processor ms, on average"], rows)

    *_, (body, _) = requests_of_run(0)
    floor = 1000 * float(output_of([ROOT / "build/bench/bench_floor"], body.decode()))
    print(
        f"The last request has {len(body) / 1e6:.2f} MB. To parse and hash it takes {floor:.2f} ms."
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, ExitStack() as servers:
        main(Path(name), servers)
