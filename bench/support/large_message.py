"""One message of 20 MB that is all dates, to a server with 1 GB of address space."""

from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, suppress
from pathlib import Path

from support import upstream, wire
from support.processes import NotStarted, gateway, peak_megabytes, print_table

TARGET_SECONDS = 3
TIMEOUT = 30
CAPPED = ["prlimit", f"--as={1 << 30}", "--core=0"]


def text() -> str:
    return "3/4 " * (5 << 20)


def row(data: Path) -> list[str]:
    with (
        upstream.in_process(upstream.plain(upstream.ANSWER)) as model,
        gateway(model, data, under=CAPPED) as ours,
        closing(wire.Client(ours.port, TIMEOUT)) as client,
        ThreadPoolExecutor() as pool,
    ):
        sending = pool.submit(client.send, wire.chat(text()))
        megabytes, done = 0.0, False
        # Read all along, since a server that dies takes its peak with it.
        while not done:
            done = bool(wait([sending], 0.01).done)
            with suppress(OSError, IndexError):
                megabytes = peak_megabytes(ours.process.pid)
        reply = sending.result()
        met = reply.ok and reply.seconds <= TARGET_SECONDS
        result = ours.death() or ("met" if met else "missed")
    return [f"{reply.seconds:.2f}", reply.status, f"{megabytes:.0f}", result]


def measure(data: Path) -> None:
    try:
        cells = row(data)
    except NotStarted:
        cells = ["", "", "", "server did not start"]
    print_table(
        ["In 1 GB of address space", "Seconds", "Status", "Peak MB", f"Within {TARGET_SECONDS} s"],
        [['20 MB of "3/4 "', *cells]],
    )
