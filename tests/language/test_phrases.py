"""Runs the tables in phrases/ and sentences/.

A line that begins with @ gives the request's fields, as JSON, for the rows below it. A row of
phrases is "EXPECTED <= phrase | phrase". A row of sentences is the text itself, with each mention
marked as ⟦words = EXPECTED⟧. The expected values were worked out from a calendar.
"""

import json
import re
from pathlib import Path

import pytest

from program import batch
from spelling import spelling_of

HERE = Path(__file__).parent


def rows_of(table):
    fields = {}
    for line in table.read_text(encoding="utf-8").splitlines():
        if line.startswith("@"):
            fields = {**fields, "policy": None, **json.loads(line[1:])}
        elif line and not line.startswith("# "):
            yield fields, line.replace("⏎", "\n")


@pytest.mark.parametrize("table", sorted(HERE.glob("phrases/*.txt")), ids=lambda path: path.stem)
def test_each_phrase_resolves_to_its_row(table):
    cases = [
        ({**fields, "op": "resolve", "text": phrase}, row.split(" <= ")[0])
        for fields, row in rows_of(table)
        for phrase in row.split(" <= ")[1].split(" | ")
    ]
    replies = batch(request for request, _ in cases)

    misses = [
        f"{request['text']}: {spelling_of(reply)}, expected {expected}"
        for (request, expected), reply in zip(cases, replies, strict=True)
        if spelling_of(reply) != expected
    ]
    assert cases
    assert not misses, "\n".join(misses)
    assert all(reply.get("reason") for reply in replies if reply["status"] != "resolved")


def marked(text, mentions):
    for mention in reversed(mentions):
        start, end = mention["span"]
        text = f"{text[:start]}⟦{text[start:end]} = {spelling_of(mention)}⟧{text[end:]}"
    return text


@pytest.mark.parametrize("table", sorted(HERE.glob("sentences/*.txt")), ids=lambda path: path.stem)
def test_each_sentence_has_its_marked_mentions_and_no_others(table):
    cases = [
        ({**fields, "op": "scan", "text": re.sub("⟦(.*?) = .*?⟧", r"\1", one, flags=re.S)}, one)
        for fields, row in rows_of(table)
        for one in row.split(" | ")
    ]
    replies = batch(request for request, _ in cases)

    misses = [
        f"{marked(request['text'], reply['mentions'])}, expected {expected}"
        for (request, expected), reply in zip(cases, replies, strict=True)
        if marked(request["text"], reply["mentions"]) != expected
    ]
    assert cases
    assert not misses, "\n".join(misses)
