"""Runs the tables in this folder through the operation `read`.

A row is "MESSAGE ▸ MESSAGE ▸ … => EXPECTED". The last message is the user's, or a tool's if it
begins with "TOOL ". EXPECTED has the dates, times and numbers of the note's lines after the first,
or "-" if there are none. A line that begins with @ gives the request's fields for the rows below.
The expected values were worked out from a calendar.
"""

import json
import re
from pathlib import Path

import pytest

from program import batch

FIGURE = re.compile(r"\d{4}-\d\d-\d\d|\d\d:\d\d|\d+")


def request_for(conversation, fields):
    texts = conversation.replace("⏎", "\n").split(" ▸ ")
    messages = [
        {"role": "user" if (len(texts) - index) % 2 else "assistant", "content": text}
        for index, text in enumerate(texts)
    ]
    if texts[-1].startswith("TOOL "):
        messages[-1] = {"role": "tool", "content": texts[-1].removeprefix("TOOL ")}
    return {"op": "read", **fields, "messages": [m | {"at": fields["as_of"]} for m in messages]}


def figures_of(note):
    lines = note.removesuffix("</time_note>").splitlines()[1:]
    own_words = re.compile(r'^"[^"]*"|^“[^”]*”|\(RRULE.*|\(as written.*|（写于.*')
    return " ".join(FIGURE.findall("\n".join(own_words.sub("", one) for one in lines))) or "-"


@pytest.mark.parametrize("table", sorted(Path(__file__).parent.glob("*.txt")), ids=lambda p: p.stem)
def test_each_conversation_gets_its_note(table):
    fields, cases = {}, []
    for line in table.read_text(encoding="utf-8").splitlines():
        if line.startswith("@"):
            fields = {**fields, "policy": None, **json.loads(line[1:])}
        elif line and not line.startswith("# "):
            conversation, expected = line.rsplit(" => ", 1)
            cases.append((conversation, expected, request_for(conversation, fields)))
    replies = batch(request for _, _, request in cases)

    misses = [
        f"{conversation}: {reply['note']!r}, expected {expected}"
        for (conversation, expected, _), reply in zip(cases, replies, strict=True)
        if figures_of(reply["note"]) != expected
    ]
    assert cases
    assert not misses, "\n".join(misses)
