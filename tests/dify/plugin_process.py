"""Stands in for Dify's plugin daemon: runs an unpacked plugin, and speaks the SDK's stdio protocol."""

import itertools
import json
import subprocess


class PluginError(Exception):
    def __init__(self, sent):
        super().__init__(sent["message"])
        self.sent = sent


class PluginProcess:
    def __init__(self, python, folder):
        self.process = subprocess.Popen(
            [python, "-m", "main"],
            cwd=folder,
            env={"INSTALL_METHOD": "local", "PYTHONUNBUFFERED": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        self.sessions = itertools.count()
        # All that it has written, its log included.
        self.lines = []
        self.manifest = next(one for one in self.events() if one.get("type") == "plugin")

    def events(self):
        for line in self.process.stdout:
            self.lines.append(line)
            if line.startswith("{"):
                yield json.loads(line)
        raise AssertionError("The plugin ended:\n" + "".join(self.lines))

    def request(self, action, conversation_id=None, **data):
        session = str(next(self.sessions))
        data = {"type": "tool", "action": action, "user_id": "ann", "provider": "nowline", **data}
        request = {"session_id": session, "conversation_id": conversation_id, "event": "request"}
        print(json.dumps(request | {"data": data}), file=self.process.stdin, flush=True)

        chunks = []
        for event in self.events():
            if event.get("session_id") != session:
                continue
            if event["data"]["type"] == "end":
                return chunks
            if event["data"]["type"] == "error":
                raise PluginError(event["data"]["data"])
            chunks.append(event["data"]["data"])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        # The SDK does not end at the end of its input.
        self.process.kill()
        self.process.communicate()
