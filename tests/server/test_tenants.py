"""Tenants, their tokens and their limits."""

import json
import threading
from contextlib import nullcontext

import pytest

from gateway import WEDNESDAY, asking, eventually
from postgresql import running_postgresql
from program import nowline, result_of
from replies import Say

SECRET = "zebra"
DOCUMENT = {"id": "d", "created_at": "2026-01-01", "text": f"The {SECRET} is due."}
PLAIN = {"text": "next week"}
MESSAGES = {"messages": [{"role": "user", "content": "Hello"}]}
SHOP = {"collection": "shop"}
CHAT = {"conversation": "chat"}
RECORD = {"id": "THEIR RECORD"}
# For every operation: the scope that it needs, and a request that aims at the other tenant's data.
OPERATIONS = {
    "now": (None, {}),
    "resolve": (None, PLAIN),
    "scan": (None, PLAIN),
    "read": (None, MESSAGES),
    "anchor": (None, PLAIN),
    "convert": (None, {"text": "3pm", "to": "UTC"}),
    "between": (None, {"from": "today", "to": "tomorrow"}),
    "stamp": (None, {"arguments": {}}),
    "age": (None, {"facts": []}),
    "intent": (None, PLAIN),
    "history": (None, MESSAGES),
    "lint": (None, PLAIN),
    "inspect": (None, {"run": MESSAGES}),
    "template": (None, {}),
    "rerank": (None, {"text": "due", "candidates": []}),
    "filter": (None, {}),
    "route": (None, PLAIN),
    "tools": (None, {}),
    "call_tool": (None, {"name": "search_documents", "arguments": SHOP | {"query": "due"}}),
    "boundaries": (None, {}),
    "version": (None, {}),
    "prepare": ("call", {"body": MESSAGES} | SHOP | CHAT),
    "check": ("call", RECORD | CHAT | {"text": "Hello"}),
    "audit": ("read", {"limit": 1}),
    "replay": ("read", RECORD),
    "recall": ("read", CHAT),
    "search": ("read", SHOP | {"text": "due"}),
    "collections": ("read", {}),
    "documents": ("read", SHOP),
    "traffic": ("read", {}),
    "timeline": ("read", RECORD),
    "conversations": ("read", {}),
    "stops": ("read", {}),
    "scenario": ("read", RECORD),
    "forget": ("write", CHAT),
    "delete": ("write", SHOP | {"all": True}),
    "remember": ("write", CHAT | {"values": {"last_intent": "data_review"}}),
    "ingest": ("write", SHOP | {"documents": [DOCUMENT | {"text": "Mine."}]}),
    "export_user": ("admin", {"user": "ann"}),
    "erase_user": ("admin", {"user": "ann"}),
}


def token(tenant, scopes="admin", *flags):
    return result_of("token", "create", f"--tenant={tenant}", f"--scopes={scopes}", *flags)


def bearing(secret, **headers):
    return {"x-nowline-token": secret} | {f"x-nowline-{k}": v for k, v in headers.items()}


def run(gateway, secret, op, fields):
    return gateway.send(f"/nowline/v1/{op}", fields, bearing(secret))


def mcp(gateway, secret, method, **params):
    message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    return gateway.send("/mcp", message, bearing(secret))


def fill(gateway, upstream, secret):
    """Gives the id of a record."""
    run(gateway, secret, "ingest", SHOP | {"documents": [DOCUMENT]})
    values = {"last_key_conclusion": f"The {SECRET} sold best."}
    run(gateway, secret, "remember", CHAT | {"values": values, "user": "ann"})
    upstream.will(Say(f"The {SECRET} comes on Friday, August 8, 2026."))
    headers = bearing(secret, conversation="chat", collection="shop", user="ann")
    reply = gateway.chat(asking(f"Is the {SECRET} due tomorrow?"), headers)
    return reply.headers["x-nowline-id"]


def everything_seen(gateway, upstream, secret, record):
    """By every route, with nothing in it that differs from run to run."""
    said = [asking(f"Is the {SECRET} due tomorrow?")["messages"][0]]
    said += [{"role": "assistant", "content": f"The {SECRET} comes on Friday, August 8, 2026."}]
    retrieval = {"knowledge_id": "shop", "query": "due", "retrieval_setting": {"top_k": 3}}
    seen = {
        "mcp list": mcp(gateway, secret, "tools/list").raw,
        "mcp call": mcp(gateway, secret, "tools/call", **OPERATIONS["call_tool"][1]).raw,
        "retrieval": gateway.send("/retrieval", retrieval, bearing(secret)).raw,
        "metrics": gateway.send("/metrics", None, bearing(secret)).raw,
        "profile": gateway.send("/p/theirs/nowline/v1/now", {}, bearing(secret)).raw,
    }
    for op, (_, fields) in sorted(OPERATIONS.items(), key=lambda one: one[0] == "prepare"):
        reply = run(gateway, secret, op, fields | ({"id": record} if "id" in fields else {})).json()
        seen[op] = json.dumps(reply | {"id": None}).replace(record, "").encode()
    for _ in range(2):
        gateway.chat({"messages": [*said, *MESSAGES["messages"]]}, bearing(secret, **CHAT))
    seen["notes"] = json.dumps(upstream.last.notes).encode()
    seen["cursor"] = str(run(gateway, secret, "audit", {"limit": 1}).json()["next"]).encode()
    return seen


