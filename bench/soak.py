"""The server under strain. NOWLINE_PROGRAM names the program, if it is not build/nowline.

mixed   Mixed load, with faults on both sides, while memory and open files are watched
large   One message of 20 MB, in 1 GB of address space
greedy  The other clients' p99 beside a greedy one
store   A long conversation, with PostgreSQL far away
"""

import argparse
import asyncio
import contextlib
import json
import random
import tempfile
from collections import Counter
from collections.abc import AsyncIterator
from pathlib import Path

from support import far_store, greedy, greedy_kinds, large_message
from support.chat import messages
from support.processes import free_port, gateway, print_table

TEXTS = messages("en", 500) + messages("zh", 500)
ANSWER = "It is on Friday, August 8, 2026."
DELTA = b"data: %s\n\n" % json.dumps({"choices": [{"delta": {"content": ANSWER}}]}).encode()
REPLY = json.dumps({"choices": [{"message": {"role": "assistant", "content": ANSWER}}]}).encode()
STREAM = b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ntransfer-encoding: chunked\r\n\r\n"
STREAM += b"%x\r\n%s\r\n" % (len(DELTA), DELTA)
# What the upstream sends, by the request's model.
REPLIES = {
    "plain": b"HTTP/1.1 200 OK\r\ncontent-length: %d\r\n\r\n%s" % (len(REPLY), REPLY),
    "streamed": STREAM + b"e\r\ndata: [DONE]\n\n\r\n0\r\n\r\n",
    "hanging": STREAM,
    "cut": STREAM[:-9],
    "garbage": b"\x00\xff is no HTTP at all\r\n\r\n",
}
# The weight of each kind of request, and the status that it must get.
KINDS = {
    "plain": (30, b"200"),
    "streamed": (30, b"200"),
    "operation": (25, b"200"),
    "cut": (3, b"200"),
    "garbage": (3, b"502"),
    "hanging": (0.1, b"200"),
    "stalling client": (0.1, b""),
    "vanishing client": (3, b""),
}


async def model(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with contextlib.closing(writer), contextlib.suppress(OSError, asyncio.IncompleteReadError):
        kind = ""
        while kind != "cut":
            head = await reader.readuntil(b"\r\n\r\n")
            size = int(head.lower().split(b"content-length:")[1].split()[0])
            kind = json.loads(await reader.readexactly(size))["model"]
            writer.write(REPLIES[kind])


def any_operation(draw: random.Random) -> tuple[str, dict[str, object]]:
    text, name = draw.choice(TEXTS), f"name{draw.randrange(200)}"
    document = {"id": name, "text": text, "created_at": "2026-01-05"}
    operations: dict[str, dict[str, object]] = {
        "scan": {"text": text},
        "lint": {"text": text},
        "remember": {"conversation": name, "values": {"last_data_range": "past 7 days"}},
        "recall": {"conversation": name},
        "ingest": {"collection": "shop", "documents": [document]},
        "search": {"collection": "shop", "text": text},
        "audit": {"limit": 5},
    }
    return draw.choice(list(operations.items()))


def request(path: str, body: object, *headers: str) -> bytes:
    data = json.dumps(body).encode()
    head = [f"POST {path} HTTP/1.1", "host: localhost", f"content-length: {len(data)}", *headers]
    return "\r\n".join([*head, "connection: close", "", ""]).encode() + data


@contextlib.asynccontextmanager
async def sending(port: int, data: bytes) -> AsyncIterator[asyncio.StreamReader]:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    with contextlib.closing(writer):
        writer.write(data)
        yield reader


async def client(port: int, draw: random.Random, counts: Counter[str]) -> None:
    history: list[dict[str, str]] = []
    while True:
        (kind,) = draw.choices(list(KINDS), [weight for weight, _ in KINDS.values()])
        history = [] if len(history) > 30 else history
        turn = [*history, {"role": "user", "content": draw.choice(TEXTS)}]
        if kind == "operation":
            name, fields = any_operation(draw)
            data = request(f"/nowline/v1/{name}", fields)
        else:
            data = request(
                "/v1/chat/completions",
                {"model": kind if kind in REPLIES else "hanging", "messages": turn},
                f"x-nowline-check: {draw.choice(['flag', 'annotate', 'retry'])}",
                draw.choice(["x-nowline-collection: shop", "x-nowline-locale: zh-CN"]),
            )
        async with sending(port, data[:-1] if kind == "stalling client" else data) as reader:
            reply = b"" if kind == "vanishing client" else await reader.read()
        counts["requests"] += 1
        counts["unexpected"] += reply[9:12] != KINDS[kind][1]
        if kind in ("plain", "streamed"):
            history = [*turn, {"role": "assistant", "content": ANSWER}]


async def soak(data: Path, seconds: int) -> None:
    port = free_port()
    counts: Counter[str] = Counter()
    rows = []
    async with await asyncio.start_server(model, "127.0.0.1", port):
        with gateway(
            f"http://127.0.0.1:{port}", data, "--idle-seconds=1", "--upstream-seconds=1"
        ) as ours:
            first = {"id": "first", "text": "Refunds", "created_at": "2026-01-05"}
            ingest = request("/nowline/v1/ingest", {"collection": "shop", "documents": [first]})
            async with sending(ours.port, ingest) as reader:
                await reader.read()

            clients = asyncio.gather(
                *(client(ours.port, random.Random(n), counts) for n in range(32))
            )
            process = Path(f"/proc/{ours.process.pid}")
            for tenth in range(1, 11):
                if (await asyncio.wait([clients], timeout=seconds / 10))[0]:
                    clients.result()
                kilobytes = int((process / "status").read_text().split("VmRSS:")[1].split()[0])
                files = len(list((process / "fd").iterdir()))
                rows.append((tenth * seconds // 10, *counts.values(), kilobytes // 1024, files))
            clients.cancel()
            await asyncio.gather(clients, return_exceptions=True)
    print_table(["Seconds", "Requests", "Unexpected statuses", "MB", "Open files"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "part", nargs="?", default="mixed", choices=["mixed", "large", "greedy", "store", "all"]
    )
    parser.add_argument(
        "--seconds", type=int, help="of mixed load (600), and of each p99 in greedy (10)"
    )
    parser.add_argument(
        "--kind", action="append", choices=greedy_kinds.KINDS, help="only this greedy client"
    )
    parser.add_argument(
        "--delay", action="append", type=int, metavar="MS", help="only this round trip to the store"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if arguments.part in ("mixed", "all"):
            asyncio.run(soak(folder, arguments.seconds or 600))
        if arguments.part in ("large", "all"):
            large_message.measure(folder / "large")
        if arguments.part in ("greedy", "all"):
            greedy.measure(
                folder / "greedy", arguments.kind or greedy_kinds.KINDS, arguments.seconds or 10
            )
        if arguments.part in ("store", "all"):
            far_store.measure(folder / "store", arguments.delay or far_store.DELAYS_MS)
