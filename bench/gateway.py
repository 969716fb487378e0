"""The gateway beside nginx and Portkey, with the ledger, the audit log and the check on."""

import argparse
import asyncio
import json
import resource
import sqlite3
import statistics
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from support.chat import messages
from support.processes import (
    PEERS,
    Server,
    free_port,
    gateway,
    output_of,
    peak_megabytes,
    post,
    print_table,
    serving,
)

PATH = "/v1/chat/completions"
ANSWER = (
    "The review is booked for next Friday, and the team has been told. "
    + " ".join(messages("en", 3))
)[:430]
REPLY = {
    "id": "chat",
    "object": "chat.completion",
    "choices": [
        {"index": 0, "message": {"role": "assistant", "content": ANSWER}, "finish_reason": "stop"}
    ],
    "usage": {"prompt_tokens": 2000, "completion_tokens": 80, "total_tokens": 2080},
}


@contextmanager
def nginx(folder: Path, location: str, upstream: str = "") -> Iterator[Server]:
    port = free_port()
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    config = folder / f"nginx-{port}.conf"
    config.write_text(f"""
        daemon off; worker_processes 1; pid {config}.pid; error_log stderr; events {{}}
        http {{
          access_log off; keepalive_requests 100000000; {upstream}
          client_max_body_size 8m; client_body_buffer_size 64k;
          {" ".join(f"{kind}_temp_path {folder};" for kind in kinds)}
          server {{ listen 127.0.0.1:{port}; location / {{ {location} }} }}
        }}""")
    with serving(["/usr/sbin/nginx", "-e", "stderr", "-c", config], port) as server:
        yield server


def conversation(folder: Path, through: Server, exchanges: int) -> Path:
    """Holds a conversation, so that the ledger knows it, and saves the request that comes next."""
    history = [{"role": "system", "content": "You are the support assistant of an online shop."}]
    for question in messages("en", exchanges, seed=exchanges):
        history.append({"role": "user", "content": question})
        post(through.url + PATH, {"model": "gpt", "messages": history})
        history.append({"role": "assistant", "content": ANSWER})
    history.append({"role": "user", "content": "What is planned for next week on order SERIAL__?"})
    file = folder / f"request-{exchanges}.json"
    file.write_text(json.dumps({"model": "gpt", "messages": history}))
    return file


@dataclass
class Target:
    server: Server
    request: Path
    headers: list[str] = field(default_factory=list)

    def load(self, connections: int, seconds: int) -> dict[str, float]:
        flags = [f"--header={one}" for one in ["content-type: application/json", *self.headers]]
        flags += ["-t1", f"-c{connections}", f"-d{seconds}", f"-s{PEERS / 'requests.lua'}"]
        report = output_of(["wrk", *flags, self.server.url + PATH, "--", self.request])
        result: dict[str, float] = json.loads(report.splitlines()[-1])
        if result["errors"]:
            raise SystemExit(f"Requests failed:\n{report}")
        return result


def medians(
    targets: dict[str, Target], connections: int, key: str, seconds: int
) -> dict[str, float]:
    """Takes the targets in turn, three times, so that a busy moment favours none."""
    rounds = [{n: t.load(connections, seconds)[key] for n, t in targets.items()} for _ in range(3)]
    return {name: statistics.median(one[name] for one in rounds) for name in targets}


def compare_peers(folder: Path, upstream: Server, seconds: int) -> None:
    with ExitStack() as stack:
        ours = stack.enter_context(gateway(upstream.url, folder / "peers"))
        request = conversation(folder, ours, 10)
        pool = f"upstream model {{ server 127.0.0.1:{upstream.port}; keepalive 64; keepalive_requests 100000000; }}"
        proxy = "proxy_pass http://model; proxy_http_version 1.1; proxy_set_header Connection '';"
        port = free_port()
        start = PEERS / "node_modules/@portkey-ai/gateway/build/start-server.js"
        portkey = [
            "node",
            "-r",
            str(PEERS / "loopback.cjs"),
            str(start),
            f"--port={port}",
            "--headless",
        ]
        targets = {
            "nowline": Target(ours, request),
            "nginx": Target(stack.enter_context(nginx(folder, proxy, pool)), request),
            "Portkey": Target(
                stack.enter_context(serving(portkey, port)),
                request,
                ["x-portkey-provider: openai", f"x-portkey-custom-host: {upstream.url}/v1"],
            ),
        }
        rates = medians(targets, 32, "rate", seconds)
        latencies = medians(targets | {"direct": Target(upstream, request)}, 1, "median_ms", 2)

    added = {name: latencies[name] - latencies["direct"] for name in targets}
    print_table(
        [
            f"{request.stat().st_size / 1000:.1f} KB, 21 turns",
            "Requests/s",
            "nowline's ratio",
            "Added ms",
            "nowline's ratio",
        ],
        [
            (
                n,
                f"{rates[n]:,.0f}",
                f"{rates['nowline'] / rates[n]:.2f}",
                f"{added[n]:.2f}",
                f"{added['nowline'] / added[n]:.2f}",
            )
            for n in targets
        ],
    )