@pytest.fixture(params=["sqlite", "postgresql"])
def store(request, monkeypatch):
    with running_postgresql() if request.param == "postgresql" else nullcontext() as database:
        if database:
            monkeypatch.setenv("NOWLINE_STORE", database.url)
        yield database


def test_the_table_has_every_operation(gateway):
    paths = gateway.send("/nowline/v1/openapi.json").json()["paths"]

    assert {one.rsplit("/", 1)[1] for one in paths} == set(OPERATIONS)


@pytest.mark.parametrize("owner", ["acme", "default"])
def test_a_tenant_sees_the_same_whether_or_not_another_has_data(owner, store, serve, upstream):
    flags = [f"--now={WEDNESDAY}", "--keep-text", "--tz=UTC", "--store-deadline-ms=5000"]
    names = ["first", "second"] if owner == "default" else ["first", "default"]
    before, after, theirs = (token(name)["token"] for name in [*names, owner])
    gateway = serve(*flags)
    alone = everything_seen(gateway, upstream, before, "0" * 24)

    record = fill(gateway, upstream, theirs)
    beside = everything_seen(gateway, upstream, after, record)

    for own in (alone, beside):
        assert not any(SECRET.encode() in one for one in own.values())
        # The default tenant's own series start at zero, and it alone has profiles.
        own["metrics"] = [line for line in own["metrics"].split(b"\n") if line[-1:].isdigit()]
        own["metrics"] = [line for line in own["metrics"] if not line.endswith(b" 0")]
        own["profile"] = json.loads(own["profile"])["error"]["code"]
    assert beside == alone
    exported = run(gateway, theirs, "export_user", {"user": "ann"}).json()
    assert [len(exported[part]) for part in ("records", "turns", "variables")] == [1, 1, 1]
    assert SECRET in run(gateway, theirs, "search", SHOP | {"text": "due"}).raw.decode()


@pytest.mark.parametrize("scope", ["call", "read", "write", "admin"])
def test_a_token_may_do_what_its_scope_says_and_no_more(scope, serve, upstream):
    full, own = token("acme")["token"], token("acme", scope)["token"]
    gateway = serve()
    fill(gateway, upstream, full)
    reads = scope in ("read", "admin")

    assert (b"search_documents" in mcp(gateway, own, "tools/list").raw) == reads
    found = mcp(gateway, own, "tools/call", **OPERATIONS["call_tool"][1]).raw
    assert (SECRET.encode() in found) == reads
    assert (gateway.send("/metrics", None, bearing(own)).status == 200) == reads
    assert (gateway.chat(asking(), bearing(own)).status == 200) == (scope in ("call", "admin"))
    assert (gateway.chat(asking(), bearing(own, **SHOP)).status == 200) == (scope == "admin")
    refused = {
        op
        for op, (_, fields) in OPERATIONS.items()
        if run(gateway, own, op, {"body": MESSAGES} if op == "prepare" else fields).status == 403
    }
    assert refused == {
        op
        for op, (needs, _) in OPERATIONS.items()
        if scope != "admin" and needs not in (None, scope)
    }


def test_tokens_are_made_listed_and_revoked_while_the_server_runs(gateway, upstream, tmp_path):
    assert gateway.chat(asking()).status == 200

    made = token("acme", "call,read", "--label=backend")
    assert gateway.chat(asking(), {"authorization": f"Bearer {made['token']}"}).status == 200
    assert "authorization" not in upstream.last.headers
    anonymous = [gateway.chat(asking()), gateway.send("/metrics"), run(gateway, "", "now", {})]
    assert [one.status for one in anonymous] == [401] * 3

    assert nowline("token", "revoke", made["id"]).stdout == "Revoked.\n"
    eventually(lambda: gateway.chat(asking(), bearing(made["token"])).status == 401)
    listed = result_of("token", "list")
    assert (listed["tenant"], listed["scopes"], listed["label"]) == (
        "acme",
        ["call", "read"],
        "backend",
    )
    assert "revoked_at" in listed
    stored = b"".join(one.read_bytes() for one in (tmp_path / "data").rglob("*") if one.is_file())
    assert made["token"].rsplit("_", 1)[1].encode() not in stored + "".join(gateway.lines).encode()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["token", "create", "--tenant=../x"], "cannot name a tenant"),
        (["token", "create", "--tenant=a--b"], "cannot name a tenant"),
        (["token", "create", "--scopes=all"], "is not a scope"),
        (["token", "create", "--scopes=watch", "--tenant=acme"], "every tenant's"),
        (["token", "revoke", "none"], "no token with that id"),
        (["audit", "--tenant=acmee"], "There is no tenant"),
    ],
)
def test_a_mistake_on_the_command_line_is_named(words, cause):
    done = nowline(*words)

    assert (done.returncode, cause in done.stderr) == (2, True)


