"""Asks a model which day the last turn of a conversation means, with each way of giving it the time."""

import json
import os
import random
import re
import subprocess
import urllib.request
from collections import Counter, defaultdict
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zoneinfo import ZoneInfo

from .processes import NOWLINE

Case = dict[str, Any]

STRATEGIES = ("date", "clock", "dates")
DAY = re.compile(r"\d{4}-\d\d-\d\d")
TASK = "You are a calendar assistant."
QUESTION = "Which date do I mean? Answer with only that date, as YYYY-MM-DD."
TURNS_SENT = 3


def cases_in(corpus: Path, most: int) -> list[Case]:
    """English ones that end with the user's turn, and expect one day."""
    cases = [json.loads(line) for line in corpus.open(encoding="utf-8")]
    usable = [
        case | {"day": days[0]}
        for case in cases
        if len(days := [one for one in case.get("says", []) if DAY.fullmatch(one)]) == 1
        and case["messages"][-1]["role"] == "user"
        and case["messages"][-1]["content"].isascii()
    ]
    return random.Random(1).sample(usable, min(most, len(usable)))


def operation(notes: str, **request: Any) -> Any:
    with TemporaryDirectory() as folder:
        env = os.environ | {"NOWLINE_DATA_DIR": folder, "NOWLINE_NOTES": notes}
        line = json.dumps(request)
        return json.loads(
            subprocess.check_output([NOWLINE, "batch"], input=line, env=env, text=True)
        )


def messages_for(case: Case, strategy: str) -> list[dict[str, str]]:
    spoken = [
        {"role": one["role"], "content": one["content"]}
        for one in case["messages"]
        if one["role"] in ("user", "assistant") and one["content"]
    ]
    *earlier, last = spoken[-TURNS_SENT:]
    asked = f"{last['content']}\n\n{QUESTION}"
    if strategy == "date":
        now = datetime.fromisoformat(case["as_of"]).astimezone(ZoneInfo(case["time_zone"]))
        system = f"Current date: {now:%Y-%m-%d %A}\n\n{TASK}"
    else:
        context = {key: case[key] for key in ("as_of", "time_zone", "locale") if key in case}
        body = {"messages": [{"role": "system", "content": TASK}, last]}
        prepared = operation(strategy, op="prepare", body=body, **context)
        system = prepared["body"]["messages"][0]["content"]
        timed = [one | {"at": case["as_of"]} for one in spoken]
        asked += "\n\n" + operation(strategy, op="read", messages=timed, **context)["note"]
    return [{"role": "system", "content": system}, *earlier, {"role": "user", "content": asked}]


def answer_of(url: str, messages: list[dict[str, str]]) -> str:
    body = json.dumps({"messages": messages, "max_tokens": 32}).encode()
    headers = {"content-type": "application/json"}
    with urllib.request.urlopen(
        urllib.request.Request(f"{url}/v1/chat/completions", body, headers)
    ) as reply:
        return str(json.load(reply)["choices"][0]["message"]["content"])


def compare(url: str, cases: list[Case]) -> None:
    right: dict[str, Counter[str]] = defaultdict(Counter)
    for strategy in STRATEGIES:
        for case in cases:
            case[f"{strategy} answer"] = answer = answer_of(url, messages_for(case, strategy))
            case[strategy] = DAY.findall(answer)[:1] == [case["day"]]
            for kind in (case["kind"], "all"):
                right[kind].update({strategy: case[strategy], "cases": strategy == "date"})

    print("| Kind | Cases |", " | ".join(STRATEGIES), "|")
    for kind, counts in sorted(right.items()):
        print(
            "|", " | ".join([kind, *(str(int(counts[key])) for key in ("cases", *STRATEGIES))]), "|"
        )
    print("\nRight with the date alone, and wrong with `dates`:")
    for case in cases:
        if case["date"] and not case["dates"]:
            print(repr(messages_for(case, "dates")[-1]["content"]), "→", repr(case["dates answer"]))
