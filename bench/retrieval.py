"""The speed of search beside faiss and, given the corpora, the quality of ranking and routing."""

import argparse
import json
import os
import random
import shutil
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import faiss
import numpy

from support import asked, changed_facts
from support.processes import (
    NOWLINE,
    ROOT,
    batch,
    median_seconds,
    output_of,
    peak_megabytes,
    print_table,
)

DIMENSION = 384
TODAY = 20537  # 2026-03-25, in days since 1970.


def measure_router(corpus: Path, folder: Path) -> None:
    """Each fifth of the questions is judged by a router that was fitted to the rest."""
    rows = corpus.read_text().splitlines()
    judged: list[tuple[bool, bool]] = []
    for fold in range(5):
        (folder / "train.jsonl").write_text(
            "\n".join(one for n, one in enumerate(rows) if n % 5 != fold)
        )
        output_of(
            [NOWLINE, "route-train", folder / "train.jsonl", "--output", folder / "router.txt"]
        )
        held = [json.loads(one) for one in rows[fold::5]]
        replies = batch(
            ({"op": "route", "text": one["text"], "mode": "calibrated"} for one in held),
            f"--router-file={folder}/router.txt",
        )
        judged += [
            (one["time_dependent"], reply["retrieve"])
            for one, reply in zip(held, replies, strict=True)
        ]
    recall = numpy.mean([retrieve for dependent, retrieve in judged if dependent])
    saved = numpy.mean([not retrieve for _, retrieve in judged])
    print(
        f"Calibrated router on {len(judged)} held-out questions: {recall:.1%} recall, {saved:.1%} saved\n"
    )


def measure_text_search(folder: Path) -> None:
    """Words are drawn by Zipf's law, so the question's commonest is in most chunks."""
    draw = random.Random(1)
    words = numpy.random.default_rng(1).zipf(1.15, (100_000, 120)) % 200_000
    with (folder / "chunks.jsonl").open("w") as file:
        for number, chunk in enumerate(words):
            created_at = (TODAY - draw.randrange(1826)) * 86400
            print(
                json.dumps(
                    {
                        "id": number,
                        "text": " ".join(f"w{n}" for n in chunk),
                        "created_at": created_at,
                    }
                ),
                file=file,
            )

    began = time.perf_counter()
    output_of([NOWLINE, "ingest", "text", folder / "chunks.jsonl", f"--data-dir={folder}/text"])
    ingest = time.perf_counter() - began
    search = median_seconds(
        [NOWLINE, "search", "text", "w1 w2 w7 w40 w300 w5000", f"--data-dir={folder}/text"]
    )
    print(
        f"100,000 chunks of 120 words: ingest {ingest:.0f} s, search {search * 1000:.0f} ms (whole process)\n"
    )


