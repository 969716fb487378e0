"""Servers on loopback, and the table that each benchmark prints."""

import json
import shlex
import socket
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[2]
NOWLINE = ROOT / "build" / "nowline"
PEERS = ROOT / "bench" / "peers"

Command = Sequence[str | Path]


def output_of(command: Command, stdin: str = "") -> str:
    return subprocess.run(
        command, input=stdin, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def batch(requests: Iterable[object], *flags: str) -> list[Any]:
    lines = "".join(json.dumps(request) + "\n" for request in requests)
    return [json.loads(line) for line in output_of([NOWLINE, "batch", *flags], lines).splitlines()]


def median_seconds(command: Command) -> float:
    """Of the whole process."""
    with tempfile.NamedTemporaryFile() as report:
        timing = ["--shell=none", "--warmup=3", "--style=none", f"--export-json={report.name}"]
        output_of(["hyperfine", *timing, shlex.join(map(str, command))])
        return float(json.loads(Path(report.name).read_text())["results"][0]["median"])


def peak_megabytes(process: int) -> float:
    return int(Path(f"/proc/{process}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@dataclass
class Server:
    process: subprocess.Popen[bytes]
    port: int

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"


@contextmanager
def serving(command: Command, port: int) -> Iterator[Server]:
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        while process.poll() is None:
            with socket.socket() as attempt:
                if attempt.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.05)
        else:
            raise SystemExit(f"This did not start: {' '.join(map(str, command))}")
        yield Server(process, port)
    finally:
        process.terminate()
        process.wait()


@contextmanager
def gateway(upstream: str, data: Path, *flags: str) -> Iterator[Server]:
    port = free_port()
    settings = [f"--listen=127.0.0.1:{port}", f"--upstream={upstream}/v1", f"--data-dir={data}"]
    with serving([NOWLINE, "serve", *settings, *flags], port) as server:
        yield server


def post(url: str, body: object, headers: dict[str, str] | None = None) -> Any:
    all_headers = {"content-type": "application/json", **(headers or {})}
    request = urllib.request.Request(url, json.dumps(body).encode(), all_headers)
    with urllib.request.urlopen(request) as response:
        return json.load(response)


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|")
    print(flush=True)
