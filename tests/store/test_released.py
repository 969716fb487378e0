"""What earlier releases stored opens whole, and its conversations go on with their prefixes.

The files in released/ never change. Beside each store is what its release read from it.
"""

import gzip
import json
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import pytest

import replies
from chats import OpenAiChat
from gateway import AFTER_MIDNIGHT, WEDNESDAY, eventually, records
from postgresql import running_postgresql
from program import batch, nowline
from replies import Say
from upstream import notes_in, prompt_of

RELEASED = Path(__file__).with_name("released")
CHAT, RESPONSES, ANTHROPIC = "openai-chat", "openai-responses", "anthropic"
PATHS = {CHAT: "/v1/chat/completions", RESPONSES: "/v1/responses", ANTHROPIC: "/v1/messages"}


@dataclass
class Talk:
    """A conversation as its application keeps it."""

    name: str
    protocol: str
    # "gateway", "prepare", or "prepare and check".
    via: str = "gateway"
    headers: dict = field(default_factory=dict)
    fields: dict = field(default_factory=dict)
    history: list = field(default_factory=list)
    # The provider holds the history, under previous_response_id.
    held: bool = False
    awaits_model: bool = False
    # The last request that went upstream, and its audit record.
    sent: dict = field(default_factory=dict)
    id: str = ""

    def add(self, role, content):
        # Each conversation has words of its own, so that none is found by another's turns.
        content = f"{content} ({self.name})" if isinstance(content, str) else content
        self.history.append({"role": role, "content": content})

    def body(self):
        system = f"You serve {self.name}."
        shapes = {
            CHAT: {"messages": [{"role": "system", "content": system}, *self.history]},
            RESPONSES: {"instructions": system, "input": self.history},
            ANTHROPIC: {"system": system, "messages": self.history, "max_tokens": 2000},
        }
        return {"model": "scripted", **shapes[self.protocol], **self.fields}

    def send(self, ends, at, *answers):
        gateway, upstream = ends
        answers = answers or [Say(f"Noted for {self.name}, message {len(self.history)}.")]
        if self.via == "gateway":
            upstream.will(*answers)
            headers = {"x-nowline-as-of": at, "x-nowline-time-zone": "Asia/Shanghai"}
            headers["x-api-key" if self.protocol == ANTHROPIC else "authorization"] = "key"
            response = gateway.send(PATHS[self.protocol], self.body(), headers | self.headers)
            assert response.status == 200, (self.name, response.raw)
            self.sent, self.id = upstream.last.body, response.headers["x-nowline-id"]
            return self.take(response.json())

        context = {"as_of": at, "time_zone": "Asia/Shanghai"}
        prepared = gateway.call("prepare", body=self.body(), protocol=self.protocol, **context)
        self.sent, self.id = prepared["body"], prepared["id"]
        if self.via == "prepare and check":
            assert gateway.call("check", text=answers[0].text, id=self.id)["ok"]
        spell = {CHAT: replies.chat_reply, RESPONSES: replies.responses_reply}
        return self.take(spell.get(self.protocol, replies.anthropic_reply)(answers[0], 0))

    def take(self, reply):
        """Keeps a reply, and answers its tool calls."""
        if self.protocol == CHAT:
            said = [reply["choices"][0]["message"]]
            results = [
                {"role": "tool", "tool_call_id": call["id"], "content": self.name}
                for call in said[0].get("tool_calls", [])
            ]
        elif self.protocol == RESPONSES:
            said = reply["output"]
            results = [
                {"type": "function_call_output", "call_id": call["call_id"], "output": self.name}
                for call in said
                if call["type"] == "function_call"
            ]
        else:
            said = [{"role": "assistant", "content": reply["content"]}]
            blocks = [
                {"type": "tool_result", "tool_use_id": call["id"], "content": self.name}
                for call in reply["content"]
                if call["type"] == "tool_use"
            ]
            results = [{"role": "user", "content": blocks}] if blocks else []
        self.history = self.history + said + results
        self.awaits_model = bool(results)
        if self.held:
            self.history, self.fields["previous_response_id"] = [], reply["id"]


def readings(ids):
    """What each request that reads the store gives, by label."""
    requests = {
        "recall": {"op": "recall", "conversation": "chat"},
        "documents": {"op": "documents", "collection": "shop"},
        "collections": {"op": "collections"},
        "search": {"op": "search", "collection": "shop", "text": "refunds 电子发票 shipping"},
        "traffic": {"op": "traffic", "period": "2000-01-01 to 9000-01-01"},
        "audit": {"op": "audit", "limit": 1000},
        "verdict": {"op": "audit", "verdict": "model_error"},
    } | {f"{op} {one}": {"op": op, "id": one} for one in ids for op in ("timeline", "replay")}
    results = batch(requests.values(), "--now", WEDNESDAY, "--tz=Asia/Shanghai")
    assert not [result for result in results if "error" in result]
    for record in (one for result in results for one in result.get("records", [])):
        record["earlier_turn"] = type(record["earlier_turn"]).__name__
    return dict(zip(requests, results, strict=True))


