"""Plays two turns through each recipe of docs/recipes.md. tests/clients/run installs the clients."""

import json
import os
import re
import secrets
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import textwrap
import time
import urllib.request
from contextlib import suppress
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import openai
import pytest
from playwright.sync_api import expect, sync_playwright

from conda import from_conda_forge
from gateway import Gateway, eventually, records
from program import ROOT
from replies import Say
from upstream import Upstream, notes_in

CLIENTS = ROOT / "build/clients"
NODE_MODULES = CLIENTS / "node/node_modules"
PAGE = (ROOT / "docs/recipes.md").read_text()
OLLAMA = "ollama=0.24.0=cpu*"

ZONE = "Asia/Shanghai"
# Each turn's word, and its distance from today.
TURNS = {"tomorrow": 1, "yesterday": -1}
QUESTIONS = ["What is due tomorrow?", "What was due yesterday?"]
PROVIDERS = r"https://(api\.openai\.com|api\.anthropic\.com|NAME\.openai\.azure\.com|generativelanguage\.googleapis\.com)"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def fetch(url, body=None, token=None):
    headers = {"Content-Type": "application/json"}
    headers |= {"Authorization": f"Bearer {token}"} if token else {}
    request = urllib.request.Request(url, body and json.dumps(body).encode(), headers)
    with urllib.request.urlopen(request, timeout=120) as response:
        return response.read().decode()


