import json
import re

import pytest
from recording import assert_kept, masked
from released_requests import SIGNED, TOOL_CALLS

from gateway import WEDNESDAY, asking, eventually
from policies import ingest
from program import nowline
from replies import Say

# With spacing, an unknown field and a number's spelling that must all pass through.
BODIES = {
    "/v1/chat/completions": '"messages": [{"role":"system", "content":"Be brief."},  {"role":"user","content":"What is due this week?"}]',
    "/v1/responses": '"instructions":"Be brief.",  "input": "What is due this week?"',
    "/v1/messages": '"system":[{"type":"text","text":"Be brief."}],  "messages": [{"role":"user","content":[{"type":"text","text":"What is due this week?","cache_control":{"type":"ephemeral"}}]}]',
}
COUNTING = {"/v1/responses": "/input_tokens", "/v1/messages": "/count_tokens"}
HEADERS = {
    "authorization": "Bearer key",
    "content-type": "application/json",
    "x-nowline-as-of": WEDNESDAY,
}
WRONG = "February 30"
CHAT = "/v1/chat/completions"


def body_of(path, more=""):
    return f'{{ "model":"scripted", "own": 1.50e0, {more}{BODIES[path]} }}'.encode()


def without_advice(text):
    """The notice after an answer and the follow-up of a retry quote the fault in free words."""
    string = r'(?:[^"\\]|\\.)*'
    text = re.sub(rf"(?<=\\n\\n){string}{WRONG}{string}", "<notice>", text)
    return re.sub(rf'(?<="user","content":"){string}{WRONG}{string}', "<follow-up>", text)


def events_in(text):
    """A stream's lines, with the data as values."""
    lines = [line for line in text.splitlines() if line]
    return [json.loads(line[6:]) if line.startswith("data: {") else line for line in lines]


def exchange(gateway, upstream, path, body, *answers, audited=True, **options):
    """What goes upstream, what comes back, and what is recorded."""
    upstream.requests.clear()
    upstream.will(*answers)
    ours = {f"x-nowline-{name.replace('_', '-')}": value for name, value in options.items()}
    reply = gateway.send(path, body, HEADERS | ours)
    text, kind = without_advice(reply.raw.decode()), reply.headers.get_content_type()
    seen = {
        "sent": [
            {
                "path": one.path,
                "headers": [one.headers[name] for name in ("authorization", "anthropic-beta")],
                "leaked": [name for name in one.headers if name.lower().startswith("x-nowline")],
                "bytes": without_advice(one.raw.decode()),
            }
            for one in upstream.requests
        ],
        "status": reply.status,
        "type": kind,
        "headers": {
            name.lower(): value
            for name, value in reply.headers.items()
            if name.lower().startswith(("x-nowline", "retry-after"))
        },
        "reply": events_in(text) if kind == "text/event-stream" else json.loads(text),
    }
    if audited:
        identifier = reply.headers["x-nowline-id"]
        seen["record"] = eventually(lambda: gateway.call("audit", id=identifier)["records"])
    return masked(seen)


@pytest.mark.parametrize("path", BODIES)
def test_each_protocol(path, serve, upstream):
    gateway = serve("--tz=Asia/Shanghai")
    plain, streamed = body_of(path), body_of(path, '"stream":true, ')

    def send(*arguments, **options):
        return exchange(gateway, upstream, path, *arguments, **options)

    results = {
        "plain": send(plain, "On 2026-03-27.", conversation="chat", time_zone="Europe/Paris"),
        "streamed": send(streamed, "Soon."),
        "annotate": send(plain, WRONG, check="annotate"),
        "annotate, streamed": send(streamed, WRONG, check="annotate"),
        "retry": send(plain, WRONG, "On 2026-03-27.", check="retry"),
    }
    if path in COUNTING:
        results["count"] = exchange(gateway, upstream, path + COUNTING[path], plain, audited=False)

    assert_kept(f"gateway-{path.split('/')[2]}.jsonl", results)


def test_the_gateways_options_and_metrics(serve, upstream):
    ingest()
    gateway = serve()
    other = serve("--placement=system", "--move-clock-time", "--keep-text")
    clock = {"role": "system", "content": "It is 2026-03-25 02:00:00. Be brief."}
    wrong_year = Say("", calls=[("orders", {"day": "2024-03-24"})])

    def send(*arguments, **options):
        return exchange(gateway, upstream, *arguments, **options)

    def refuse(handler):
        handler.respond(429, {"error": {"code": "slow_down", "message": ""}}, {"Retry-After": "3"})

    results = {"collection": send(CHAT, asking("How do refunds work?"), collection="shop")}
    assert "The refund policy now allows two weeks." in upstream.last.notes[0]
    results |= {
        "zone in the path": send("/tz/America/New_York" + CHAT, asking(), check="off"),
        "locale": send(CHAT, asking("明天呢？"), locale="zh-CN"),
        "tool call": send(CHAT, asking("What sold yesterday?"), wrong_year),
        "disabled": send(CHAT, body_of(CHAT), enabled="false"),
        "signed": send("/v1/messages", SIGNED),
        "refused upstream": send(CHAT, asking(), refuse),
        "bad zone": send(CHAT, asking(), time_zone="CST", audited=False),
        "bad zone, Anthropic": send("/v1/messages", asking(), time_zone="CST", audited=False),
        "other path": send("/v1/models?limit=1", None, audited=False),
        "settings": exchange(
            other, upstream, CHAT, asking(messages=[clock, *asking()["messages"]])
        ),
    }
    assert gateway.chat(asking(), {"x-nowline-check": "loudly"}).status == 400
    metrics = gateway.send("/metrics").raw.decode()
    results["metric types"] = dict(re.findall(r"^# TYPE (\S+) (\S+)", metrics, flags=re.M))
    results["series"] = dict.fromkeys(
        re.findall(r"^(\w+(?:\{(?!le=).*\})?)", metrics, flags=re.M), 1
    )

    assert_kept("gateway-options.jsonl", results)