def test_the_single_token_and_its_data_are_the_default_tenants(serve, upstream):
    gateway = serve("--token=old", "--calls-without-token")
    fill(gateway, upstream, "old")
    theirs, watching = token("acme")["token"], token("default", "watch")["token"]
    gateway.chat(asking(), bearing(theirs))

    for place in ({"authorization": "Bearer old"}, {"x-api-key": "old"}):
        assert gateway.chat(asking(), place).status == 200
        assert "old" not in str(upstream.last.headers)
    assert gateway.chat(asking()).status == 200
    assert len(run(gateway, "old", "audit", {}).json()["records"]) == 4
    assert len(nowline("audit", "--json", "--tenant=acme").stdout.splitlines()) == 1
    assert b"acme" not in gateway.send("/metrics", None, bearing("old")).raw
    assert b'tenant="acme"' in gateway.send("/metrics", None, bearing(watching)).raw
    assert run(gateway, watching, "audit", {}).status == 403


@pytest.fixture
def acme(serve, tmp_path):
    def start(table):
        (tmp_path / "n.toml").write_text(f"[profiles.lax]\ncheck = 'off'\n[tenants.acme]\n{table}")
        secret = token("acme")["token"]
        return serve(f"--config={tmp_path / 'n.toml'}"), secret

    return start


@pytest.mark.parametrize("header", [{"check": "off"}, {"check": "flag"}, {"enabled": "false"}])
def test_no_header_weakens_a_tenants_check(header, acme, upstream):
    gateway, secret = acme("check = 'annotate'\ntz = 'Asia/Tokyo'")
    upstream.will("It is on Friday, August 8, 2026.")

    reply = gateway.chat(asking(), bearing(secret, **header))

    assert b"2026-08-08 Sat" in reply.raw
    assert reply.headers["x-nowline-warning"] == "check_is_fixed"
    assert "Asia/Tokyo" in upstream.last.notes[0]
    assert gateway.chat(asking(), bearing(secret, profile="lax")).status == 404


def test_a_tenant_at_its_rate_is_told_when_to_come_back_and_holds_up_no_other(acme):
    gateway, secret = acme("requests_per_minute = 3")

    replies = [gateway.chat(asking(), bearing(secret)) for _ in range(4)]

    assert [one.status for one in replies] == [200, 200, 200, 429]
    assert 1 <= int(replies[3].headers["retry-after"]) <= 20
    assert gateway.chat(asking(), bearing(token("other")["token"])).status == 200


def test_a_tenant_has_only_so_many_requests_at_once(acme, upstream):
    gateway, secret = acme("requests_at_once = 1")
    may_answer = threading.Event()
    upstream.will(lambda http: may_answer.wait() and http.respond(200, {}))
    first = threading.Thread(target=gateway.chat, args=(asking(), bearing(secret)))
    first.start()
    eventually(lambda: upstream.requests)

    second = gateway.chat(asking(), bearing(secret))
    may_answer.set()
    first.join()

    assert second.status == 429
    eventually(lambda: gateway.chat(asking(), bearing(secret)).status == 200)


@pytest.mark.parametrize("named_by", ["header", "field"])
def test_all_that_is_held_of_a_user_is_exported_and_erased(
    named_by, store, serve, upstream, tmp_path
):
    gateway = serve("--keep-text", "--tz=UTC", "--store-deadline-ms=5000")

    def converse(user, words):
        headers = {"x-nowline-conversation": f"of {words}"}
        body = asking(f"Is the {words} due tomorrow?")
        headers |= {"x-nowline-user": user} if named_by == "header" else {}
        body |= {"user": user} if named_by == "field" else {}
        for _ in range(3):
            gateway.chat(body, headers)
            body["messages"] += [{"role": "assistant", "content": "Noted."}, *MESSAGES["messages"]]
        values = {"last_key_conclusion": f"The {words} sold best."}
        gateway.call("remember", conversation=f"of {words}", values=values)
        return lambda: gateway.chat(body, headers) and len(upstream.last.notes)

    ann_goes_on, bob_goes_on = converse("ann@example.com", SECRET), converse("bob", "horse")

    exported = result_of("export_user", "ann@example.com")
    assert [len(exported[part]) for part in ("records", "turns", "variables")] == [3, 3, 1]
    assert "horse" not in json.dumps(exported)
    assert exported["records"][0]["question"] == f"Is the {SECRET} due tomorrow?"

    erased = result_of("erase_user", "ann@example.com")
    assert [erased[part] for part in ("records", "turns", "variables")] == [3, 3, 1]
    stored = b"".join(one.read_bytes() for one in (tmp_path / "data").rglob("*") if one.is_file())
    assert SECRET.encode() not in stored
    assert b"ann@" not in stored
    assert gateway.call("recall", conversation=f"of {SECRET}")["values"] == {}
    assert (ann_goes_on(), bob_goes_on()) == (1, 4)
