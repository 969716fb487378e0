"""What the release stored opens whole, and its conversations go on with their prefixes."""

import json
import shutil
import sqlite3
import subprocess
from contextlib import closing
from dataclasses import asdict, dataclass, field

import pytest
from recording import RECORDING, differences, load, save

import replies
from gateway import AFTER_MIDNIGHT, BEFORE_MIDNIGHT, LAST_MINUTES, MONDAY, SUNDAY, WEDNESDAY
from policies import POLICIES
from postgresql import running_postgresql
from program import batch
from replies import Say
from upstream import notes_in, prompt_of

CHAT, RESPONSES, ANTHROPIC = "openai-chat", "openai-responses", "anthropic"
PATHS = {CHAT: "/v1/chat/completions", RESPONSES: "/v1/responses", ANTHROPIC: "/v1/messages"}
IMAGES = {
    CHAT: {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}},
    RESPONSES: {"type": "input_image", "image_url": "data:image/png;base64,AAAA"},
    ANTHROPIC: {
        "type": "image",
        "source": {"type": "base64", "media_type": "image/png", "data": "AAAA"},
    },
}
TWO_CALLS = [("stock", {"day": "2026-03-22", "n": 1.5}), ("price", {"item": "茶"})]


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

    def say(self, ends, text, at, *answers):
        self.add("user", text)
        self.send(ends, at, *answers)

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


def two_turns(talk, ends, first="What is due tomorrow?", *answers):
    talk.say(ends, first, BEFORE_MIDNIGHT, *answers)
    talk.say(ends, "And this week?", AFTER_MIDNIGHT)


def tool_loop(talk, ends):
    talk.say(ends, "What sold today?", BEFORE_MIDNIGHT, Say("", calls=TWO_CALLS))
    talk.send(ends, LAST_MINUTES, Say("One more.", calls=TWO_CALLS[:1]))
    talk.send(ends, AFTER_MIDNIGHT)
    # It ends in the middle of a second loop.
    talk.say(ends, "And yesterday?", MONDAY, Say("", calls=TWO_CALLS))


def two_user_messages(talk, ends):
    talk.add("user", "I moved yesterday.")
    two_turns(talk, ends)


def greeting(talk, ends):
    talk.add("assistant", "How can I help?")
    two_turns(talk, ends)


def image(talk, ends):
    kind = "input_text" if talk.protocol == RESPONSES else "text"
    two_turns(talk, ends, [{"type": kind, "text": f"Today's {talk.name}?"}, IMAGES[talk.protocol]])


def lone_surrogate(talk, ends):
    two_turns(talk, ends, "Cut \ud83d short today")


def retry(talk, ends):
    talk.headers["x-nowline-check"] = "retry"
    two_turns(talk, ends, "When is it due?", "On February 30, 2026.", f"Soon, for {talk.name}.")
    assert len([one for one in prompt_of(talk.sent) if one.get("role") == "user"]) == 3


def notice(talk, ends):
    talk.headers["x-nowline-check"] = "annotate"
    two_turns(talk, ends, "When is it due?", f"On February 30, 2026, for {talk.name}.")


def sliding_window(talk, ends):
    talk.say(ends, "Is it open today?", SUNDAY)
    two_turns(talk, ends)
    del talk.history[:2]
    talk.say(ends, "And next month?", MONDAY)


def prefill(talk, ends):
    for text, at in (("Is it open today?", SUNDAY), ("And tomorrow?", MONDAY)):
        talk.add("user", text)
        talk.add("assistant", "The answer")
        talk.send(ends, at, " is yes.")
        talk.history.pop()
        talk.history[-1]["content"] += " is yes."


def previous_response(talk, ends):
    talk.held = True
    two_turns(talk, ends)


def passages(talk, ends):
    talk.headers["x-nowline-collection"] = "shop"
    two_turns(talk, ends, "How do refunds work?")
    assert "allows two weeks" in json.dumps(talk.sent)