class Machine:
    """A new user's: an empty home, dummy keys, and free ports in place of the page's."""

    def __init__(self, home, upstream, proxy):
        self.home, self.upstream = home, upstream
        self.ports = {usual: free_port() for usual in (4000, 8080, 8787, 11434)}
        self.gateway, self.servers = None, []
        keys = ("OPENAI", "ANTHROPIC", "AZURE_OPENAI", "GEMINI")
        self.env = {f"{name}_API_KEY": "dummy" for name in keys} | {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "TZ": ZONE,
            "HTTP_PROXY": proxy,
            "HTTPS_PROXY": proxy,
            "NO_PROXY": "127.0.0.1",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "LITELLM_LOCAL_MODEL_COST_MAP": "True",
            "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
        }

    def url(self, usual):
        return f"http://127.0.0.1:{self.ports[usual]}"

    def snippets(self, heading, language):
        section = re.search(rf"^#+ {heading}\n(.*?)^## ", PAGE, flags=re.S | re.M)[1]
        section = re.sub(r"\b\d{4,5}\b", lambda n: str(self.ports.get(int(n[0]), n[0])), section)
        section = re.sub(PROVIDERS, self.upstream.url.removesuffix("/v1"), section)
        return re.findall(rf"^```{language}\n(.*?)^```", section, flags=re.S | re.M)

    def arguments(self, heading, command):
        lines = "".join(self.snippets(heading, "sh")).splitlines()
        found = [line.removeprefix(command) for line in lines if line.startswith(f"{command} ")]
        return [word for line in found for word in shlex.split(line, comments=True)]

    def export(self, heading):
        self.env |= dict(pair.split("=", 1) for pair in self.arguments(heading, "export"))

    def serve(self, heading="Recipes"):
        arguments = self.arguments(heading, "nowline serve")
        self.gateway = Gateway(*arguments, f"--listen=127.0.0.1:{self.ports[8787]}")

    def run(self, *command):
        done = subprocess.run(
            command,
            env=self.env,
            cwd=self.home,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def python(self, program, interpreter=sys.executable):
        return self.run(interpreter, "-c", f"QUESTIONS = {QUESTIONS}\n{program}")

    def start(self, *command, ready):
        log = self.home / "server.log"
        with log.open("w") as output:
            server = subprocess.Popen(
                command,
                env=self.env,
                cwd=self.home,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        self.servers.append(server)
        deadline = time.monotonic() + 600
        while server.poll() is None and time.monotonic() < deadline:
            with suppress(OSError):
                return fetch(ready)
            time.sleep(0.5)
        pytest.fail(log.read_text())

    def stop(self):
        for server in self.servers:
            with suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGKILL)
            server.wait()
        if self.gateway:
            self.gateway.stop()


@pytest.fixture
def machine(tmp_path, upstream):
    home = tmp_path / "home"
    home.mkdir()
    # A client that calls its makers gets no further than this proxy, which has no CONNECT.
    with Upstream() as proxy:
        made = Machine(home, upstream, proxy.url.removesuffix("/v1"))
        yield made
        made.stop()


def sound_notes(zone=ZONE, only_streamed=False):
    """Checks the audit record of each turn, and gives its note."""

    def turns():
        return [one for one in reversed(records()) if one["streamed"] or not only_streamed]

    eventually(lambda: len(turns()) >= len(TURNS))
    notes = []
    for record, (word, days) in zip(turns(), TURNS.items(), strict=True):
        now = datetime.fromisoformat(record["as_of"]).astimezone(ZoneInfo(zone))
        note = f'Now: {now:%F %A %H:%M} {zone}\n"{word}" = {now + timedelta(days):%F %a}'
        assert notes_in(record["note"]) == [note]
        assert (record["status"], record["verdict"], record["time_zone"]) == (200, "ok", zone)
        notes.append(note)
    return notes


def assert_two_turns(upstream, path, zone=ZONE, only_streamed=False):
    posts = [one for one in upstream.requests if one.method == "POST"]
    first, second = [one for one in posts if one.is_streamed or not only_streamed]
    notes = sound_notes(zone, only_streamed)

    assert {one.path.split("?")[0] for one in (first, second)} == {path}
    assert (first.notes, second.notes) == (notes[:1], notes)
    assert second.extends(first)
    for request, question, note in zip((first, second), QUESTIONS, notes, strict=True):
        newest = [one for one in request.prompt if one.get("role") == "user"][-1]
        assert question in json.dumps(newest)
        assert notes_in(newest) == [note]


def chat_through(client, model, **options):
    messages = []
    for question in QUESTIONS:
        messages.append({"role": "user", "content": question})
        reply = client.chat.completions.create(model=model, messages=messages, **options)
        messages.append(reply.choices[0].message)
        yield reply


CHAT = """
messages = []
for question in QUESTIONS:
    messages.append({"role": "user", "content": question})
%s
    messages.append(reply.choices[0].message)
    assert messages[-1].content == "Noted."
"""


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_litellm_sdk(machine, upstream, provider):
    machine.serve()
    (call,) = machine.snippets("LiteLLM SDK", "python")
    if provider == "anthropic":
        call = call.replace("openai/gpt-4.1", "anthropic/claude-sonnet-4-5").replace("/v1", "")

    machine.python(CHAT % textwrap.indent(call, "    "), CLIENTS / "litellm/bin/python")

    assert_two_turns(upstream, "/v1/chat/completions" if provider == "openai" else "/v1/messages")


@pytest.mark.parametrize("place", ["in front", "behind"])
def test_litellm_proxy(machine, upstream, place):
    config, forwarding = machine.snippets("LiteLLM proxy", "yaml")
    if place == "behind":
        config = config.replace(upstream.url, f"{machine.url(8787)}/v1") + forwarding
    (machine.home / "litellm.yaml").write_text(config)
    key = machine.env["LITELLM_MASTER_KEY"] = f"sk-{secrets.token_hex(32)}"
    machine.serve("LiteLLM proxy" if place == "in front" else "Recipes")
    machine.start(
        CLIENTS / "litellm/bin/litellm",
        *machine.arguments("LiteLLM proxy", "litellm"),
        ready=f"{machine.url(4000)}/health/liveliness",
    )
    client = openai.OpenAI(
        base_url=f"{machine.url(8787 if place == 'in front' else 4000)}/v1",
        api_key=key,
        default_headers={"x-nowline-time-zone": ZONE},
    )

    replies = list(chat_through(client, "chat"))

    assert replies[-1].choices[0].message.content == "Noted."
    assert_two_turns(upstream, "/v1/chat/completions")


@pytest.mark.parametrize("route", ["chat/completions", "responses"])
def test_langchain(machine, upstream, route, streamed):
    machine.serve()
    (setup,) = machine.snippets("LangChain", "python")
    options = f"use_responses_api={route == 'responses'}, streaming={streamed},"
    turns = """
messages = []
for question in QUESTIONS:
    messages.append(("user", question))
    messages.append(model.invoke(messages))
    assert messages[-1].text == "Noted."
"""

    machine.python(setup.replace("ChatOpenAI(", f"ChatOpenAI({options}") + turns)

    assert_two_turns(upstream, f"/v1/{route}")


@pytest.mark.parametrize("route", ["chat/completions", "responses"])
def test_vercel_ai_sdk(machine, upstream, route, streamed):
    machine.serve()
    (setup,) = machine.snippets("Vercel AI SDK", "js")
    if route != "responses":
        setup = setup.replace('openai("', 'openai.chat("')
    turns = f"""
import {{ {"streamText" if streamed else "generateText"} as ask }} from "ai";
const messages = [];
for (const content of {QUESTIONS}) {{
  messages.push({{ role: "user", content }});
  const result = await ask({{ model, messages }});
  console.log(await result.text);
  messages.push(...(await result.response).messages);
}}
"""
    (machine.home / "node_modules").symlink_to(NODE_MODULES)
    (machine.home / "chat.mjs").write_text(setup + turns)

    assert machine.run("node", "chat.mjs").split() == ["Noted."] * 2
    assert_two_turns(upstream, f"/v1/{route}")
    assert (b"item_reference" in upstream.last.raw) == (route == "responses")


def answer_as_asked(handler):
    """Lists one model, and answers in the name of the model that was asked, as a provider does."""
    request = next(one for one in handler.server.requests if one.headers is handler.headers)
    if request.method == "GET":
        return handler.respond(200, {"data": [{"id": "gpt-4.1"}]})
    handler.answer(request, Say(extra={"model": request.body["model"]}))


def test_open_webui(machine, upstream):
    machine.serve()
    machine.export("Open WebUI")
    machine.env |= {
        "DATA_DIR": str(machine.home),
        "OFFLINE_MODE": "true",
        "ENABLE_OLLAMA_API": "false",
        "WEBUI_AUTH": "false",
    }
    upstream.will(*[answer_as_asked] * 100)
    site = machine.url(8080)
    machine.start(
        CLIENTS / "open-webui/bin/open-webui",
        *machine.arguments("Open WebUI", "open-webui"),
        ready=f"{site}/health",
    )
    token = json.loads(fetch(f"{site}/api/v1/auths/signin", {"email": "", "password": ""}))["token"]
    (system,) = machine.snippets("Open WebUI", "text")
    model = {"id": "chat", "name": "Chat", "base_model_id": "gpt-4.1", "meta": {}}
    fetch(f"{site}/api/v1/models/create", model | {"params": {"system": system}}, token)
    fetch(f"{site}/api/v1/users/user/settings/update", {"ui": {"showChangelog": False}}, token)

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), env=machine.env
        )
        page = browser.new_page(timezone_id="America/Denver")
        page.goto(f"{site}/?model=chat")
        for count, question in enumerate(QUESTIONS, 1):
            page.locator("#chat-input").fill(question, timeout=120_000)
            page.locator("#send-message-button").click()
            expect(page.locator("#response-content-container", has_text="Noted.")).to_have_count(
                count, timeout=60_000
            )
        chat = page.url.rsplit("/", 1)[1]

    # Between the turns, which are streamed, it asks for a title, tags and follow-up questions.
    assert_two_turns(upstream, "/v1/chat/completions", "America/Denver", only_streamed=True)
    assert {(one["conversation"], one["verdict"]) for one in records()} == {(chat, "ok")}


