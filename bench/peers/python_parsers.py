"""Answers `nowline batch` scan requests with a peer, or with `time` prints its bytes per second."""

import json
import sys
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from datetime import datetime
from functools import partial
from itertools import cycle
from typing import Any
from zoneinfo import ZoneInfo

Found = tuple[int, int, str, str]


def with_dateparser(text: str, now: datetime, language: str) -> list[Found]:
    from dateparser.search import search_dates

    found = search_dates(text, languages=[language], settings={"RELATIVE_BASE": now}) or []
    return [
        (text.find(words), len(words), *(when.date().isoformat(),) * 2) for words, when in found
    ]


def with_jionlp(text: str, now: datetime, _language: str) -> list[Found]:
    import jionlp

    return [
        (one["offset"][0], len(one["text"]), times[0][:10], times[1][:10])
        for one in jionlp.ner.extract_time(text, time_base=now)
        if isinstance(times := one["detail"]["time"], list) and isinstance(times[0], str)
    ]


def scan(peer: str, request: dict[str, str]) -> list[dict[str, Any]]:
    local = datetime.fromisoformat(request["as_of"]).astimezone(ZoneInfo(request["time_zone"]))
    parse = with_jionlp if peer == "JioNLP" else with_dateparser
    try:
        with redirect_stdout(None):  # JioNLP prints a banner.
            found = parse(request["text"], local.replace(tzinfo=None), request["locale"][:2])
    except Exception:
        found = []
    return [
        {"span": [at, at + length], "status": "resolved", "range": {"start": start, "end": end}}
        for at, length, start, end in found
    ]


def scanner_of(peer: str) -> Callable[[dict[str, str]], object]:
    if peer != "nowline":
        return partial(scan, peer)
    import nowline

    ours = nowline.Nowline(time_zone="America/New_York")
    return lambda request: [mention.range for mention in ours.scan(request["text"]).mentions]


def bytes_per_second(peer: str, requests: list[dict[str, str]], seconds: float) -> float:
    scanner = scanner_of(peer)
    began, size, endless = time.perf_counter(), 0, cycle(requests)
    while time.perf_counter() - began < seconds:
        request = next(endless)
        scanner(request)
        size += len(request["text"].encode())
    return size / (time.perf_counter() - began)


if __name__ == "__main__":
    peer, requests = sys.argv[1], [json.loads(line) for line in sys.stdin]
    if sys.argv[2:] == ["time"]:
        bytes_per_second(peer, requests, 1)
        print(bytes_per_second(peer, requests, 3))
    else:
        for request in requests:
            print(json.dumps({"mentions": scan(peer, request)}))
