"""A scripted upstream, which parses no body and answers every request with the same bytes."""

import json
import multiprocessing
import os
import socket
import socketserver
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from support.wire import header

# With a date, so that the check has something to look for in the request.
ANSWER = "It was on March 5, 2024."


def plain(text: str) -> bytes:
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
    body = json.dumps({"choices": [{"index": 0, **choice}]}).encode()
    head = b"HTTP/1.1 200 OK\r\ncontent-type: application/json\r\n"
    return head + b"content-length: %d\r\n\r\n%s" % (len(body), body)


def streamed(pieces: Iterable[str]) -> bytes:
    choices: list[dict[str, object]] = [{"delta": {"content": piece}} for piece in pieces]
    choices.append({"delta": {}, "finish_reason": "stop"})
    events = [f"data: {json.dumps({'choices': [{'index': 0, **one}]})}\n\n" for one in choices]
    chunks = "".join(f"{len(one):x}\r\n{one}\r\n" for one in [*events, "data: [DONE]\n\n", ""])
    head = "HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ntransfer-encoding: chunked\r\n"
    return f"{head}\r\n{chunks}".encode()


class Exchange(socketserver.StreamRequestHandler):
    server: "Upstream"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(OSError):
            head = b""
            for line in self.rfile:
                head += line
                if line == b"\r\n":
                    self.server.last = self.rfile.read(int(header(head, "content-length")))
                    self.request.sendall(self.server.reply)
                    head = b""


class Upstream(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = socket.SOMAXCONN

    def __init__(self, reply: bytes):
        super().__init__(("127.0.0.1", 0), Exchange)
        self.reply = reply
        self.last = b""
        self.url = f"http://127.0.0.1:{self.server_address[1]}"


@contextmanager
def in_thread(reply: bytes) -> Iterator[Upstream]:
    """For a caller that reads `last`, the latest request's body."""
    with Upstream(reply) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextmanager
def in_process(reply: bytes, niceness: int = 0) -> Iterator[str]:
    """Shares no interpreter lock with a client. Yields the URL."""

    def serve() -> None:
        os.nice(niceness)
        server.serve_forever()

    with Upstream(reply) as server:
        process = multiprocessing.get_context("fork").Process(target=serve, daemon=True)
        process.start()
        try:
            yield server.url
        finally:
            process.kill()
            process.join()
