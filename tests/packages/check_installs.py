"""Builds each package, installs it outside the checkout and runs the main job. `.ci/run` calls this.

The installs from git take the last commit.
"""

import json
import os
import shutil
import subprocess
import sys

import pytest

from gateway import Gateway, asking
from program import ROOT

GIT_URL = f"git+file://{ROOT}"
OPENAI = next(
    line
    for line in (ROOT / "tests/requirements.txt").read_text().split()
    if line.startswith("openai==")
)


@pytest.fixture(autouse=True)
def outside_the_checkout(monkeypatch, tmp_path, upstream):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENAI_BASE_URL", upstream.url)
    monkeypatch.setenv("OPENAI_API_KEY", "key")
    # The flags of build/, so that ccache has the objects.
    monkeypatch.setenv("CMAKE_ARGS", "-DNOWLINE_WERROR=ON")
    monkeypatch.setenv("CXX", os.environ.get("CXX", "c++"))
    monkeypatch.setenv("CMAKE_GENERATOR", "Ninja")


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def system_libraries_of(module):
    found = [line.split() for line in run("ldd", module).splitlines() if "=>" in line]
    return {
        words[0].split(".so")[0] for words in found if not words[2].startswith(str(module.parent))
    }


ON_EVERY_SYSTEM = {"libc", "libm", "libgcc_s", "libstdc++", "libcrypto", "libssl", "libsqlite3"}


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_python(source, tmp_path, upstream):
    if source == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--no-build-isolation", "--no-deps", ROOT)
    run("/usr/bin/python3", "-m", "venv", "venv")
    run(
        "venv/bin/pip",
        "install",
        OPENAI,
        *(tmp_path.glob("*.whl") if source == "wheel" else [GIT_URL]),
    )

    assert run("venv/bin/python", shutil.copy(ROOT / "examples/in_process.py", ".")) == "Noted.\n"
    assert '"this week" = ' in upstream.last.notes[0]
    for name in ("_core*.so", "nowline"):
        assert (
            system_libraries_of(next(tmp_path.glob(f"venv/lib/*/*/nowline/{name}")))
            <= ON_EVERY_SYSTEM
        )

    hello = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    assert "get_current_time" in run("venv/bin/nowline", "mcp", input=json.dumps(hello))
    served = Gateway("--upstream", upstream.url, program=tmp_path / "venv/bin/nowline")
    assert served.chat(asking()).headers["x-nowline-check"] == "ok"
    served.stop()


@pytest.mark.parametrize("source", ["tarball", "git"])
def test_node(source, tmp_path, upstream):
    if source == "tarball":
        run("npm", "pack", ROOT)
    run("npm", "init", "--yes")
    run(
        "npm",
        "install",
        "openai@6",
        *(tmp_path.glob("*.tgz") if source == "tarball" else [GIT_URL]),
    )

    assert run("node", shutil.copy(ROOT / "examples/in_process.mjs", ".")) == "Noted.\n"
    assert '"this week" = ' in upstream.last.notes[0]
    assert run("node", "-p", 'require("nowline").resolve("Feb 2028").range.end') == "2028-02-29\n"
    assert (
        system_libraries_of(next(tmp_path.glob("node_modules/nowline/**/nowline.node")))
        <= ON_EVERY_SYSTEM
    )

    (tmp_path / "typed.mts").write_text(
        'import { resolve } from "nowline";\nconst at: Date = resolve("today", { timeZone: "UTC" }).asOf;\n// @ts-expect-error\nresolve(at);\n'
    )
    run(
        ROOT / "tests/node/node_modules/.bin/tsc",
        "--noEmit",
        "--strict",
        "--module",
        "nodenext",
        "typed.mts",
    )


def test_cmake(tmp_path):
    run("cmake", "--install", ROOT / "build", "--prefix", tmp_path / "prefix")
    run(
        "cmake",
        "-S",
        shutil.copytree(ROOT / "examples/cpp", "source"),
        "-B",
        "out",
        f"-DCMAKE_PREFIX_PATH={tmp_path}/prefix",
    )
    run("cmake", "--build", "out")

    assert run("out/example").startswith("2026-03-23 to 2026-03-29\n")


def test_debian_package(tmp_path):
    run("cpack", "--config", ROOT / "build/CPackConfig.cmake", "-B", tmp_path)
    (package,) = tmp_path.glob("nowline_*.deb")
    run("dpkg-deb", "--extract", package, "root")
    env = os.environ | {"PATH": f"{tmp_path}/root/usr/bin:{os.environ['PATH']}"}
    complete = "source root/usr/share/bash-completion/completions/nowline; COMP_WORDS=(nowline $0); COMP_CWORD=1; _nowline nowline; echo ${COMPREPLY[@]}"

    assert "2028-02-29" in run("nowline", "resolve", "Feb 2028", env=env)
    assert run("bash", "-c", complete, "reso", env=env) == "resolve\n"
    assert run("bash", "-c", complete, "se", env=env) == "search serve\n"
    assert run("bash", "-c", complete, "no", env=env) == "now\n"
    assert (tmp_path / "root/usr/share/doc/nowline/examples/nowline.service").exists()
    assert "-dev" not in run("dpkg-deb", "--field", package, "Depends")
    run("apt-get", "install", "--simulate", package)


def test_a_source_build_names_the_packages_that_it_lacks():
    hidden = [
        "-DCMAKE_DISABLE_FIND_PACKAGE_simdjson=ON",
        "-DCMAKE_DISABLE_FIND_PACKAGE_yaml-cpp=ON",
    ]
    done = subprocess.run(
        ["cmake", "-S", ROOT, "-B", "out", *hidden], capture_output=True, text=True
    )

    assert "sudo apt-get install libsimdjson-dev libyaml-cpp-dev" in done.stderr