def load(name):
    return gzip.decompress((RELEASED / name).read_bytes())


def differences(stored, read, path=""):
    """A result may have gained fields. `unexpected` only repeated each finding's `found`."""
    if isinstance(stored, dict) and isinstance(read, dict):
        for key in stored.keys() - {"unexpected"}:
            yield from differences(stored[key], read.get(key, "missing"), f"{path}/{key}")
    elif isinstance(stored, list) and isinstance(read, list) and len(stored) == len(read):
        for index, pair in enumerate(zip(stored, read, strict=True)):
            yield from differences(*pair, f"{path}/{index}")
    elif read != (pytest.approx(stored, abs=1e-6) if isinstance(stored, float) else stored):
        yield f"{path} was {stored!r}, and is {read!r}"


@pytest.fixture
def sqlite(tmp_path):
    file = tmp_path / "data/nowline/nowline.db"
    file.parent.mkdir(parents=True)
    file.write_bytes(load("sqlite.db.gz"))


@pytest.fixture
def postgresql(monkeypatch):
    with running_postgresql() as server:
        monkeypatch.setenv("NOWLINE_STORE", server.url)
        restore = [f"{server.programs}/psql", "-qX", "-vON_ERROR_STOP=1", server.url]
        subprocess.check_output(restore, input=load("postgresql.sql.gz"))
        yield


def prefix_of(talk):
    """What the next request must begin with."""
    prompt = prompt_of(talk.sent)
    if talk.held:
        return prompt[:1]
    # A prefill comes back with the rest of its answer.
    return prompt[:-1] if prompt[-1].get("role") == "assistant" else prompt


@pytest.mark.parametrize("store", ["sqlite", "postgresql"])
def test_it_opens_whole_and_each_conversation_goes_on(store, request, serve, upstream, monkeypatch):
    monkeypatch.setenv("NOWLINE_RETENTION_DAYS", "0")
    monkeypatch.setenv("NOWLINE_AUDIT_RETENTION_DAYS", "0")
    request.getfixturevalue(store)
    recorded = json.loads(load(f"{store}.json.gz"))

    read = readings(recorded["ids"])
    # These are worded afresh for each request, from the variables and hits beside them.
    del recorded["readings"]["recall"]["prompt"], recorded["readings"]["search"]["query"]["text"]
    broken = list(differences(recorded["readings"], read))

    gateway = serve()
    talks = [Talk(**fields) for fields in recorded["talks"]]
    timelines = [recorded["readings"][f"timeline {talk.id}"]["turns"] for talk in talks]
    for talk in talks:
        for at in (WEDNESDAY, "2026-03-26T10:00:00+08:00"):
            prefix = prefix_of(talk)
            if not talk.awaits_model:
                talk.add("user", f"Anything else on {at[:10]}?")
            talk.send((gateway, upstream), at)
            prompt = prompt_of(talk.sent)
            if prompt[: len(prefix)] != prefix:
                broken.append(f"{talk.name} began with {prefix}, and is now {prompt}")
            assert at[:10] in notes_in(prompt[-1])[-1], talk.name
    gateway.stop()

    later = batch({"op": "timeline", "id": talk.id} for talk in talks)
    for talk, before, after in zip(talks, timelines, later, strict=True):
        broken += differences(before, after["turns"][:-2], f"timeline of {talk.name}")
    assert not broken, "\n".join(broken)


def test_an_outbox_file_is_stored(serve, upstream, tmp_path):
    (tmp_path / "data/nowline/outbox").mkdir(parents=True)
    waiting = Path(shutil.copy(RELEASED / "outbox.json", tmp_path / "data/nowline/outbox"))
    chat = OpenAiChat(serve("--retention-days=0", "--audit-retention-days=0"))
    eventually(lambda: not waiting.exists())
    assert [one["verdict"] for one in records()] == ["model_error"]

    chat.history = [
        {"role": "user", "content": "What is due tomorrow?"},
        {"role": "assistant", "content": "Nothing until February 30, 2026."},
    ]
    chat.say("And now?", AFTER_MIDNIGHT)
    assert upstream.last.notes[0].startswith("Now: 2026-03-22 Sunday 23:45")


def test_a_router_file_is_read():
    def route(question):
        flags = ["--router=calibrated", "--router-file", RELEASED / "router.txt", "--json"]
        return json.loads(nowline("route", question, *flags).stdout)["retrieve"]

    assert route("what is the price of item 99")
    assert not route("what is the colour of item 99")
