"""An agent's large streamed requests: what earlier turns cost, and how long a token or a call waits."""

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
from support.processes import ROOT, Server, gateway, output_of, print_table

RESULTS = 200
ROUNDS = 100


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


def ask(
    client: socket.socket, model: Model, body: bytes, check: str = "flag"
) -> tuple[float, float]:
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


def conversation(ours: Server, model: Model) -> tuple[bytes, bytes]:
    """Plays a tool loop, so that the ledger knows it. Gives its last request, and its second."""
    history: list[dict[str, Any]] = [
        {"role": "system", "content": " ".join(messages("en", 25))},
        {
            "role": "user",
            "content": "Find out what went wrong, and book a review for March 27, 2099.",
        },
    ]
    bodies = []
    with connection(ours.port) as client:
        for number in range(RESULTS + 1):
            model.call = call_number(number, {"page": number})
            bodies.append(
                json.dumps({"model": "gpt", "stream": True, "messages": history}).encode()
            )
            ask(client, model, bodies[-1])
            history += [
                {"role": "assistant", "content": "Looking.", "tool_calls": [model.call]},
                {
                    "role": "tool",
                    "tool_call_id": f"call_{number}",
                    "content": "\n".join(messages("en", 16, number))[:4800],
                },
            ]
    return bodies[-1], bodies[1]


def processor_seconds(server: Server) -> float:
    own = Path(f"/proc/{server.process.pid}/task")
    children = (own / str(server.process.pid) / "children").read_text().split()
    tasks = [
        task
        for one in (own, *(Path(f"/proc/{n}/task") for n in children))
        for task in one.iterdir()
    ]
    return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e9


def medians(port: int, model: Model, body: bytes, check: str = "flag") -> list[float]:
    with connection(port) as client:
        times = [ask(client, model, body, check) for _ in range(ROUNDS)]
    return [1000 * statistics.median(one) for one in zip(*times, strict=True)]


def cost(server: Server, model: Model, body: bytes) -> float:
    before = processor_seconds(server)
    medians(server.port, model, body)
    return 1000 * (processor_seconds(server) - before) / ROUNDS


def main(folder: Path, stack: ExitStack) -> None:
    model = Model()
    ours = stack.enter_context(
        gateway(f"http://127.0.0.1:{model.port}", folder / "data", "--tz=UTC")
    )
    pool = f"upstream model {{ server 127.0.0.1:{model.port}; keepalive 8; }}"
    proxy = "proxy_pass http://model; proxy_http_version 1.1; proxy_set_header Connection ''; proxy_buffering off; client_body_buffer_size 2m;"
    bare = stack.enter_context(nginx(folder, proxy, pool))
    long, short = conversation(ours, model)

    floor = 1000 * float(output_of([ROOT / "build/bench/bench_floor"], long.decode()))
    costs = {
        name: cost(one, model, long) - cost(one, model, short)
        for name, one in (("nowline", ours), ("nginx, which only moves them", bare))
    }
    print_table(
        [f"Earlier turns, {len(long) / 1e6:.2f} MB", "Processor ms", "Times the floor"],
        [
            (n, f"{ms:.2f}", f"{ms / floor:.1f}")
            for n, ms in (costs | {"simdjson and SHA-256": floor}).items()
        ],
    )

    model.call = call_number(RESULTS, {"start": "2099-03-27"})
    rows = []
    for size, body in ((f"{len(short) // 1000} KB", short), ("1 MB", long)):
        direct = medians(model.port, model, body)
        for name, port, check in (
            ("nginx", bare.port, "flag"),
            ("nowline", ours.port, "flag"),
            ("nowline, holding calls", ours.port, "block"),
        ):
            times = medians(port, model, body, check)
            rows.append(
                (f"{name}, {size}", *(f"{a - b:.2f}" for a, b in zip(times, direct, strict=True)))
            )
    print_table(["Added ms", "To the first token", "To a call with a date"], rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, ExitStack() as servers:
        main(Path(name), servers)
