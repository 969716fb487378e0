"""How often a search of real documents finds one that the question's labels name."""

import json
import tempfile
from collections import defaultdict
from pathlib import Path

from .processes import NOWLINE, batch, output_of, print_table


def compare(documents: Path, questions: Path, *flags: str) -> None:
    rows = [json.loads(line) for line in questions.read_text().splitlines()]
    table = []
    with tempfile.TemporaryDirectory() as data:
        output_of([NOWLINE, "ingest", "own", documents, f"--data-dir={data}", *flags])
        for name, fields in {
            "nowline": {},
            "BM25 over what was written by then": {"literal": True, "plain": True, "alpha": 1},
        }.items():
            replies = batch(
                (
                    {"op": "search", "collection": "own", "k": 3}
                    | {"text": row["text"], "as_of": row["as_of"]}
                    | fields
                    for row in rows
                ),
                f"--data-dir={data}",
                *flags[:1],
            )
            found = defaultdict(list)
            for row, reply in zip(rows, replies, strict=True):
                for kind in {"all", row.get("kind", "all")}:
                    found[kind].append([hit["id"] in row["relevant"] for hit in reply["hits"]])
            table += [
                (
                    f"{name}: {kind} ({len(some)})",
                    *(f"{sum(any(one[:k]) for one in some) / len(some):.1%}" for k in (1, 3)),
                )
                for kind, some in sorted(found.items())
            ]
    print_table([documents.name, "First", "In the top three"], table)
