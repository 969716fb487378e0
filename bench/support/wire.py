"""An HTTP client that sends prebuilt bytes: cheap beside the server, and never past its deadline."""

import json
import re
import socket
import time
from dataclasses import dataclass


def request(path: str, body: object) -> bytes:
    data = json.dumps(body).encode()
    head = f"POST {path} HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\n"
    return f"{head}content-length: {len(data)}\r\n\r\n".encode() + data


def chat(*turns: str, model: str = "small", stream: bool = False) -> bytes:
    """The turns alternate, and the user's is first."""
    roles = ("user", "assistant")
    messages = [{"role": roles[n % 2], "content": text} for n, text in enumerate(turns)]
    return request("/v1/chat/completions", {"model": model, "stream": stream, "messages": messages})


def header(head: bytes, name: str) -> str:
    found = re.search(rf"\r\n{name}: *([^\r]*)", head.decode("latin-1"), re.IGNORECASE)
    return found[1] if found else ""


@dataclass
class Reply:
    status: str  # The code, or why no whole reply came.
    seconds: float
    head: bytes = b""

    @property
    def ok(self) -> bool:
        return self.status == "200"


class Client:
    """Keeps one connection, and opens another after a failure."""

    def __init__(self, port: int, timeout: float):
        self.port = port
        self.timeout = timeout
        self.link: socket.socket | None = None
        self.deadline = 0.0

    def send(self, data: bytes, due: float | None = None) -> Reply:
        """The reply's time, and the time-out, count from when the request was due."""
        start = due or time.monotonic()
        self.deadline = start + self.timeout
        try:
            self.connection().sendall(data)
            head = self.read_reply()
        except OSError as error:
            self.close()
            status = "timed out" if isinstance(error, TimeoutError) else "no reply"
            return Reply(status, time.monotonic() - start)
        if header(head, "connection") == "close":
            self.close()
        return Reply(head[9:12].decode(), time.monotonic() - start, head)

    def close(self) -> None:
        if self.link:
            self.link.close()
        self.link = None

    def connection(self) -> socket.socket:
        left = self.deadline - time.monotonic()
        if left <= 0:
            raise TimeoutError
        if not self.link:
            self.link = socket.create_connection(("127.0.0.1", self.port), left)
            self.link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.link.settimeout(left)
        return self.link

    def receive(self) -> bytes:
        if data := self.connection().recv(1 << 16):
            return data
        raise ConnectionResetError

    def read_reply(self) -> bytes:
        """Returns the head, once the whole body has come."""
        data = b""
        while b"\r\n\r\n" not in data:
            data += self.receive()
        head, _, body = data.partition(b"\r\n\r\n")
        if length := header(head, "content-length"):
            left = int(length) - len(body)
            while left > 0:
                left -= len(self.receive())
        else:
            # Neither JSON nor an event holds these bytes, so the chunks need no parsing.
            while not body.endswith(b"\r\n0\r\n\r\n"):
                body = body[-7:] + self.receive()
        return head
