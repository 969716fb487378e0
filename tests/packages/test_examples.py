import os
import subprocess
import sys
from pathlib import Path

import pytest

from program import PROGRAM, ROOT
from replies import Say


def run(command, folder, upstream, **env):
    (folder / "node_modules").mkdir()
    (folder / "node_modules/nowline").symlink_to(ROOT)
    for name in ("openai", "ai", "@ai-sdk"):
        (folder / "node_modules" / name).symlink_to(ROOT / "tests/node/node_modules" / name)
    for name in command[1:]:
        (folder / name).write_text((ROOT / "examples" / name).read_text())
    env |= {
        "OPENAI_BASE_URL": upstream.url,
        "OPENAI_API_KEY": "key",
        "OPENAI_AGENTS_DISABLE_TRACING": "1",
        "PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}",
    }
    return subprocess.check_output(command, cwd=folder, env=os.environ | env, text=True)


@pytest.mark.parametrize(
    ("command", "printed"),
    [
        ([sys.executable, "through_gateway.py"], "Noted."),
        ([sys.executable, "in_process.py"], "Noted."),
        (["node", "in_process.mjs"], "Noted."),
        ([sys.executable, "mcp_client.py"], "2026-09-25 (Friday)"),
        (["bash", "http_api.sh"], '"grain":"week"'),
        ([Path(PROGRAM).parent / "tests/example"], "Now: 2026-03-23"),
    ],
)
def test_example(command, printed, gateway, upstream, tmp_path):
    assert printed in run(command, tmp_path, upstream, GATEWAY=gateway.url)
    assert all("Asia/Shanghai" in request.notes[0] for request in upstream.requests)


@pytest.mark.parametrize(
    "command",
    [
        [sys.executable, "hook_openai_agents.py"],
        [sys.executable, "hook_langchain.py"],
        ["node", "hook_vercel.mjs"],
    ],
    ids=lambda command: command[1],
)
def test_a_hook_stops_the_wrong_call_and_runs_the_right_one(command, upstream, tmp_path):
    wrong, right = "2099-03-27T01:00:00+08:00", "2099-03-27T13:00:00+08:00"
    upstream.will(*(Say("", calls=[("create_event", {"start": one})]) for one in (wrong, right)))

    assert run(command, tmp_path, upstream) == f"Booked {right}\n"
    assert f"it should be {right}" in upstream.requests[1].raw.decode()
