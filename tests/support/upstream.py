"""A scripted provider, which keeps what it was sent and refuses what real ones refuse."""

import gzip
import json
import re
import socket
import sys
import threading
import zlib
from collections import deque
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cloud_replies
import replies
import rules
from replies import Say


def as_blocks(content):
    """Content as a provider sees it: with no cache breakpoints, and a string as one part."""
    parts = [{"type": "text", "text": content}] if isinstance(content, str) else content or []
    parts = [parts] if isinstance(parts, dict) else parts
    ignored = ("cache_control", "prompt_cache_breakpoint")
    return [
        part["text"] if "text" in part else {k: v for k, v in part.items() if k not in ignored}
        for part in parts
    ]


def prompt_of(body):
    """The request as the sequence that a prompt cache matches a prefix of."""
    if "contents" in body:
        system = (
            [body["systemInstruction"] | {"role": "system"}] if "systemInstruction" in body else []
        )
        contents = body["contents"] if isinstance(body["contents"], list) else [body["contents"]]
        return [
            {"role": one.get("role", "user"), "content": as_blocks(one["parts"])}
            for one in system + contents
        ]
    messages = body.get("messages", body.get("input"))
    if isinstance(messages, str):
        messages = [{"role": "user", "content": messages}]
    system = body.get("system", body.get("instructions"))
    prompt = [{"role": "system", "content": as_blocks(system)}] if system else []
    return prompt + [
        message | {"content": as_blocks(message.get("content"))} for message in messages
    ]


def notes_in(message):
    if isinstance(message, str):
        return re.findall("<time_note>(.*?)</time_note>", message, flags=re.S)
    parts = message.values() if isinstance(message, dict) else message
    return [
        note for part in parts if isinstance(part, str | list | dict) for note in notes_in(part)
    ]


