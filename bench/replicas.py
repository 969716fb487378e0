"""Two replicas on one PostgreSQL, behind nginx with no sticky sessions: their rate and round trips."""

import json
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from gateway import REPLY, Target, continuing, nginx
from support.processes import ROOT, Server, gateway, print_table

sys.path.append(str(ROOT / "tests/support"))
from postgresql import running_postgresql
from store_proxy import StoreProxy

SECONDS = 6


def balanced(stack: ExitStack, folder: Path, model: Server, store: str) -> Target:
    replicas = [
        stack.enter_context(gateway(model.url, folder / name, f"--store={store}")) for name in "ab"
    ]
    servers = " ".join(f"server 127.0.0.1:{one.port};" for one in replicas)
    pool = f"upstream replicas {{ {servers} keepalive 64; keepalive_requests 100000000; }}"
    proxy = "proxy_pass http://replicas; proxy_http_version 1.1; proxy_set_header Connection '';"
    return Target(stack.enter_context(nginx(folder, proxy, pool)), continuing(folder))


def main(folder: Path, servers: ExitStack) -> None:
    reply = f"default_type application/json; return 200 '{json.dumps(REPLY)}';"
    model = servers.enter_context(nginx(folder, reply))
    database = servers.enter_context(running_postgresql())
    rows = []
    for connections in (32, 1):
        with ExitStack() as stack:
            direct = balanced(stack, folder, model, database.url).load(connections, SECONDS)
        # The proxy that counts is slow, so it has a run of its own.
        with ExitStack() as stack:
            proxy = stack.enter_context(StoreProxy(database.socket))
            target = balanced(stack, folder, model, proxy.url)
            target.load(connections, 2)
            before = proxy.round_trips
            requests = target.load(connections, SECONDS)["rate"] * SECONDS
            trips = (proxy.round_trips - before) / requests
        rows.append((connections, f"{direct['rate']:,.0f}", direct["median_ms"], f"{trips:.2f}"))
    print_table(["Connections", "Requests/s", "Median ms", "Round trips for each"], rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, ExitStack() as running:
        main(Path(name), running)
