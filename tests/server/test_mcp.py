import asyncio
import json
import os
import subprocess
import sys

import pytest
from mcp import Client, StdioServerParameters

from conda import from_conda_forge
from gateway import WEDNESDAY
from policies import ingest
from program import PROGRAM, ROOT, nowline, operation


def on_stdio(*flags, command=(PROGRAM, "mcp")):
    return StdioServerParameters(
        command=command[0], args=[*command[1:], *flags], env=dict(os.environ)
    )


def use(server, calls, mode="auto"):
    async def session():
        async with Client(server, mode=mode) as client:
            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            return client.protocol_version, tools, [await client.call_tool(*call) for call in calls]

    return asyncio.run(session())


ERAS = [("legacy", "2025-11-25"), ("auto", "2026-07-28")]


@pytest.mark.parametrize(("mode", "version"), ERAS)
@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_both_official_clients_in_both_eras(transport, mode, version, gateway):
    url = gateway.url + "/mcp"
    agreed, _, (result,) = use(
        on_stdio() if transport == "stdio" else url,
        [("resolve_time", {"expression": "2026年中秋节"})],
        mode,
    )
    in_node = subprocess.check_output(
        ["node", ROOT / "tests/node/mcp.mjs", PROGRAM if transport == "stdio" else url, mode]
    )

    assert (
        [agreed, result.structured_content["start"]]
        == json.loads(in_node)
        == [version, "2026-09-25 (Friday)"]
    )


def test_it_answers_as_mcp_server_time_does():
    calls = (
        [("get_current_time", {"timezone": "Europe/Warsaw"})]
        + [
            ("convert_time", {"source_timezone": source, "time": time, "target_timezone": target})
            for source, time, target in [
                ("UTC", "9:30", "Asia/Kathmandu"),
                ("Asia/Tokyo", "23:00", "Pacific/Honolulu"),
                ("UTC", "12:00", "Asia/Kolkata"),
                ("UTC", "00:00", "UTC"),
            ]
        ]
        + [
            ("convert_time", {"source_timezone": "UTC", "time": "25:00", "target_timezone": "UTC"}),
            ("get_current_time", {"timezone": "Mars/Base"}),
        ]
    )
    flag = ("--local-timezone", "Asia/Tokyo")

    _, their_tools, theirs = use(
        on_stdio(*flag, command=(sys.executable, "-m", "mcp_server_time")), calls
    )
    _, our_tools, ours = use(
        on_stdio(*flag, "--now", theirs[0].structured_content["datetime"]), calls
    )

    for name, tool in their_tools.items():
        assert (
            our_tools[name].input_schema["properties"].keys()
            == tool.input_schema["properties"].keys()
        )
    for our, their in zip(ours, theirs, strict=True):
        assert (our.is_error, our.structured_content) == (their.is_error, their.structured_content)
        assert our.is_error or json.loads(our.content[0].text) == json.loads(their.content[0].text)


def test_the_other_tools():
    server = on_stdio("--local-timezone=Asia/Shanghai", f"--now={WEDNESDAY}")
    assert "search_documents" not in use(server, [])[1]
    ingest()

    now, friday, days, draft, found, zone = use(
        server,
        [
            ("get_current_time", {}),
            ("resolve_time", {"expression": "Friday"}),
            ("count_days", {"start": "today", "end": "2026-04-07", "region": "CN"}),
            ("check_dates", {"draft": "See you Friday, August 8, 2026."}),
            ("search_documents", {"query": "refunds"}),
            ("get_current_time", {"timezone": "CST"}),
        ],
    )[2]

    assert now.structured_content["datetime"] == WEDNESDAY
    assert friday.structured_content["candidates"][0]["start"] == "2026-03-27 (Friday)"
    assert friday.structured_content["ask_user"].startswith("Ask which")
    assert (days.structured_content["days"], days.structured_content["business_days"]) == (13, 8)
    assert "2026-08-08 Sat" in draft.structured_content["problems"][0]
    assert [hit["written"] for hit in found.structured_content["hits"]] == ["2025-06-01 (Sunday)"]
    assert (
        zone.is_error,
        "America/Chicago" in zone.content[0].text,
        "ask the user" in zone.content[0].text,
    ) == (True, True, True)


def test_a_bad_message_gets_its_error_and_stops_nothing():
    future = {
        "io.modelcontextprotocol/protocolVersion": "2099-01-01",
        "io.modelcontextprotocol/clientCapabilities": {},
    }
    messages = [
        {"method": "nope"},
        {"method": "tools/call", "params": {"name": "nope"}},
        {"method": "tools/list", "params": {"_meta": future}},
        {"method": "ping"},
    ]
    lines = [
        "{",
        "7",
        '{"jsonrpc": "2.0", "method": "notifications/initialized"}',
        *(json.dumps({"jsonrpc": "2.0", "id": 1} | one) for one in messages),
    ]

    replies = map(json.loads, nowline("mcp", stdin="\n".join(lines)).stdout.splitlines())

    assert [reply.get("error", {}).get("code") for reply in replies] == [
        -32700,
        -32600,
        -32601,
        -32602,
        -32022,
        None,
    ]


def test_the_conformance_scenarios_that_apply(gateway, tmp_path):
    """The others need tools, prompts or resources made for the suite."""
    node = from_conda_forge(tmp_path / "node", "nodejs>=22") + "/node"
    suite = ROOT / "tests/node/node_modules/@modelcontextprotocol/conformance/dist/index.js"
    for scenario in ("server-initialize", "ping", "tools-list", "dns-rebinding-protection"):
        done = subprocess.run(
            [node, suite, "server", "--url", gateway.url + "/mcp", "--scenario", scenario],
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )

        assert (done.returncode, "0 failed" in done.stdout) == (0, True), done.stdout + done.stderr


def test_the_same_tools_as_function_definitions():
    assert operation("tools")["tools"][2]["function"]["parameters"]["required"] == ["expression"]
    assert operation("tools", format="anthropic")["tools"][2]["input_schema"]["required"] == [
        "expression"
    ]
    assert operation("call_tool", name="resolve_time", arguments='{"expression": ')["is_error"]