def signed_thinking(talk, ends):
    talk.fields["thinking"] = {"type": "enabled", "budget_tokens": 1024}
    tool_loop(talk, ends)


def chinese(talk, ends):
    talk.headers |= {"x-nowline-locale": "zh-CN", "x-nowline-conversation": talk.name}
    talk.say(ends, "明天有什么安排？", BEFORE_MIDNIGHT, "没有安排。")
    talk.say(ends, "那上周呢？", AFTER_MIDNIGHT, "也没有。")


def end_user(talk, ends):
    talk.fields |= (
        {"metadata": {"user_id": "ann"}} if talk.protocol == ANTHROPIC else {"user": "ann"}
    )
    two_turns(talk, ends)


def prepared(talk, ends):
    talk.via = "prepare"
    two_turns(talk, ends)


def prepared_and_checked(talk, ends):
    talk.via = "prepare and check"
    two_turns(talk, ends)


IN_EACH = [tool_loop, two_user_messages, greeting, image, lone_surrogate, retry, notice]
IN_EACH += [sliding_window, passages, chinese, end_user, prepared, prepared_and_checked]
SCRIPTS = [(script, protocol) for script in IN_EACH for protocol in PATHS]
SCRIPTS += [(prefill, CHAT), (prefill, ANTHROPIC)]
SCRIPTS += [(previous_response, RESPONSES), (signed_thinking, ANTHROPIC)]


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


def fill(serve, upstream):
    values = {"last_key_conclusion": "退货上升。", "contract": "It ends tomorrow."}
    # Not the default, so that a guard that was made anew differs from the stored one.
    gateway = serve("--recent-days=21", "--keep-text")
    context = {"as_of": SUNDAY, "time_zone": "Asia/Shanghai"}
    gateway.call("ingest", collection="shop", documents=POLICIES, **context)
    gateway.call(
        "remember", conversation="chat", values=values, lifetimes={"contract": "lasting"}, **context
    )
    talks = []
    for script, protocol in SCRIPTS:
        talks.append(Talk(f"{script.__name__} in {protocol}", protocol))
        script(talks[-1], (gateway, upstream))
    gateway.stop()
    ids = [one["id"] for one in batch([{"op": "audit", "limit": 1000}])[0]["records"]]
    return json.dumps({"talks": list(map(asdict, talks)), "ids": ids, "readings": readings(ids)})


@pytest.fixture
def sqlite(serve, upstream, tmp_path):
    file = tmp_path / "data/nowline/nowline.db"
    if RECORDING:
        save("sqlite.json.gz", fill(serve, upstream).encode())
        with closing(sqlite3.connect(file)) as database:
            database.execute("VACUUM INTO ?", [str(tmp_path / "copy.db")])
        save("sqlite.db.gz", (tmp_path / "copy.db").read_bytes())
        shutil.rmtree(file.parent)
    file.parent.mkdir(parents=True)
    file.write_bytes(load("sqlite.db.gz"))


@pytest.fixture
def postgresql(serve, upstream, monkeypatch):
    def run(program, *arguments, **options):
        command = [f"{server.programs}/{program}", *arguments, server.url]
        return subprocess.check_output(command, **options)

    with running_postgresql() as server:
        monkeypatch.setenv("NOWLINE_STORE", server.url)
        if RECORDING:
            save("postgresql.json.gz", fill(serve, upstream).encode())
            dump = run("pg_dump", "--no-owner", "--clean", "--if-exists")
            # An older psql does not know \restrict.
            lines = dump.splitlines(keepends=True)
            guards = (b"\\restrict", b"\\unrestrict")
            save("postgresql.sql.gz", b"".join(x for x in lines if not x.startswith(guards)))
        run("psql", "-qX", "-vON_ERROR_STOP=1", input=load("postgresql.sql.gz"))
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

    broken = list(differences(recorded["readings"], readings(recorded["ids"])))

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