def fill_ledger(data: Path, turns: int) -> None:
    with closing(sqlite3.connect(data / "nowline.db")) as database, database:
        database.execute("PRAGMA cache_size = -500000")
        database.execute(
            """WITH RECURSIVE serial (n) AS
            (SELECT 1 UNION ALL SELECT n + 1 FROM serial WHERE n < ?)
            INSERT INTO nowline_ledger
            (key, parent, setup, note, note_is_part, follow_up, as_of, noted_at, zone, used_at)
            SELECT randomblob(56), 0, setup, note, 0, '', as_of, noted_at, zone, used_at
            FROM serial, (SELECT * FROM nowline_ledger LIMIT 1)""",
            [turns],
        )


def measure_growth(folder: Path, upstream: Server, seconds: int) -> None:
    with (
        gateway(upstream.url, folder / "empty") as empty,
        gateway(upstream.url, folder / "full") as full,
    ):
        ledgers = {
            "empty": Target(empty, conversation(folder, empty, 10)),
            "full": Target(full, conversation(folder, full, 10)),
        }
        fill_ledger(folder / "full", 1_000_000)
        rates = medians(ledgers, 32, "rate", seconds)
        sizes = {
            name: Target(empty, conversation(folder, empty, count))
            for name, count in (("short", 138), ("long", 1380))
        }
        latencies = medians(sizes, 1, "median_ms", 2)

    short, long = (f"{one.request.stat().st_size / 1000:.0f} KB" for one in sizes.values())
    print(f"A million turns in the ledger: {rates['empty'] / rates['full']:.2f} times the time")
    growth = latencies["long"] / latencies["short"]
    print(f"{long} against {short}: {growth:.1f} times the time ({latencies['long']:.1f} ms)")


async def hold_streams(folder: Path, count: int) -> None:
    """No stream ends until every one has had its first event."""
    all_open = asyncio.Barrier(2 * count)
    opening = asyncio.Semaphore(500)  # More would overflow the queues of the listening sockets.
    event = b'data: {"choices": [{"index": 0, "delta": {"content": "More words. "}}]}\n\n'
    body = (folder / "request-10.json").read_bytes()

    async def model(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        head = await reader.readuntil(b"\r\n\r\n")
        await reader.readexactly(int(head.lower().split(b"content-length:")[1].split()[0]))
        writer.write(b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\n\r\n" + event)
        await all_open.wait()
        for _ in range(20):
            await asyncio.sleep(0.1)
            writer.write(event)
        writer.write(b"data: [DONE]\n\n")
        writer.close()

    async def client(port: int) -> bool:
        head = f"POST {PATH} HTTP/1.1\r\nconnection: close\r\ncontent-length: {len(body)}\r\n\r\n"
        async with opening:
            reader, writer = await asyncio.open_connection("127.0.0.1", port)
            writer.write(head.encode() + body)
            await reader.readuntil(event)
        await all_open.wait()
        rest = await reader.read()
        writer.close()
        return rest.count(event) == 20 and b"[DONE]" in rest

    port = free_port()
    async with await asyncio.start_server(model, "127.0.0.1", port, backlog=count):
        with gateway(f"http://127.0.0.1:{port}", folder / "peers") as ours:
            whole = await asyncio.wait_for(
                asyncio.gather(*(client(ours.port) for _ in range(count))), 120
            )
            megabytes = peak_megabytes(ours.process.pid)
    print(f"{count} open streams: {megabytes:.0f} MB at most, {count - sum(whole)} dropped")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=5, help="the length of each run under load")
    seconds = parser.parse_args().seconds
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with nginx(
            folder, f"default_type application/json; return 200 '{json.dumps(REPLY)}';"
        ) as model:
            compare_peers(folder, model, seconds)
            measure_growth(folder, model, seconds)
        # Each stream takes two files, here and in the gateway.
        asyncio.run(
            hold_streams(
                folder, min(10_000, resource.getrlimit(resource.RLIMIT_NOFILE)[1] // 2 - 100)
            )
        )
