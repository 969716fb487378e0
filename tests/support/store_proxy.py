"""A TCP proxy before PostgreSQL, which counts round trips, and delays or cuts them."""

import select
import socket
import socketserver
import threading
import time
from collections import deque
from contextlib import suppress


class Link(socketserver.BaseRequestHandler):
    """The whole delay falls on the answers, so pipelined queries pay it once, as on a network."""

    server: "StoreProxy"

    def handle(self) -> None:
        self.request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with socket.socket(socket.AF_UNIX) as database, suppress(OSError):
            database.connect(self.server.target)
            self.relay(self.request, database)

    def relay(self, client: socket.socket, database: socket.socket) -> None:
        proxy = self.server
        cuts = proxy.cuts
        answers: deque[tuple[float, bytes]] = deque()
        answered = True
        while proxy.up and proxy.cuts == cuts:
            wait = answers[0][0] + proxy.delay - time.monotonic() if answers else 1
            # Wakes often, to see a cut or a new delay.
            for source in select.select([client, database], [], [], min(max(wait, 0), 0.02))[0]:
                data = source.recv(1 << 20)
                if not data or proxy.cuts != cuts:
                    return
                if source is database:
                    answers.append((time.monotonic(), data))
                    continue
                if answered:
                    with proxy.counting:
                        proxy.round_trips += 1
                answered = False
                database.sendall(data)
            while answers and answers[0][0] + proxy.delay <= time.monotonic():
                client.sendall(answers.popleft()[1])
                answered = True


class StoreProxy(socketserver.ThreadingTCPServer):
    """`delay` is in seconds. A change to it also applies to the answers that are on their way."""

    request_queue_size = socket.SOMAXCONN

    def __init__(self, target: str):
        super().__init__(("127.0.0.1", 0), Link)
        self.target = target
        self.delay = 0.0
        self.round_trips = 0
        self.counting = threading.Lock()
        self.up = True
        self.cuts = 0
        address = f"127.0.0.1:{self.server_address[1]}"
        self.url = f"postgresql://nowline@{address}/postgres?sslmode=disable&gssencmode=disable"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def cut(self) -> None:
        """Closes every connection, and each new one until `mend`."""
        self.up = False
        self.cuts += 1

    def mend(self) -> None:
        self.up, self.delay = True, 0.0

    def __exit__(self, *_: object) -> None:
        self.cut()
        self.shutdown()
        self.server_close()