def random_vectors(count: int) -> Iterator[Any]:
    draw = numpy.random.default_rng(1)
    for _ in range(count // 10_000):
        vectors = draw.standard_normal((10_000, DIMENSION), dtype=numpy.float32)
        faiss.normalize_L2(vectors)
        yield vectors


def real_vectors(corpus: Path, count: int) -> tuple[Iterator[Any], Any]:
    """Documents and questions. Beyond the corpus, each is a blend of one text with a little of two more."""
    texts = dict.fromkeys(json.loads(line)["text"] for line in corpus.read_text().splitlines())
    own = changed_facts.embed(list(texts)).astype(numpy.float32)
    draw = numpy.random.default_rng(1)

    def blends() -> Iterator[Any]:
        for _ in range(count // 10_000):
            chosen = own[30:][draw.integers(0, len(own) - 30, (3, 10_000))]
            vectors = chosen[0] + 0.5 * (chosen[1] + chosen[2])
            faiss.normalize_L2(vectors)
            yield vectors

    return blends(), own[:30]


def compare_with_faiss(folder: Path, kind: str, documents: Iterator[Any], questions: Any) -> None:
    """One thread each, and one question at a time. The documents come in over five years."""
    faiss.omp_set_num_threads(1)
    index = faiss.IndexFlatIP(DIMENSION)
    for vectors in documents:
        index.add(vectors)
    count = index.ntotal
    days = numpy.linspace(TODAY - 1826, TODAY - 1, count, dtype=numpy.float32).round()
    with (folder / "vectors").open("wb") as file:
        for first in range(0, count, 10_000):
            numpy.column_stack(
                [days[first : first + 10_000], index.reconstruct_n(first, 10_000)]
            ).tofile(file)
    output_of(
        [ROOT / "build/bench/bench_vectors", folder / "big", folder / "vectors", str(DIMENSION)]
    )
    (folder / "vectors").unlink()
    os.sync()

    command = [str(NOWLINE), "batch", f"--data-dir={folder}/big", "--now=2026-03-25T00:00:00Z"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
    ) as ours:

        def ask(question: list[float], **fields: object) -> list[int]:
            assert ours.stdin
            assert ours.stdout
            request = {
                "op": "search",
                "collection": "vectors",
                "text": "",
                "k": 10,
                "vector": question,
            }
            print(json.dumps(request | fields), file=ours.stdin)
            return [int(hit["id"]) for hit in json.loads(ours.stdout.readline())["hits"]]

        seconds: dict[str, list[float]] = defaultdict(list)
        for question in questions[:, None]:
            began = time.perf_counter()
            nearest = index.search(question, 10)[1][0].tolist()
            between = time.perf_counter()
            ask(question[0].tolist())
            seconds["nowline"].append(time.perf_counter() - between)
            seconds["faiss"].append(between - began)
            began = time.perf_counter()
            ask(question[0].tolist(), as_of="2022-03-25T00:00:00Z")
            seconds["nowline, as of the first year's end"].append(time.perf_counter() - began)
            if set(ask(question[0].tolist(), alpha=1)) != set(nearest):
                raise SystemExit("With no weight on recency, the hits differ from those of faiss.")
        megabytes = {"nowline": peak_megabytes(ours.pid), "faiss": count * DIMENSION * 4 / 2**20}

    shutil.rmtree(folder / "big")

    rates = {name: 1 / float(numpy.median(times)) for name, times in seconds.items()}
    print_table(
        [f"{count:,} {kind} vectors", "Queries/s", "Times faiss", "MB"],
        [
            (n, f"{rate:.1f}", f"{rate / rates['faiss']:.1f}", f"{megabytes[n.split(',')[0]]:.0f}")
            for n, rate in rates.items()
        ],
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--facts", type=Path, help="JSON Lines: question, and answers with text and since"
    )
    parser.add_argument("--questions", type=Path, help="JSON Lines: text and time_dependent")
    for option, kind in (("--site", "A site's folder"), ("--news", "Chinese news in JSON Lines")):
        parser.add_argument(
            option, type=Path, nargs=2, help=f"{kind}, and JSON Lines: text, as_of and relevant"
        )
    parser.add_argument("--vectors", type=int, default=1_000_000, help="0 leaves speed out")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        if arguments.facts:
            changed_facts.compare(arguments.facts)
        if arguments.site:
            asked.compare(arguments.site[0], arguments.site[1], "--tz=UTC")
        if arguments.news:
            asked.compare(
                arguments.news[0], arguments.news[1], "--tz=Asia/Shanghai", "--preset=news"
            )
        if arguments.questions:
            measure_router(arguments.questions, Path(name))
        if arguments.vectors:
            measure_text_search(Path(name))
            asking = numpy.random.default_rng(2).standard_normal((30, DIMENSION), numpy.float32)
            compare_with_faiss(Path(name), "random", random_vectors(arguments.vectors), asking)
        if arguments.vectors and arguments.questions:
            real = real_vectors(arguments.questions, arguments.vectors)
            compare_with_faiss(Path(name), "MiniLM", *real)
