"""The p99 of ordinary chats, first alone and then beside one client that never pauses."""

import math
import multiprocessing
import os
import shutil
import statistics
import subprocess
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from support import greedy_kinds, loads, upstream
from support.greedy_kinds import KINDS, Kind
from support.processes import NotStarted, gateway, print_table
from support.wire import Reply

TARGET_RATIO = 5
# The greedy client and its upstream stand for other machines, so they yield the processor.
NICENESS = 19
COLUMNS = [
    "Quiet p99 ms",
    "p99 beside, ms",
    "Ratio",
    "Others that failed",
    "Greedy median s",
    "Greedy statuses",
    f"Within {TARGET_RATIO} times",
]


def p99_ms(replies: list[Reply]) -> float:
    """A failure counts as endless, so that refusing quickly cannot meet the target."""
    seconds = sorted(reply.seconds if reply.ok else math.inf for reply in replies)
    return 1000 * seconds[math.ceil(0.99 * len(seconds)) - 1]


def cells(
    quiet: list[Reply], beside: list[Reply], greedy: list[Reply], death: str | None
) -> list[str]:
    before, after = p99_ms(quiet), p99_ms(beside)
    failed = sum(not reply.ok for reply in quiet + beside)
    statuses = Counter(reply.status for reply in greedy)
    # A greedy client that was not served put no lasting load on the server.
    met = after <= TARGET_RATIO * before and not failed and all(reply.ok for reply in greedy)
    return [
        f"{before:.1f}",
        f"{after:,.1f}",
        f"{after / before:,.1f}",
        f"{failed} of {len(quiet + beside)}",
        f"{statistics.median(reply.seconds for reply in greedy):.3f}",
        ", ".join(f"{count} × {status}" for status, count in statuses.items()),
        death or ("met" if met else "missed"),
    ]


def compare(kind: Kind, data: Path, seconds: int) -> list[str]:
    forking = multiprocessing.get_context("fork")
    with (
        upstream.in_process(upstream.plain(upstream.ANSWER)) as model,
        upstream.in_process(kind.reply, NICENESS) as greedy_model,
        forking.Pool(1) as others,
        forking.Pool(1, os.nice, [NICENESS]) as one,
    ):
        config = data / "nowline.toml"
        config.write_text(f'[models.{greedy_kinds.MODEL}]\nupstream = "{greedy_model}/v1"\n')
        with gateway(model, data, f"--config={config}") as ours:

            def chats(length: int, seed: int) -> list[Reply]:
                running = others.apply_async(loads.ordinary, (ours.port, length, seed))
                return running.get(length + loads.ORDINARY_TIMEOUT + 10)

            chats(1, seed=1)  # Warms the server up.
            quiet = chats(seconds, seed=2)
            # The greedy client starts first and ends last, so that no chat is without it.
            until = time.monotonic() + seconds + 1.5
            greedy = one.apply_async(loads.greedy, (ours.port, kind.request, until))
            time.sleep(1)
            beside = chats(seconds, seed=3)
            return cells(quiet, beside, greedy.get(loads.GREEDY_TIMEOUT + 10), ours.death())


def row(kind: Kind, folder: Path, seconds: int) -> list[str]:
    """Each row has a server and a store of its own, so that none inherits another's backlog."""
    data = folder / "row"
    data.mkdir(parents=True)
    try:
        if kind.searches:
            greedy_kinds.ingest(data)
            # Writing the collection out would otherwise fall on the quiet chats.
            os.sync()
        return [kind.title, *compare(kind, data, seconds)]
    except NotStarted:
        failure = "server did not start"
    except subprocess.SubprocessError:
        failure = "ingest failed"
    except multiprocessing.TimeoutError:
        failure = "load timed out"
    finally:
        shutil.rmtree(data)
    return [kind.title, *[""] * (len(COLUMNS) - 1), failure]


def measure(folder: Path, names: Iterable[str], seconds: int) -> None:
    print_table(
        [f"Greedy client, beside {loads.RATE} chats a second", *COLUMNS],
        (row(KINDS[name](), folder, seconds) for name in names),
    )