def test_ollama(machine):
    if not os.environ.get("GGUF_MODEL"):
        pytest.skip("NOT TESTED: Ollama needs a small chat model. Name its file in GGUF_MODEL.")
    ollama = from_conda_forge(CLIENTS / "ollama", OLLAMA) + "/ollama"
    machine.env |= {"OLLAMA_HOST": machine.url(11434), "OLLAMA_NO_CLOUD": "1"}
    # With this, Ollama logs each prompt as the model gets it.
    machine.env["OLLAMA_DEBUG"] = "2"
    machine.start(ollama, "serve", ready=machine.url(11434))
    (machine.home / "Modelfile").write_text(f"FROM {os.environ['GGUF_MODEL']}\n")
    machine.run(ollama, "create", "small")
    machine.serve("Ollama")
    client = openai.OpenAI(base_url=f"{machine.url(8787)}/v1", api_key="dummy")

    # So few tokens hold no date for the check to find fault with.
    list(chat_through(client, "small", max_tokens=3, temperature=0))

    log = (machine.home / "server.log").read_text()
    first, second = map(json.loads, re.findall(r'msg="completion request" prompt=(".*")', log))
    assert notes_in(second[second.index(QUESTIONS[0]) :]) == sound_notes()
    assert second.startswith(first)


@pytest.mark.parametrize("api", ["deployments/chat", "v1"])
def test_azure_openai(machine, upstream, api):
    machine.serve("Azure OpenAI")
    (setup,) = machine.snippets("Azure OpenAI", "python")
    if api == "v1":
        setup = re.sub(r'azure_endpoint="(.*)",\n.*', r'base_url="\1/openai/v1",', setup)
        setup = setup.replace("AzureOpenAI", "OpenAI")
    call = '    reply = client.chat.completions.create(model="chat", messages=messages)'

    machine.python(setup + CHAT % call)

    assert_two_turns(upstream, f"/openai/{api}/chat/completions")


