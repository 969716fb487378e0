"""A running `nowline serve`."""

import http.client
import json
import os
import re
import subprocess
import threading
import time

from program import PROGRAM, SANITIZED, nowline

BEFORE_MIDNIGHT = "2026-03-22T23:45:00+08:00"
LAST_MINUTES = "2026-03-22T23:58:00+08:00"
AFTER_MIDNIGHT = "2026-03-23T00:02:00+08:00"
SUNDAY = "2026-03-22T20:00:00+08:00"
MONDAY = "2026-03-23T07:30:00+08:00"
WEDNESDAY = "2026-03-25T10:00:00+08:00"


def eventually(condition):
    deadline = time.monotonic() + 4
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return result


def asking(text="Hello", **fields):
    return {"model": "scripted", "messages": [{"role": "user", "content": text}], **fields}


class Gateway:
    def __init__(self, *arguments, env=None, program=PROGRAM):
        self.process = subprocess.Popen(
            [program, "serve", *map(str, arguments)],
            stderr=subprocess.PIPE,
            env={**os.environ, "NOWLINE_LISTEN": "127.0.0.1:0", **(env or {})},
            text=True,
        )
        self.lines = [self.process.stderr.readline()]
        self.port = int(re.search(r":(\d+)/v1", self.events("listening")[0]["url"])[1])
        self.url = f"http://127.0.0.1:{self.port}"
        self.reader = threading.Thread(target=self.read_log)
        self.reader.start()

    def read_log(self):
        with self.process.stderr:
            for line in self.process.stderr:
                self.lines.append(line)

    def events(self, name):
        return [event for event in map(json.loads, list(self.lines)) if event["event"] == name]

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=300 if SANITIZED else 120)

    def open(self, path, body=None, headers=None, method=None):
        """Gives the response with its body still unread."""
        connection = self.connect()
        body = json.dumps(body).encode() if isinstance(body, dict) else body
        connection.request(method or ("GET" if body is None else "POST"), path, body, headers or {})
        response = connection.getresponse()
        response.connection = connection
        return response

    def send(self, path, body=None, headers=None, method=None):
        response = self.open(path, body, headers, method)
        response.raw = response.read()
        response.json = lambda: json.loads(response.raw)
        response.connection.close()
        return response

    def chat(self, body, headers=None):
        return self.send("/v1/chat/completions", body, headers)

    def call(self, op, **fields):
        return self.send(f"/nowline/v1/{op}", fields).json()

    def metric(self, series):
        lines = self.send("/metrics").raw.decode().splitlines()
        values = dict(line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
        return float(values.get(f"nowline_{series}", 0))

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.reader.join()

    def stop(self):
        """Fails if the server crashed, or if a sanitizer complained."""
        if self.process.returncode is None:
            self.process.terminate()
            status = self.process.wait(timeout=60)
            self.reader.join()
            assert status == 0, "".join(self.lines)


def records(*filters):
    done = nowline("audit", "--json", *filters)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]
