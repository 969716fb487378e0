"""Ordinary clients on a schedule, and a greedy one. Each load is meant for a process of its own."""

import gc
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from support import wire
from support.chat import messages

CLIENTS = 20
RATE = 200
ORDINARY_TIMEOUT = 10
GREEDY_TIMEOUT = 30


def ordinary(port: int, seconds: float, seed: int) -> list[wire.Reply]:
    """Times each chat from when it was due, so a stall counts for every chat that it held back."""
    requests = [wire.chat(text) for text in messages("en", int(seconds * RATE), seed)]
    # The garbage collector's pauses would pass for the server's.
    gc.disable()
    start = time.monotonic() + 0.1

    def one_client(first: int) -> list[wire.Reply]:
        replies = []
        with closing(wire.Client(port, ORDINARY_TIMEOUT)) as client:
            for number in range(first, len(requests), CLIENTS):
                due = start + number / RATE
                # Not asyncio, whose timers are up to a millisecond late: as long as a chat takes.
                time.sleep(max(0, due - time.monotonic()))
                replies.append(client.send(requests[number], due))
        return replies

    with ThreadPoolExecutor(CLIENTS) as pool:
        return [reply for replies in pool.map(one_client, range(CLIENTS)) for reply in replies]


def greedy(port: int, request: bytes, until: float) -> list[wire.Reply]:
    with closing(wire.Client(port, GREEDY_TIMEOUT)) as client:
        replies = [client.send(request)]
        # With no head the server is gone or stuck, and trying again would only spin.
        while replies[-1].head and time.monotonic() < until:
            replies.append(client.send(request))
        return replies
