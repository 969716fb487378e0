"""Servers on loopback, and the table that each benchmark prints."""

import json
import os
import shlex
import signal
import socket
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[2]
NOWLINE = Path(os.environ.get("NOWLINE_PROGRAM") or ROOT / "build" / "nowline").absolute()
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

    def death(self) -> str | None:
        # Its sockets close a moment before it can be waited for.
        with suppress(subprocess.TimeoutExpired):
            code = self.process.wait(0.5)
            return f"server died ({signal.Signals(-code).name if code < 0 else f'exit {code}'})"
        return None


def processor_seconds(server: Server) -> float:
    own = Path(f"/proc/{server.process.pid}/task")
    children = (own / str(server.process.pid) / "children").read_text().split()
    tasks = [
        task
        for one in (own, *(Path(f"/proc/{n}/task") for n in children))
        for task in one.iterdir()
    ]
    return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e9


class NotStarted(SystemExit):
    """Ends the benchmark with its message, unless that has a row for it."""


@contextmanager
def serving(command: Command, port: int) -> Iterator[Server]:
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    deadline = time.monotonic() + 60
    try:
        while process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as attempt:
                if attempt.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.05)
        else:
            raise NotStarted(f"This did not start: {' '.join(map(str, command))}")
        yield Server(process, port)
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(5)
        process.kill()
        process.wait()


@contextmanager
def gateway(upstream: str, data: Path, *flags: str, under: Command = ()) -> Iterator[Server]:
    """`under` is a command that sets something up and then becomes the server, such as prlimit."""
    port = free_port()
    settings = [f"--listen=127.0.0.1:{port}", f"--upstream={upstream}/v1", f"--data-dir={data}"]
    with serving([*under, NOWLINE, "serve", *settings, *flags], port) as server:
        yield server


def post(url: str, body: object, headers: dict[str, str] | None = None) -> Any:
    all_headers = {"content-type": "application/json", **(headers or {})}
    request = urllib.request.Request(url, json.dumps(body).encode(), all_headers)
    with urllib.request.urlopen(request) as response:
        return json.load(response)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in chain([header, ["---"] * len(header)], rows):
        print("|", " | ".join(map(str, row)), "|", flush=True)
    print(flush=True)
