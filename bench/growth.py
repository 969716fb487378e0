"""Each operation on a large input, and on one ten times larger. Linear growth is 10."""

import json
import subprocess
import tempfile
import time
from collections.abc import Callable
from typing import Any

from support.chat import messages
from support.processes import NOWLINE, print_table

Fields = dict[str, Any]
THEN = "2026-03-20T10:00:00Z"


def text(count: int) -> str:
    return "\n".join(messages("en", count) + messages("zh", count))


def history(count: int) -> list[Fields]:
    return [
        {"role": ("user", "assistant")[number % 2], "content": one}
        for number, one in enumerate(messages("en", 2 * count + 1))
    ]


def documents(count: int) -> list[Fields]:
    return [
        {"id": str(number), "text": one, "created_at": 1_600_000_000 + 1000 * number}
        for number, one in enumerate(messages("en", count))
    ]


def ingest(count: int) -> Fields:
    return {"op": "ingest", "collection": "shop", "documents": documents(count)}


def on_text(op: str, field: str = "text", **fields: object) -> Callable[[int], list[Fields]]:
    return lambda count: [{"op": op, field: text(count), **fields}]


def on_collection(op: str, **fields: object) -> Callable[[int], list[Fields]]:
    return lambda count: [ingest(count), {"op": op, "collection": "shop", **fields}]


def on_records(op: str) -> Callable[[int], list[Fields]]:
    return lambda count: (
        [{"op": "prepare", "body": {"messages": history(0)}}] * count + [{"op": op}]
    )


def on_variables(op: str) -> Callable[[int], list[Fields]]:
    def requests(count: int) -> list[Fields]:
        return [
            {
                "op": "remember",
                "conversation": "a",
                "values": {f"key{number}": "It ends next Friday."},
                "lifetimes": {f"key{number}": "lasting"},
            }
            for number in range(count)
        ] + [{"op": op, "conversation": "a"}]

    return requests


# The last request is timed, after those that set the store up. The rest take no input that can grow.
CASES: dict[str, Callable[[int], list[Fields]]] = {
    **{op: on_text(op) for op in ("resolve", "scan", "anchor", "lint", "intent", "route")},
    "check, the answer": on_text("check", question="What is due this week?"),
    "check, both texts": lambda n: [{"op": "check", "text": text(n), "question": text(n)}],
    "convert": on_text("convert", to="UTC"),
    "between, days apart": lambda n: [
        {"op": "between", "from": "2000-01-03", "to": f"in {n} days", "locale": "en-US"}
    ],
    "stamp, fields": lambda n: [{"op": "stamp", "arguments": dict.fromkeys(range(10 * n), 1)}],
    "prepare, turns": lambda n: [{"op": "prepare", "body": {"messages": history(n)}}],
    "prepare, one turn": lambda n: [
        {"op": "prepare", "body": {"messages": [{"role": "user", "content": text(n)}]}}
    ],
    "prepare, system prompt": lambda n: [
        {
            "op": "prepare",
            "body": {"messages": history(0), "system": text(n)},
            "protocol": "anthropic",
        }
    ],
    "history": lambda n: [
        {"op": "history", "messages": [one | {"at": THEN} for one in history(n)], "window": 2 * n}
    ],
    "read": lambda n: [{"op": "read", "messages": [one | {"at": THEN} for one in history(n)]}],
    "inspect": lambda n: [
        {"op": "inspect", "input": {"messages": history(n)}, "next": {"messages": history(n + 1)}}
    ],
    "template": lambda n: [
        {"op": "template", "name": "data_review", "preset": "saas", "values": {"question": text(n)}}
    ],
    "call_tool": lambda n: [
        {"op": "call_tool", "name": "check_dates", "arguments": {"draft": text(n)}}
    ],
    "ingest, documents": lambda n: [ingest(n)],
    "ingest, the same again": lambda n: [ingest(n), ingest(n)],
    "ingest, one document": lambda n: [
        ingest(0) | {"documents": [{"id": "a", "text": text(n), "created_at": THEN}]}
    ],
    "search": on_collection("search", text="refund for an order"),
    "documents": on_collection("documents"),
    "delete": lambda n: [
        ingest(n),
        {"op": "delete", "collection": "shop", "ids": list(map(str, range(n)))},
    ],
    "rerank": lambda n: [
        {"op": "rerank", "candidates": [one | {"similarity": 0.5} for one in documents(n)]}
    ],
    "filter": lambda n: [{"op": "filter", "text": text(n // 100)}],
    **{op: on_variables(op) for op in ("recall", "forget")},
    **{op: on_records(op) for op in ("audit", "traffic")},
}


def seconds_for(requests: list[Fields]) -> float:
    with (
        tempfile.TemporaryDirectory() as data,
        subprocess.Popen(
            [NOWLINE, "batch", f"--data-dir={data}", "--tz=Asia/Shanghai"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        ) as program,
    ):
        assert program.stdin
        assert program.stdout
        for request in [{"op": "scan", "text": text(1)}, *requests]:
            line = json.dumps(request, ensure_ascii=False).encode() + b"\n"
            began = time.perf_counter()
            program.stdin.write(line)
            program.stdin.flush()
            reply = program.stdout.readline()
            seconds = time.perf_counter() - began
            if reply.startswith(b'{"error"'):
                raise SystemExit(reply.decode()[:500])
        return seconds


if __name__ == "__main__":
    rows = []
    for name, case in CASES.items():
        small, large = (min(map(seconds_for, [case(size)] * 3)) for size in (1000, 10_000))
        rows.append((name, f"{small * 1000:.1f}", f"{large / small:.1f}"))
    print_table(["Operation", "ms", "Ten times larger takes"], rows)
