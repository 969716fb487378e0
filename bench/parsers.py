"""The speed of scan beside other parsers and, given a corpus and its scorer, their accuracy."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from support.chat import messages
from support.processes import NOWLINE, PEERS, ROOT, Command, median_seconds, output_of, print_table

PARSERS: dict[str, Command] = {
    "chrono-node": ["node", PEERS / "parsers.mjs", "chrono-node"],
    "Recognizers-Text": ["node", PEERS / "parsers.mjs", "Recognizers-Text"],
    "dateparser": [sys.executable, PEERS / "python_parsers.py", "dateparser"],
    "JioNLP": [sys.executable, PEERS / "python_parsers.py", "JioNLP"],
}


def requests_for(texts: list[str], language: str) -> str:
    context = {"as_of": "2026-03-25T10:00:00Z", "time_zone": "America/New_York", "locale": language}
    lines = (
        json.dumps({"op": "scan", "text": one, **context}, ensure_ascii=False) for one in texts
    )
    return "\n".join(lines) + "\n"


def batch_seconds(requests: str, *under: str) -> float:
    """The best of three whole processes."""
    with tempfile.TemporaryFile() as file:
        file.write(requests.encode())

        def once() -> float:
            file.seek(0)
            began = time.perf_counter()
            subprocess.run(
                [*under, NOWLINE, "batch"], stdin=file, stdout=subprocess.DEVNULL, check=True
            )
            return time.perf_counter() - began

        return min(once() for _ in range(3))


def turns_in(corpus: Path) -> list[str]:
    """Repeated until a process's start is a small part of its time."""
    rows = map(json.loads, corpus.read_text().splitlines())
    turns = {one["content"]: 0 for row in rows for one in row["messages"] if one.get("content")}
    return [" ".join(one.split()) for one in turns] * (100_000 // len(turns) + 1)


def compare_speed(language: str, texts: list[str], kind: str = "generated") -> None:
    requests = requests_for(texts, language)
    report = output_of(
        [ROOT / "build/bench/bench_scan", "--benchmark_format=json"], "\n".join(texts)
    )
    speeds = {
        "nowline, in process": json.loads(report)["benchmarks"][0]["bytes_per_second"],
        "nowline batch": len("".join(texts).encode()) / batch_seconds(requests),
        "nowline batch, on one core": len("".join(texts).encode())
        / batch_seconds(requests, "taskset", "1"),
    }
    for name, command in PARSERS.items():
        if name != "JioNLP" or language == "zh":
            speeds[name] = float(output_of([*command, "time"], requests))

    print_table(
        [f"scan, {language}, {kind}", "MB/s", "Times chrono-node"],
        [(n, f"{s / 1e6:.3g}", f"{s / speeds['chrono-node']:.3g}") for n, s in speeds.items()],
    )


def measure_process() -> None:
    command = [str(NOWLINE), "resolve", "next Friday", "--tz=America/New_York"]
    with tempfile.NamedTemporaryFile() as report:
        output_of(["/usr/bin/time", "--format=%M", f"--output={report.name}", *command])
        megabytes = int(Path(report.name).read_text()) / 1024
    print(
        f"nowline resolve, whole process: {median_seconds(command) * 1000:.1f} ms, {megabytes:.0f} MB\n"
    )


def measure_growth() -> None:
    units = {"chat": " ".join(messages("en", 3000))}
    units |= {f"{word!r} 100,000 times": word * 100_000 for word in ("today ", "next ", "上", "1 ")}
    rows = []
    for name, text in units.items():
        short, long = (batch_seconds(requests_for([text * n], "en")) for n in (1, 10))
        rows.append((name, f"{short * 1000:.0f}", f"{long / short:.1f}"))
    print_table(["One text", "ms", "Ten times longer takes"], rows)


def compare_accuracy(scorer: Path, corpus: Path) -> None:
    ours: dict[str, Command] = {"nowline": [NOWLINE, "batch"]}
    for name, command in (ours | PARSERS).items():
        print(name, output_of([sys.executable, scorer, corpus, "--", *command]), sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--score", nargs=2, type=Path, metavar=("SCORER", "CORPUS"))
    parser.add_argument("--turns", type=Path, help="JSON Lines of real chats, each with messages")
    arguments = parser.parse_args()

    compare_speed("en", messages("en", 60_000))
    compare_speed("zh", messages("zh", 60_000))
    if arguments.turns:
        compare_speed("en", turns_in(arguments.turns), "real")
    measure_process()
    measure_growth()
    if arguments.score:
        compare_accuracy(*arguments.score)
