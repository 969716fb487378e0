"""A long conversation, with a delaying proxy between the gateway and a real PostgreSQL."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path
from uuid import uuid4

from support import upstream, wire
from support.processes import NOWLINE, ROOT, NotStarted, gateway, print_table

# Last on the path, since that folder has a gateway.py too.
sys.path.append(str(ROOT / "tests" / "support"))
from postgresql import Postgresql, running_postgresql
from store_proxy import StoreProxy

DELAYS_MS = [0, 20, 300]
TURNS = 100
TARGET_ROUND_TRIPS = 2
TIMEOUT = 20
# A store that has failed is tried again every five seconds.
RECOVERY_SECONDS = 12
COLUMNS = [
    "Request ms",
    "Status",
    "Round trips, each request",
    "Earlier notes sent",
    "Notes back with no delay",
    f"At most {TARGET_ROUND_TRIPS}, and all back",
]


def question() -> str:
    return f"What is due tomorrow on order {uuid4().hex}?"


def answered(questions: Iterable[str]) -> list[str]:
    return [turn for one in questions for turn in (one, upstream.ANSWER)]


class Asker:
    """Remembers each question as the model first saw it, to tell whether its note comes back."""

    def __init__(self, client: wire.Client, model: upstream.Upstream):
        self.client = client
        self.model = model
        self.noted: dict[str, object] = {}

    def ask(self, questions: list[str]) -> tuple[wire.Reply, int]:
        """Also counts the earlier notes that reached the model unchanged."""
        *earlier, newest = questions
        self.model.last = b""
        reply = self.client.send(wire.chat(*answered(earlier), newest))
        if newest.encode() not in self.model.last:
            return reply, 0
        sent = json.loads(self.model.last)["messages"]
        *turns, last = (one["content"] for one in sent if one["role"] == "user")
        if "<time_note>" in str(last):
            self.noted[newest] = last
        pairs = zip(earlier, turns, strict=True)
        return reply, sum(self.noted.get(one) == turn for one, turn in pairs)


def await_writes(reply: wire.Reply, database: Postgresql, proxy: StoreProxy) -> None:
    """A request's round trips include those that store it after the client has its reply."""
    record = wire.header(reply.head, "x-nowline-id").encode()
    audit = [str(NOWLINE), "audit", "--json", "--limit=3", f"--store={database.url}"]
    deadline = time.monotonic() + RECOVERY_SECONDS
    with suppress(subprocess.TimeoutExpired):
        while time.monotonic() < deadline:
            before = proxy.round_trips
            time.sleep(0.1 + 1.5 * proxy.delay)
            records = subprocess.run(audit, capture_output=True, timeout=5).stdout
            if record in records and proxy.round_trips == before:
                return


def notes_back(asker: Asker, questions: list[str], expected: int) -> int:
    deadline = time.monotonic() + RECOVERY_SECONDS
    while True:
        reply, notes = asker.ask([*questions, question()])
        if notes == expected or not reply.ok or time.monotonic() > deadline:
            return notes
        time.sleep(0.5)


def converse(
    asker: Asker, database: Postgresql, proxy: StoreProxy, known: bool, delay_ms: int
) -> list[str]:
    # Held for unknown turns too, since it warms the connections.
    held = [question() for _ in range(TURNS)]
    deadline = time.monotonic() + TIMEOUT
    for count in range(1, TURNS + 1):
        reply, _ = asker.ask(held[:count])
        if not reply.ok or time.monotonic() > deadline:
            return ["", reply.status, "", "", "", f"stopped at turn {count}, with no delay"]
    await_writes(reply, database, proxy)

    proxy.delay = delay_ms / 1000
    seconds, trips, notes = [], [], []
    # The median of three, since one may meet a new connection or some housekeeping.
    for _ in range(3):
        questions = [*(held if known else [question() for _ in held]), question()]
        before = proxy.round_trips
        reply, count = asker.ask(questions)
        if reply.ok:
            await_writes(reply, database, proxy)
        seconds.append(reply.seconds)
        trips.append(proxy.round_trips - before)
        notes.append(count)
        if not reply.ok:
            break

    proxy.mend()
    earlier = TURNS if known else 0
    # The turn that was made during the delay must have its note too, if it was answered.
    questions, expected = (questions, earlier + 1) if reply.ok else (questions[:-1], earlier)
    back = notes_back(asker, questions, expected)
    met = reply.ok and statistics.median(trips) <= TARGET_ROUND_TRIPS and back == expected
    return [
        f"{1000 * (statistics.median(seconds) if reply.ok else reply.seconds):,.0f}",
        reply.status,
        ", ".join(map(str, trips)) + ("" if reply.ok else " and unfinished"),
        f"{min(notes)} of {earlier}",
        f"{back} of {expected}",
        "met" if met else "missed",
    ]


def row(data: Path, database: Postgresql, known: bool, delay_ms: int) -> list[object]:
    """Each row has its own server, so that none inherits another's backlog."""
    try:
        with (
            upstream.in_thread(upstream.plain(upstream.ANSWER)) as model,
            StoreProxy(database.socket) as proxy,
            gateway(model.url, data, f"--store={proxy.url}") as ours,
            closing(wire.Client(ours.port, TIMEOUT)) as client,
        ):
            *cells, result = converse(Asker(client, model), database, proxy, known, delay_ms)
            result = ours.death() or result
    except NotStarted:
        cells, result = [""] * (len(COLUMNS) - 1), "server did not start"
    return ["known" if known else "unknown", delay_ms, *cells, result]


def measure(data: Path, delays_ms: list[int]) -> None:
    with running_postgresql() as database:
        print_table(
            [f"{TURNS} earlier turns", "Round trip ms", *COLUMNS],
            (row(data, database, known, delay) for known in (True, False) for delay in delays_ms),
        )