@dataclass
class Received:
    method: str
    path: str
    headers: Message
    raw: bytes
    client_port: int

    @property
    def body(self):
        compressed = self.headers.get("content-encoding") == "gzip"
        return json.loads(gzip.decompress(self.raw) if compressed else self.raw)

    @property
    def is_streamed(self):
        return self.body.get("stream") or "alt=sse" in self.path

    @property
    def prompt(self):
        return prompt_of(self.body)

    @property
    def notes(self):
        return [
            note for part in self.prompt if part.get("role") != "system" for note in notes_in(part)
        ]

    def extends(self, earlier):
        return self.prompt[: len(earlier.prompt)] == earlier.prompt


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def read_body(self):
        if "transfer-encoding" not in self.headers:
            return self.rfile.read(int(self.headers.get("content-length", 0)))
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:-2]
        self.rfile.readline()
        return body

    def respond(self, status, body, headers=None):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **(headers or {})}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def begin_stream(self, headers=None):
        self.send_response(200)
        for name, value in {"Content-Type": "text/event-stream", **(headers or {})}.items():
            self.send_header(name, value)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()

    def send_chunk(self, data):
        """An empty chunk ends the stream."""
        data = data.encode() if isinstance(data, str) else data
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    def stream(self, events, compressed):
        self.begin_stream({"Content-Encoding": "gzip"} if compressed else None)
        deflater = zlib.compressobj(wbits=31)
        for event in events:
            data = event.encode()
            if compressed:
                data = deflater.compress(data) + deflater.flush(zlib.Z_SYNC_FLUSH)
            # Cut anywhere, as a network does.
            self.send_chunk(data[: len(data) // 2])
            self.send_chunk(data[len(data) // 2 :])
        if compressed:
            self.send_chunk(deflater.flush())
        self.send_chunk(b"")

    def stream_without_type(self, events):
        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for event in [*events, b""]:
            self.send_chunk(event)

    def send_half(self, request, reply, events, then):
        if request.is_streamed:
            self.begin_stream()
            self.send_chunk("".join(events[: len(events) // 2]))
        else:
            body = json.dumps(reply).encode()
            self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n" % len(body))
            self.wfile.write(body[: len(body) // 2])
        if then == "stalls":
            self.rfile.read(1)
        self.close_connection = True

    def refusal_of(self, request, route):
        if route.lower().endswith(("/messages", "rawpredict")):
            return rules.of_anthropic(request, self.server.refused)
        if route == "/v1/responses":
            return rules.of_responses(request, self.server.held)
        if "/models/" in route and ":" in route:
            return rules.of_gemini(request)
        return route.startswith("/openai/") and rules.of_azure(request)

    def refuse(self, reason):
        self.server.refusals.append(reason)
        error = {"type": "invalid_request_error", "message": reason}
        return self.respond(400, {"type": "error", "error": error})

    def answer_as_cloud(self, request, route, say, number):
        held = self.server.held
        reason, reply, events, kind = cloud_replies.answer(request, route, say, number, held)
        if reason := reason or rules.of_signature(request):
            return self.refuse(reason)
        held[reply.get("id")] = reply
        if events is None:
            return self.respond(200, reply)
        self.begin_stream({"Content-Type": kind})
        for event in events:
            self.send_chunk(event[:5])
            self.send_chunk(event[5:])
        return self.send_chunk(b"")

    def answer(self, request, say):
        number = say.number or len(self.server.requests)
        route = request.path.split("?")[0].rstrip("/")
        if route.startswith(("/model/", "/api/chat")) or route.endswith("/interactions"):
            return self.answer_as_cloud(request, route, say, number)
        if reason := self.refusal_of(request, route):
            return self.refuse(reason)
        if route.lower().endswith(("/messages", "rawpredict")):
            signature = rules.signature_of(request.prompt) if "thinking" in request.body else None
            reply = replies.anthropic_reply(say, number, signature)
            events = replies.anthropic_events
            details = say.extra.get("stop_details", {})
            token = details.get("fallback_credit_token") or details.get("resumption", {}).get(
                "token"
            )
            self.server.refused[token] = request
        elif route.endswith("/responses"):
            reply, events = replies.responses_reply(say, number), replies.responses_events
        elif route.endswith("/chat/completions"):
            reply, events = replies.chat_reply(say, number), replies.chat_events
        elif route.lower().endswith("generatecontent"):
            reply, events = replies.gemini_reply(say, number), replies.gemini_events
            if ":stream" in route and not request.is_streamed:
                return self.respond(200, list(replies.gemini_chunks(reply)))
        else:
            return self.respond(200, {"input_tokens": 7, "totalTokens": 7})

        reply |= say.extra
        self.server.held[reply.get("id")] = reply
        if request.body.get("background") and not request.is_streamed:
            return self.respond(200, reply | {"status": "queued", "output": [], "usage": None})
        if say.midway:
            return self.send_half(request, reply, list(events(reply)), say.midway)
        if request.is_streamed:
            return self.stream(events(reply), say.gzip)
        if say.gzip:
            compressed = gzip.compress(json.dumps(reply).encode())
            return self.respond(200, compressed, {"Content-Encoding": "gzip"})
        return self.respond(200, reply)

    def collect(self, reply):
        if "stream=true" not in self.path:
            return self.respond(200, reply)
        after = re.search(r"starting_after=(\d+)", self.path)
        self.stream(
            list(replies.responses_events(reply))[int(after[1]) + 1 if after else 0 :], False
        )

    def serve(self):
        request = Received(
            self.command, self.path, self.headers, self.read_body(), self.client_address[1]
        )
        self.server.requests.append(request)
        step = self.server.script.popleft() if self.server.script else Say()
        if callable(step):
            step(self)
        elif reply := self.server.held.get(self.path.split("?")[0].split("/responses/")[-1]):
            self.collect(reply)
        else:
            self.answer(request, Say(step) if isinstance(step, str) else step)

    do_GET = do_POST = do_DELETE = do_OPTIONS = serve


class Upstream(ThreadingHTTPServer):
    """A step of the script is a text, a Say, or a function that is given the Handler."""

    request_queue_size = socket.SOMAXCONN

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.script = deque()
        self.requests = []
        # By the token that was given with each refusal.
        self.refused = {}
        self.held = {}
        # The reasons for which the rules refused a request.
        self.refusals = []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
            self.url = f"https://localhost:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, request, client_address):
        # Tests kill the gateway, which resets its kept-alive connections.
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def take_refusals(self):
        """For a test that expects some."""
        taken, self.refusals = self.refusals, []
        return taken

    def will(self, *steps):
        self.script.extend(steps)

    @property
    def last(self):
        return self.requests[-1]
