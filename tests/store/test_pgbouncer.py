"""PostgreSQL behind PgBouncer in transaction mode, where any transaction may get any session."""

import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import psycopg
import pytest

from chats import OpenAiChat
from gateway import eventually
from policies import found, ingest
from postgresql import running_postgresql
from program import PROGRAM, result_of


@pytest.fixture
def pooler():
    with running_postgresql() as database:
        folder = Path(database.folder)
        (folder / "users").write_text('"nowline" ""\n')
        (folder / "pgbouncer.ini").write_text(
            f"[databases]\npostgres = host={folder}\n"
            f"[pgbouncer]\nunix_socket_dir = {folder}\nlisten_port = 6432\nauth_type = trust\n"
            f"auth_file = {folder}/users\npool_mode = transaction\ndefault_pool_size = 3\n"
            "server_round_robin = 1\n"
        )
        program = shutil.which("pgbouncer") or "/usr/sbin/pgbouncer"
        with subprocess.Popen(
            [program, "-q", folder / "pgbouncer.ini"], user=database.owner
        ) as own:
            eventually((folder / ".s.PGSQL.6432").exists)
            yield SimpleNamespace(url=database.url + "&port=6432")
            own.terminate()


def test_the_store_contract_holds(pooler, monkeypatch):
    monkeypatch.setenv("NOWLINE_TEST_POSTGRESQL", pooler.url)
    tests = Path(PROGRAM).parent / "tests/nowline_tests"

    done = subprocess.run(
        [tests, "--gtest_filter=Each/StoreContract.*/postgresql"], capture_output=True, text=True
    )

    assert done.returncode == 0, done.stdout
    assert "[       OK ]" in done.stdout


def test_replicas_and_tenants_share_a_few_sessions(pooler, serve, upstream, monkeypatch):
    monkeypatch.setenv("NOWLINE_STORE", pooler.url)
    tokens = [result_of("token", "create", f"--tenant={name}")["token"] for name in "ab"]
    replicas = [serve("--store-deadline-ms=20000") for _ in range(2)]

    def converse(number):
        chat = OpenAiChat(replicas[0], headers={"x-nowline-token": tokens[number % 2]})
        for turn in range(4):
            chat.gateway = replicas[turn % 2]
            chat.say(f"Message {turn} of {number}")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(converse, range(8)))
    ingest()

    assert sorted(len(one.notes) for one in upstream.requests) == sorted([1, 2, 3, 4] * 8)
    assert [one.events("store_failed") for one in replicas] == [[], []]
    assert found("refund")[0] == "refund-2025"
    with psycopg.connect(pooler.url) as other:
        assert other.execute("SELECT count(*) FROM pg_prepared_statements").fetchone() == (0,)
        assert other.execute("SHOW jit").fetchone() == ("on",)
