"""The gateway beside nginx, Portkey and LiteLLM, with the ledger, the audit log and the check on."""

import argparse
import asyncio
import json
import os
import resource
import secrets
import sqlite3
import statistics
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from support.chat import PLAIN, messages
from support.processes import (
    PEERS,
    ROOT,
    Server,
    free_port,
    gateway,
    output_of,
    peak_megabytes,
    post,
    print_table,
    processor_seconds,
    serving,
)

PATH = "/v1/chat/completions"
LITELLM_KEY = f"sk-{secrets.token_hex(32)}"
SYSTEM = "You are the support assistant of an online shop."
QUESTION = "What is planned for next week on order SERIAL__?"
ANSWER = (
    "The review is booked for next Friday, and the team has been told. "
    + " ".join(messages("en", 3))
)[:410] + ". Ticket T{}."
MESSAGE = {"role": "assistant", "content": ANSWER.format("$http_x_turn")}
REPLY = {
    "id": "chat",
    "object": "chat.completion",
    "choices": [{"index": 0, "message": MESSAGE, "finish_reason": "stop"}],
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
    history = [{"role": "system", "content": SYSTEM}]
    for question in messages("en", exchanges, seed=exchanges):
        history.append({"role": "user", "content": question})
        post(through.url + PATH, {"model": "gpt", "messages": history})
        history.append({"role": "assistant", "content": ANSWER.format("")})
    history.append({"role": "user", "content": QUESTION})
    file = folder / f"request-{exchanges}.json"
    file.write_text(json.dumps({"model": "gpt", "messages": history}))
    return file


def continuing(folder: Path) -> Path:
    """A conversation's requests from its first to its twentieth, which are 8 KB on average.

    No message is in two conversations, so a cache saves only what it would in real use.
    """
    history = [{"role": "system", "content": SYSTEM}]
    lines = []
    for number, question in enumerate(messages("en", 20, seed=20)):
        history.append({"role": "user", "content": f"{question} Account ASERIAL__."})
        lines.append(json.dumps({"model": "gpt", "messages": history}))
        history.append({"role": "assistant", "content": ANSWER.format(f"SERIAL__x{number}")})
    file = folder / "continuing.jsonl"
    file.write_text("\n".join(lines))
    return file


def opening(folder: Path) -> Path:
    """A first request, with a system prompt of 8 KB."""
    system = " ".join([SYSTEM, *PLAIN["en"] * 10])
    history = [{"role": "system", "content": system}, {"role": "user", "content": QUESTION}]
    file = folder / "opening.json"
    file.write_text(json.dumps({"model": "gpt", "messages": history}))
    return file


@dataclass
class Target:
    server: Server
    request: Path
    headers: list[str] = field(default_factory=list)

    def load(self, connections: int, seconds: int) -> dict[str, float]:
        flags = [f"--header={one}" for one in ["content-type: application/json", *self.headers]]
        flags += [
            "-t1",
            "--timeout=30",
            f"-c{connections}",
            f"-d{seconds}",
            f"-s{PEERS / 'conversations.lua'}",
        ]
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


@contextmanager
def portkey() -> Iterator[Server]:
    port = free_port()
    start = PEERS / "node_modules/@portkey-ai/gateway/build/start-server.js"
    command = [
        "node",
        "-r",
        str(PEERS / "loopback.cjs"),
        str(start),
        f"--port={port}",
        "--headless",
    ]
    with serving(command, port) as server:
        yield server


@contextmanager
def litellm(folder: Path, upstream: Server) -> Iterator[Server]:
    port = free_port()
    model = {"model": "openai/gpt", "api_base": f"{upstream.url}/v1", "api_key": "none"}
    config = folder / "litellm.yaml"
    config.write_text(json.dumps({"model_list": [{"model_name": "gpt", "litellm_params": model}]}))
    # Without the first two it fetches its price list and its headers at the start.
    os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
    os.environ["LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS"] = "True"
    os.environ["LITELLM_MASTER_KEY"] = LITELLM_KEY
    flags = [f"--config={config}", "--host=127.0.0.1", f"--port={port}"]
    with serving([ROOT / "build/clients/litellm/bin/litellm", *flags], port) as server:
        yield server


def compare(title: str, targets: dict[str, Target], direct: Target, seconds: int) -> None:
    rates = medians(targets, 32, "rate", seconds)
    latencies = medians(targets | {"direct": direct}, 1, "median_ms", 2)
    added = {name: latencies[name] - latencies["direct"] for name in targets}
    ours = targets["nowline"]
    before = processor_seconds(ours.server)
    requests = ours.load(32, seconds)["rate"] * seconds
    each = (processor_seconds(ours.server) - before) / requests
    print_table(
        [f"{title}, {each * 1000:.2f} processor ms", "Requests/s", "Ratio", "Added ms", "Ratio"],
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


def compare_peers(folder: Path, upstream: Server, seconds: int) -> None:
    with ExitStack() as stack:
        ours = stack.enter_context(gateway(upstream.url, folder / "peers"))
        pool = f"upstream model {{ server 127.0.0.1:{upstream.port}; keepalive 64; keepalive_requests 100000000; }}"
        proxy = "proxy_pass http://model; proxy_http_version 1.1; proxy_set_header Connection '';"
        bare = stack.enter_context(nginx(folder, proxy, pool))
        for title, request in (
            ("Continuing", continuing(folder)),
            ("New", opening(folder)),
            ("One history", conversation(folder, ours, 10)),
        ):
            targets = {"nowline": Target(ours, request), "nginx": Target(bare, request)}
            with ExitStack() as others:
                if title == "Continuing":
                    headers = [
                        "x-portkey-provider: openai",
                        f"x-portkey-custom-host: {upstream.url}/v1",
                    ]
                    targets["Portkey"] = Target(others.enter_context(portkey()), request, headers)
                    targets["LiteLLM"] = Target(
                        others.enter_context(litellm(folder, upstream)),
                        request,
                        [f"authorization: Bearer {LITELLM_KEY}"],
                    )
                compare(title, targets, Target(upstream, request), seconds)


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
    request = (folder / "request-10.json").read_bytes()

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

    async def client(port: int, number: int) -> bool:
        # No two begin alike, so the cache fills.
        body = b'{"seed": %d, "stream": true, ' % number + request[1:]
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
                asyncio.gather(*(client(ours.port, n) for n in range(count))), 120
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
