"""What each greedy client sends, what its upstream answers, and the collection that it searches."""

import json
import random
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from itertools import accumulate, product
from pathlib import Path

from support import large_message, upstream, wire
from support.processes import NOWLINE

MODEL = "greedy"
COLLECTION = "generated"
CHUNKS = 20_000
QUESTION_BYTES = 60_000


@dataclass
class Kind:
    title: str
    request: bytes
    reply: bytes = upstream.plain(upstream.ANSWER)
    searches: bool = False


@cache
def vocabulary() -> list[str]:
    """The most frequent word is first. The last letter keeps the stemmer from merging any."""
    syllables = ["".join(pair) for pair in product("bdfgklmnprtvz", "aiou")]
    words = ["".join(three) + "k" for three in product(syllables, repeat=3)]
    return random.Random(1).sample(words, 20_000)


def dates(size: int) -> list[str]:
    """All differ, so that none is checked just once for many."""
    first = date(1800, 1, 1)
    return [f"{first + timedelta(day)} and " for day in range(size // len(f"{first} and "))]


def ingest(data: Path) -> None:
    """Chunks of 120 words, whose frequencies follow Zipf's law as in real text."""
    draw, words = random.Random(1), vocabulary()
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    file = data / "chunks.jsonl"
    with file.open("w") as lines:
        for number in range(CHUNKS):
            text = " ".join(draw.choices(words, cum_weights=weights, k=120))
            day = date(2024, 1, 1) + timedelta(number % 700)
            print(json.dumps({"id": str(number), "text": text, "created_at": str(day)}), file=lines)
    command = [str(NOWLINE), "ingest", COLLECTION, str(file), f"--data-dir={data}"]
    subprocess.run(command, capture_output=True, check=True, timeout=120)


def search(title: str, question: str) -> Kind:
    body = {"collection": COLLECTION, "text": question[:QUESTION_BYTES]}
    request = wire.request("/nowline/v1/search", body)
    return Kind(f"60 KB question of {title}", request, searches=True)


def asking(stream: bool) -> bytes:
    """The question has a window, so that every date of the answer is a finding."""
    return wire.chat("What shipped this week?", model=MODEL, stream=stream)


KINDS: dict[str, Callable[[], Kind]] = {
    "message": lambda: Kind(
        '20 MB message of "3/4 "', wire.chat(large_message.text(), model=MODEL)
    ),
    "reply": lambda: Kind(
        "1 MB reply of dates", asking(False), upstream.plain("".join(dates(1 << 20)))
    ),
    "stream": lambda: Kind(
        "1 MB of dates, streamed one by one", asking(True), upstream.streamed(dates(1 << 20))
    ),
    "search-words": lambda: search("distinct words", " ".join(vocabulary())),
    "search-dates": lambda: search('"3/4 "', "3/4 " * QUESTION_BYTES),
}