def test_dify_health_and_the_token(serve):
    ingest()
    gateway = serve("--now", WEDNESDAY, "--tz=Asia/Shanghai", "--token=secret")
    asked = {"knowledge_id": "shop", "query": "refunds and shipping"}
    condition = {"name": ["region"], "comparison_operator": "is", "value": "EU"}

    def send(path, body=None, token="secret"):
        reply = gateway.send(path, body, {"authorization": f"Bearer {token}"})
        kind = reply.headers.get_content_type()
        return [reply.status, reply.json() if kind == "application/json" else kind]

    results = {
        "healthz": send("/healthz", token=""),
        "metrics": send("/metrics", token=""),
        "inspector": send("/", token=""),
        "no token": send("/nowline/v1/now", {}, token="other"),
        "not JSON": send("/nowline/v1/now", b"{"),
        "registration": send("/retrieval", {}),
        "retrieval": send(
            "/retrieval", asked | {"retrieval_setting": {"top_k": 2, "score_threshold": 0.1}}
        ),
        "condition": send(
            "/retrieval",
            asked | {"metadata_condition": {"logical_operator": "and", "conditions": [condition]}},
        ),
        "no collection": send("/retrieval", asked | {"knowledge_id": "missing"}),
        "retrieval, no token": send("/retrieval", asked, token="other"),
    }

    assert_kept("routes.jsonl", masked(results))


def mcp_messages(version):
    client = {"name": "test", "version": "1"}
    hello = {"protocolVersion": version, "capabilities": {}, "clientInfo": client}
    meta = {f"io.modelcontextprotocol/{name}": value for name, value in hello.items()}
    meta["io.modelcontextprotocol/clientCapabilities"] = meta.pop(
        "io.modelcontextprotocol/capabilities"
    )
    stateless = version >= "2026"
    calls = [("server/discover", {}) if stateless else ("initialize", hello), ("tools/list", {})]
    calls += [("tools/call", {"name": name, "arguments": given}) for name, given in TOOL_CALLS]
    calls += [("tools/call", {"name": "missing"}), ("ping", {}), ("missing", {})]
    return [
        {"jsonrpc": "2.0", "id": number, "method": method}
        | {"params": params | ({"_meta": meta} if stateless else {})}
        for number, (method, params) in enumerate(calls)
    ]


def mcp_replies(lines):
    # The server's version is the release's.
    unversioned = (re.sub(r'"version":\s*"[^"]*"', '"version":""', line) for line in lines)
    return {f"reply {reply['id']}": masked(reply) for reply in map(json.loads, unversioned)}


@pytest.mark.parametrize("version", ["2025-11-25", "2026-07-28"])
def test_mcp(version, serve):
    ingest()
    gateway = serve("--now", WEDNESDAY, "--tz=Asia/Shanghai")
    messages = mcp_messages(version)

    def post(message):
        headers = {
            "content-type": "application/json",
            "accept": "application/json, text/event-stream",
            "mcp-protocol-version": version,
            "mcp-method": message["method"],
        }
        name = message["params"].get("name")
        return gateway.send("/mcp", message, headers | ({"mcp-name": name} if name else {}))

    replies = list(map(post, messages))
    statuses = {"statuses": [reply.status for reply in replies]}
    lines = "".join(json.dumps(message) + "\n" for message in messages)
    on_stdio = nowline("mcp", "--now", WEDNESDAY, "--local-timezone=Asia/Shanghai", stdin=lines)

    name = f"mcp-{version}.jsonl"
    assert_kept(name, statuses | mcp_replies(reply.raw.decode() for reply in replies))
    assert_kept(name, statuses | mcp_replies(on_stdio.stdout.splitlines()), record=False)


@pytest.mark.parametrize("version", ["2024-11-05", "2025-03-26", "2025-06-18"])
def test_earlier_mcp_handshakes(version):
    reply = json.loads(nowline("mcp", stdin=json.dumps(mcp_messages(version)[0])).stdout)

    assert reply["result"]["protocolVersion"] == version
