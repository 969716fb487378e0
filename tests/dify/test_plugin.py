"""The packed plugin, run by Dify's SDK over its stdio protocol, against a real server."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest
import yaml

from gateway import AFTER_MIDNIGHT, LAST_MINUTES
from plugin_process import PluginError, PluginProcess
from program import ROOT

TOKEN = "a-token-that-must-not-show"


@pytest.fixture(scope="module")
def plugin(dify_python, unpacked_plugin):
    with PluginProcess(dify_python, unpacked_plugin) as process:
        yield process
    assert TOKEN not in "".join(process.lines)


@pytest.fixture
def server(serve):
    return serve(f"--now={AFTER_MIDNIGHT}", "--tz=UTC", env={"NOWLINE_TOKEN": TOKEN})


@pytest.fixture
def credentials(server):
    return {"base_url": server.url, "token": TOKEN, "time_zone": "Asia/Shanghai"}


@pytest.fixture
def use(plugin, credentials, unpacked_plugin):
    """Gives a tool's outputs as a node has them, and holds both ends to the tool's declaration."""

    def invoke(tool, conversation_id="chat-7", **parameters):
        declared = yaml.safe_load((unpacked_plugin / f"tools/{tool}.yaml").read_bytes())
        empty = dict.fromkeys(one["name"] for one in declared["parameters"])
        assert parameters.keys() <= empty.keys()
        text, whole, *variables = (
            chunk["message"]
            for chunk in plugin.request(
                "invoke_tool",
                conversation_id,
                tool=tool,
                credentials=credentials,
                tool_parameters=empty | parameters,
            )
        )
        outputs = {one["variable_name"]: one["variable_value"] for one in variables}
        kinds = {str: "string", bool: "boolean", dict: "object", list: "array"}
        assert {name: kinds[type(value)] for name, value in outputs.items()} == {
            name: one["type"] for name, one in declared["output_schema"]["properties"].items()
        }
        return outputs | {"text": text["text"], "json": whole["json_object"]}

    return invoke


def test_the_package_is_the_same_from_any_checkout(tmp_path):
    copy = tmp_path / "copy"
    shutil.copytree(ROOT / "integrations", copy / "integrations")
    shutil.copytree(ROOT / "scripts", copy / "scripts")
    shutil.copy(ROOT / "LICENSE", copy)
    (copy / "integrations/dify/.env").write_text("REMOTE_INSTALL_KEY=secret")
    os.utime(copy / "integrations/dify/main.py", (1e9, 1e9))
    (copy / "integrations/dify/main.py").chmod(0o700)

    for root, name in ((ROOT, "one"), (copy, "other")):
        subprocess.run(
            [sys.executable, root / "scripts/dify_package.py", tmp_path / name], check=True
        )

    assert (tmp_path / "one").read_bytes() == (tmp_path / "other").read_bytes()
    with zipfile.ZipFile(tmp_path / "one") as package:
        manifest = yaml.safe_load(package.read("manifest.yaml"))
        assert set(package.namelist()) >= {
            f"_assets/{manifest['icon']}",
            manifest["privacy"],
            "README.md",
            "readme/README_zh_Hans.md",
            "requirements.txt",
        }
    assert manifest["version"] == json.loads((ROOT / "package.json").read_text())["version"]


def texts_in(value):
    if isinstance(value, dict) and "en_US" in value:
        return [value]
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    return [text for one in inner for text in texts_in(one)]


def test_every_label_is_in_english_and_chinese(unpacked_plugin):
    files = list(unpacked_plugin.rglob("*.yaml"))
    texts = [text for file in files for text in texts_in(yaml.safe_load(file.read_bytes()))]

    assert len(texts) > 2 * len(files) > 0
    assert [one for one in texts if not re.search("[一-鿿]", one.get("zh_Hans", ""))] == []


def test_a_model_cannot_choose_the_conversation_or_the_as_of(unpacked_plugin):
    assert {
        one["form"]
        for file in unpacked_plugin.glob("tools/*.yaml")
        for one in yaml.safe_load(file.read_bytes())["parameters"]
        if one["name"] in ("conversation", "as_of")
    } == {"form"}


def test_the_plugin_imports_no_clock(unpacked_plugin):
    source = "".join(file.read_text() for file in unpacked_plugin.rglob("*.py"))
    imported = set(re.findall(r"^ *(?:from|import) (\w+)", source, flags=re.M))

    assert imported - {"provider", "tools"} == {
        "collections",
        "dify_plugin",
        "httpx",
        "json",
        "typing",
    }


def test_the_zone_is_the_nodes_then_the_plugins_then_the_servers(use, credentials):
    assert use("now", time_zone="America/New_York")["local_time"] == "12:02:00"
    assert use("now", time_zone="")["text"] == "2026-03-23 Monday 00:02:00 Asia/Shanghai"
    credentials["time_zone"] = None
    assert use("now")["text"] == "2026-03-22 Sunday 16:02:00 UTC"


@pytest.mark.parametrize(
    ("text", "more", "expected"),
    [
        ("本周", {}, ("resolved", "2026-03-23", "2026-03-29")),
        ("本周", {"as_of": LAST_MINUTES}, ("resolved", "2026-03-16", "2026-03-22")),
        ("past 7 days", {}, ("resolved", "2026-03-17", "2026-03-23")),
        ("after March 1, 2026", {}, ("resolved", "2026-03-02", "")),
        ("Friday", {}, ("ambiguous", "", "")),
        ('"}, {{#sys.query#}}', {}, ("unsupported", "", "")),
    ],
)
def test_resolve(use, text, more, expected):
    result = use("resolve", text=text, **more)

    assert (result["status"], result["start"], result["end"]) == expected
    assert result["json"]["text"] == text
    assert result["text"] == result["json"].get("reason", "..".join(expected[1:]))


@pytest.mark.parametrize("as_given", [json.dumps, list])
def test_history(use, as_given):
    messages = [
        {"role": "user", "content": "Hello", "at": LAST_MINUTES},
        {
            "role": "assistant",
            "content": "Today is March 22. It ships tomorrow.",
            "at": LAST_MINUTES,
        },
    ]
    result = use("history", messages=as_given(messages), window=1)
    safe = "Today is March 22 [past: as of 2026-03-22]. It ships tomorrow (2026-03-23)."

    assert result["text"] == f"assistant: {safe}"
    assert [one["content"] for one in result["messages"]] == [safe]


def test_variables_age_at_the_users_midnight(use):
    use(
        "remember",
        last_key_conclusion="退货上升了12%。",
        last_intent="data_review",
        values='{"owner": "Ann"}',
        lifetimes='{"owner": "lasting"}',
        as_of=LAST_MINUTES,
    )
    before, after = use("recall", as_of="2026-03-22T23:59:00+08:00"), use("recall")

    assert (before["stale"], after["stale"], after["last_intent"]) == (False, True, "data_review")
    assert '（updated_at 2026-03-22 周日 23:58）："退货上升了12%。" 已过期' in after["text"]
    assert not after["values"]["owner"]["stale"]
    assert use("recall", conversation_id="chat-8")["values"] == {}
    assert use("recall", conversation_id="chat-8", conversation="chat-7")["stale"]

    assert use("forget", keys='["owner"]')["forgotten"] == ["owner"]
    assert sorted(use("forget")["forgotten"]) == ["last_intent", "last_key_conclusion"]
    assert use("recall")["values"] == {}


def test_check(use):
    use("remember", last_key_conclusion="Returns rose 12%.", as_of=LAST_MINUTES)

    def codes(text, **more):
        result = use("check", text=text, **more)
        assert result["ok"] == (result["text"] == "") == (result["findings"] == [])
        return [one["code"] for one in result["findings"]]

    assert codes("Today is Monday, March 23.") == []
    assert codes("Today is March 22.") == ["wrong_today"]
    assert codes("Returns rose 12%.", conversation="chat-7") == ["stale_conclusion"]
    assert codes("Sales for March 9 to March 15 were 80.") == []
    assert codes("Sales for March 9 to March 15 were 80.", question="How were sales last week?")


def test_intent_and_template(use):
    assert use("intent", text="推荐进什么货？")["intent"] == "product_recommend"

    asked = {"name": "data_review", "preset": "saas", "question": "{{data}}?", "data": "7"}
    alone = use("template", locale="zh-CN", gateway=False, **asked)
    assert "SaaS 产品的运营负责人" in alone["system"]
    assert "2026-03-23" in alone["user"]
    assert use("template", gateway=True, **asked)["user"] == "Data: 7\n{{data}}?"


@pytest.mark.parametrize(
    ("tool", "parameters", "said"),
    [
        ("remember", {"last_key_conclusion": "Today is March 23."}, "refused_value: .*March 23"),
        ("remember", {"values": "{owner: Ann}"}, "`values` is not JSON"),
        ("remember", {"values": "[1]"}, "invalid_request: .*values"),
        ("recall", {"conversation_id": None}, "needs `conversation`"),
        ("now", {"time_zone": "Asia/Shanghi"}, "Asia/Shanghi"),
    ],
)
def test_a_refusal_fails_the_node_and_says_why(use, tool, parameters, said):
    with pytest.raises(PluginError, match=said):
        use(tool, **parameters)


@pytest.mark.parametrize("ending", ["", "/", "/v1", "/nowline/v1/"])
def test_good_credentials(plugin, credentials, ending):
    credentials["base_url"] += ending

    assert plugin.request("validate_tool_credentials", credentials=credentials) == [
        {"result": True}
    ]


def test_bad_credentials_say_what_is_wrong_and_never_show_the_token(
    plugin, credentials, server, upstream
):
    def refusal(**changed):
        with pytest.raises(PluginError) as raised:
            plugin.request("validate_tool_credentials", credentials=credentials | changed)
        assert raised.value.sent["error_type"] == "ToolProviderCredentialValidationError"
        assert TOKEN not in json.dumps(raised.value.sent)
        return str(raised.value)

    assert refusal(token=TOKEN + "x").startswith("unauthorized")
    assert "cannot hold" in refusal(token=f"{TOKEN}\nmore")
    assert "Mars/Olympus" in refusal(time_zone="Mars/Olympus")
    assert "http://" in refusal(base_url=server.url.removeprefix("http://"))
    assert "not a nowline server's" in refusal(base_url=upstream.url)
    server.stop()
    assert "could not be reached" in refusal()