def test_gemini(machine, upstream, streamed):
    machine.serve("Gemini")
    (setup,) = machine.snippets("Gemini", "python")
    parts = "chat.send_message_stream(question)" if streamed else "[chat.send_message(question)]"
    turns = f"""
chat = client.chats.create(model="gemini-2.5-flash")
for question in QUESTIONS:
    assert "".join(part.text or "" for part in {parts}) == "Noted."
"""

    machine.python(setup + turns)

    method = "streamGenerateContent" if streamed else "generateContent"
    assert_two_turns(upstream, f"/v1/models/gemini-2.5-flash:{method}")


def test_claude_code(machine, upstream):
    machine.serve()
    machine.export("Claude Code")
    # It sends signed reasoning back only to the model that wrote it.
    upstream.will(*[answer_as_asked] * 10)
    claude = next(NODE_MODULES.glob("@anthropic-ai/claude-code-linux-*64/claude"))

    assert machine.run(claude, "-p", QUESTIONS[0]).strip() == "Noted."
    assert machine.run(claude, "-p", "--continue", QUESTIONS[1]).strip() == "Noted."

    assert_two_turns(upstream, "/v1/messages")
    assert b'"signature"' in upstream.last.raw


def with_system_zone(machine, zone):
    """The start of a command that sees an /etc of its own, since Codex does not go by TZ."""
    if subprocess.run(["unshare", "-rm", "true"]).returncode != 0:
        pytest.skip("NOT TESTED: Codex's own zone, as user namespaces are not allowed here.")
    (machine.home / "etc").mkdir()
    (machine.home / "etc/localtime").symlink_to(f"/usr/share/zoneinfo/{zone}")
    return ["unshare", "-rm", "sh", "-c", 'mount --bind etc /etc && exec "$@"', "sh"]


@pytest.mark.parametrize("variant", ["own zone", "zone in the URL", "websocket"])
def test_codex(machine, upstream, variant):
    machine.serve()
    config, _ = machine.snippets("Codex", "toml")
    codex = [NODE_MODULES / ".bin/codex", "exec", "--skip-git-repo-check"]
    if variant == "own zone":
        codex = with_system_zone(machine, ZONE) + codex
    else:
        config = config.replace("/v1", f"/tz/{ZONE}/v1")
    if variant == "websocket":
        config += "supports_websockets = true\n"
    config += "[analytics]\nenabled = false\n[features]\nplugins = false\napps = false\n"
    (machine.home / ".codex").mkdir()
    (machine.home / ".codex/config.toml").write_text(config)

    assert machine.run(*codex, QUESTIONS[0]).strip() == "Noted."
    assert machine.run(*codex, "resume", "--last", QUESTIONS[1]).strip() == "Noted."

    assert_two_turns(upstream, "/v1/responses")
    assert machine.gateway.metric('refusals_total{status="426"}') == 2 * (variant == "websocket")
