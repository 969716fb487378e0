import os
import subprocess
import sys
from pathlib import Path

import pytest

from program import PROGRAM, ROOT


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
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules/nowline").symlink_to(ROOT)
    (tmp_path / "node_modules/openai").symlink_to(ROOT / "tests/node/node_modules/openai")
    for name in command[1:]:
        (tmp_path / name).write_text((ROOT / "examples" / name).read_text())
    env = {
        "GATEWAY": gateway.url,
        "OPENAI_BASE_URL": upstream.url,
        "OPENAI_API_KEY": "key",
        "PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}",
    }

    assert printed in subprocess.check_output(
        command, cwd=tmp_path, env=os.environ | env, text=True
    )
    assert all("Asia/Shanghai" in request.notes[0] for request in upstream.requests)
