"""Builds the Containerfile with no engine or registry, and runs it. It takes root and ten minutes, so
neither `./test` nor CI calls it:

    apt-get install buildah debootstrap && build/venv/bin/pytest tests/packages/check_image.py

NOWLINE_BASE_FOLDER may name a Debian 12 that debootstrap has already made.
"""

import json
import os
import re
import subprocess
from urllib.parse import urlsplit

import pytest
import yaml

from gateway import Gateway, asking
from postgresql import running_postgresql
from program import ROOT

BASE = os.environ.get("NOWLINE_BASE_FOLDER")


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    """Its settings, and the folder of its files."""
    folder = tmp_path_factory.mktemp("image")

    def buildah(*words):
        command = ["buildah", "--root", folder / "storage", "--storage-driver", "vfs", *words]
        return subprocess.check_output(command, text=True).strip()

    base = BASE or folder / "base"
    if not BASE:
        subprocess.run(["debootstrap", "--variant=minbase", "bookworm", base], check=True)
    empty = buildah("from", "scratch")
    buildah("add", empty, base, "/")
    buildah("commit", empty, "base")
    buildah(
        "build",
        "--isolation=chroot",
        "--format=docker",
        "--build-arg=BASE=localhost/base",
        "--tag=nowline",
        ROOT,
    )
    settings = json.loads(buildah("inspect", "--type=image", "nowline"))["Docker"]["config"]
    return settings, buildah("mount", buildah("from", "nowline"))


@pytest.fixture
def postgresql():
    with running_postgresql() as server:
        yield server.listen_on_loopback()


@pytest.mark.parametrize("store", ["its volume", "the compose file's"])
def test_the_image_serves_and_is_healthy(store, image, upstream, postgresql, tmp_path):
    settings, root = image
    env = dict(one.split("=", 1) for one in settings["Env"]) | {"NOWLINE_LISTEN": "127.0.0.1:0"}
    env |= {"NOWLINE_UPSTREAM": upstream.url, "NOWLINE_TOKEN": "secret"}
    if store != "its volume":
        given = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]["nowline"]
        env |= {
            name: re.sub(r"\$\{(\w+).*\}", lambda found: env.get(found[1], ""), value)
            for name, value in given["environment"].items()
        }
        assert urlsplit(env["NOWLINE_STORE"]).hostname in given["depends_on"]
        env["NOWLINE_STORE"] = postgresql
    within = ["/usr/sbin/chroot", f"--userspec={settings['User']}", root]
    (program := tmp_path / "nowline").write_text(
        f'#!/bin/sh\nexec {" ".join(within + settings["Entrypoint"])} "$@"'
    )
    program.chmod(0o755)

    gateway = Gateway(env=env, program=program)
    env["NOWLINE_LISTEN"] = f"0.0.0.0:{gateway.port}"

    def is_healthy():
        return subprocess.run(within + settings["Healthcheck"]["Test"][1:], env=env).returncode == 0

    assert gateway.chat(asking(), {"x-nowline-time-zone": "Asia/Calcutta"}).status == 200
    assert (
        len(gateway.send("/nowline/v1/audit", {}, {"x-nowline-token": "secret"}).json()["records"])
        == 1
    )
    assert os.stat(f"/proc/{gateway.process.pid}").st_uid == 10001
    assert os.path.exists(f"{root}{next(iter(settings['Volumes']))}/nowline.db")
    assert is_healthy()
    gateway.stop()
    assert not is_healthy()
