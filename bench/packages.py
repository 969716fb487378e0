"""scan from Python and Node beside their parsers, and the MCP server beside mcp-server-time."""

import json
import statistics
import subprocess
import sys
import time

from parsers import PARSERS, requests_for
from support.chat import messages
from support.processes import NOWLINE, PEERS, Command, output_of, peak_megabytes, print_table

OURS: dict[str, Command] = {
    "Python": [sys.executable, PEERS / "python_parsers.py", "nowline"],
    "Node": ["node", PEERS / "parsers.mjs", "nowline"],
}


def compare_scan() -> None:
    rows = []
    for binding, language, peer in (
        ("Python", "en", "dateparser"),
        ("Python", "zh", "JioNLP"),
        ("Node", "en", "chrono-node"),
    ):
        requests = requests_for(messages(language, 20_000), language)
        ours, theirs = (
            float(output_of([*one, "time"], requests)) for one in (OURS[binding], PARSERS[peer])
        )
        rows.append(
            (
                f"{binding}, {language}",
                f"{ours / 1e6:.1f}",
                peer,
                f"{theirs / 1e6:.3g}",
                f"{ours / theirs:.3g}",
            )
        )
    print_table(["scan from", "MB/s", "Peer", "MB/s", "Times"], rows)


def first_call(command: Command) -> tuple[float, float]:
    """The seconds from launch to a tool's result, and the megabytes by then."""
    hello = {
        "protocolVersion": "2025-11-25",
        "capabilities": {},
        "clientInfo": {"name": "bench", "version": "1"},
    }
    call = {"name": "get_current_time", "arguments": {"timezone": "Asia/Tokyo"}}
    began = time.perf_counter()
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
    ) as server:
        assert server.stdin
        assert server.stdout
        print(
            json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}),
            file=server.stdin,
        )
        server.stdout.readline()
        print(
            json.dumps({"jsonrpc": "2.0", "method": "notifications/initialized"}), file=server.stdin
        )
        print(
            json.dumps({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": call}),
            file=server.stdin,
        )
        assert "day_of_week" in server.stdout.readline()
        return time.perf_counter() - began, peak_megabytes(server.pid)


def compare_mcp() -> None:
    servers: dict[str, Command] = {
        "nowline mcp": [NOWLINE, "mcp"],
        "mcp-server-time": [sys.executable, "-m", "mcp_server_time"],
    }
    rows = []
    for name, command in servers.items():
        seconds, megabytes = map(
            statistics.median, zip(*(first_call(command) for _ in range(5)), strict=True)
        )
        rows.append((name, f"{seconds * 1000:.0f}", f"{megabytes:.0f}"))
    print_table(["Server", "ms to the first result", "MB"], rows)


if __name__ == "__main__":
    compare_scan()
    compare_mcp()
