"""Installs what scripts/release.sh made on other systems, which have no compiler. It takes root, so
neither `./test` nor CI calls it:

    apt-get install debootstrap && build/venv/bin/pytest -s tests/packages/check_release.py

Each system is made once, in NOWLINE_SYSTEMS or else build/systems. It prints how long each install takes.
"""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
import trustme

from gateway import Gateway, asking
from postgresql import running_postgresql
from program import ROOT
from tls_front import TlsFront

DIST = ROOT / "dist"
SYSTEMS = Path(os.environ.get("NOWLINE_SYSTEMS", ROOT / "build/systems"))
# Debian 11 has an older glibc than the one that the release is built on, and 13 a newer Python.
RUNTIMES = {
    "bullseye": ["ca-certificates"],
    "bookworm": ["python3-venv"],
    "trixie": ["python3-venv", "nodejs", "npm"],
}
QUESTION = "resolve tomorrow --now 2026-03-22T16:30:00Z --tz Asia/Shanghai"
ANSWER = "2026-03-24"


def within(root, script):
    env = {"PATH": "/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", "HOME": "/tmp/try"}
    # The loader needs /proc to find the libraries beside a program.
    enter = ["unshare", f"--root={root}", "--wd=/tmp/try", "--mount-proc", "--pid", "--fork"]
    command = [*enter, "sh", "-ec", script]
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def system(suite):
    root = SYSTEMS / suite
    if not root.exists():
        subprocess.run(["debootstrap", "--variant=minbase", suite, root], check=True)
    shutil.rmtree(root / "tmp/try", ignore_errors=True)
    shutil.copytree(DIST, root / "tmp/try")
    within(root, f"apt-get install --yes --no-install-recommends {' '.join(RUNTIMES[suite])}")
    assert within(root, "command -v cc c++ gcc g++ clang || true") == ""
    return root


@contextmanager
def timed(what):
    began = time.monotonic()
    yield
    print(f"\n{what}: {time.monotonic() - began:.1f} s")


def test_every_file_has_its_checksum():
    checked = subprocess.check_output(["sha256sum", "--check", "SHA256SUMS"], cwd=DIST, text=True)

    assert len(checked.splitlines()) == len(list(DIST.iterdir())) - 1


@pytest.mark.parametrize("suite", ["bullseye", "trixie"])
@pytest.mark.parametrize(
    ("package", "install", "notices"),
    [
        ("archive", "tar -xf *.tar.gz; PATH=$(echo $PWD/nowline-*/)", "/tmp/try/nowline-*/NOTICES"),
        (".deb", "dpkg --install *.deb", "/usr/share/doc/nowline/NOTICES"),
    ],
    ids=["archive", "deb"],
)
def test_the_program(suite, package, install, notices):
    root = system(suite)
    within(root, "dpkg --purge nowline")

    with timed(f"The {package} on {suite}"):
        assert ANSWER in within(root, f"{install}; nowline {QUESTION}")
    assert "simdjson" in within(root, f"cat {notices}")


@pytest.mark.parametrize("suite", ["bookworm", "trixie"])
def test_a_wheel(suite):
    root = system(suite)
    ask = "nowline.resolve('tomorrow', as_of='2026-03-22T16:30:00Z', time_zone='Asia/Shanghai')"

    with timed(f"The wheel on {suite}"):
        within(root, "python3 -m venv env; env/bin/pip install --no-index --find-links . nowline")
        assert ANSWER in within(
            root, f'env/bin/python -c "import nowline; print({ask}.range.start)"'
        )
    assert ANSWER in within(root, f"env/bin/nowline {QUESTION}")
    assert "simdjson" in within(root, "cat env/lib/*/site-packages/nowline/NOTICES")


def test_the_npm_package():
    root = system("trixie")
    ask = "resolve('tomorrow', {asOf: '2026-03-22T16:30:00Z', timeZone: 'Asia/Shanghai'})"

    with timed("The npm package on trixie"):
        within(root, "npm install --offline --prefix . ./*.tgz")
        assert ANSWER in within(root, f"""node -p "require('nowline').{ask}.range.start" """)
    assert "simdjson" in within(root, "cat node_modules/nowline/bindings/node/native/NOTICES")


def test_the_static_program_needs_nothing_for_names_tls_and_postgresql(tmp_path, upstream):
    root = tmp_path / "root"
    (root / "etc").mkdir(parents=True)
    (root / "etc/hosts").write_text("127.0.0.1 provider.test\n")
    (archive,) = DIST.glob("*.tar.gz")
    subprocess.run(["tar", "-xf", archive, "-C", root, "--strip-components=1"], check=True)
    (program := tmp_path / "nowline").write_text(
        f'#!/bin/sh\nexec /usr/sbin/chroot {root} /nowline "$@"'
    )
    program.chmod(0o755)

    with TlsFront(upstream.server_port) as front, running_postgresql() as database:
        authority = trustme.CA()
        authority.issue_cert("provider.test").configure_cert(front.context)
        authority.cert_pem.write_to_path(root / "ca.pem")
        gateway = Gateway(
            f"--upstream={front.url.replace('127.0.0.1', 'provider.test')}/v1",
            f"--store={database.listen_on_loopback()}",
            "--ca-file=/ca.pem",
            "--data-dir=/data",
            "--store-deadline-ms=5000",
            "--tz=Europe/Paris",
            program=program,
        )
        reply = gateway.chat(asking("Qu'est-ce qui est prévu pour demain ?"))
        records = gateway.call("audit")["records"]
        gateway.stop()

    assert reply.status == 200
    assert "demain" in upstream.last.notes[0]
    assert [one["id"] for one in records] == [reply.headers["x-nowline-id"]]
