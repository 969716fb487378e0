"""Replicas that share a real PostgreSQL."""

import json
import os
import signal
import subprocess
import tempfile
from itertools import pairwise
from pathlib import Path

import psycopg
import pytest

from chats import OpenAiChat
from conda import from_conda_forge
from gateway import WEDNESDAY, asking, eventually, records
from postgresql import Postgresql, running_postgresql
from program import PROGRAM, nowline, operation


@pytest.fixture
def database():
    with running_postgresql() as server:
        yield server


def run_contract(database, **env):
    done = subprocess.run(
        [
            Path(PROGRAM).parent / "tests/nowline_tests",
            "--gtest_filter=Each/*/postgresql",
        ],
        env={**os.environ, "NOWLINE_TEST_POSTGRESQL": database.url, **env},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout
    return done.stdout


def test_the_store_contract_holds(database):
    assert "[       OK ]" in run_contract(database)


def test_it_holds_for_vectors_with_pgvector():
    with tempfile.TemporaryDirectory() as folder:
        # Here and not under build/, which the postgres user may be unable to reach.
        server = Postgresql(folder, from_conda_forge(f"{folder}/env", "postgresql", "pgvector"))
        server.start()
        try:
            report = run_contract(server, NOWLINE_TEST_PGVECTOR="1")
        finally:
            server.stop()

    assert "[       OK ] Each/StoreContract.AVectorSearchIsTheTrueTopK" in report


def test_vectors_without_pgvector_are_refused_with_the_cure(database):
    documents = [{"id": "a", "text": "tea", "created_at": "2026-01-01", "vector": [1]}]
    reply = operation("ingest", "--store", database.url, collection="c", documents=documents)

    assert "CREATE EXTENSION vector" in reply["error"]["message"]
    assert operation("collections", "--store", database.url)["collections"] == []


def test_the_sql_filter_runs_with_a_postgresql_driver(database):
    condition = operation("filter", text="in March 2024", placeholder="%s", as_of=WEDNESDAY)["sql"]
    with psycopg.connect(database.url) as sql:
        sql.execute(
            "CREATE TABLE docs (id int, created_at timestamptz, valid_from timestamptz, valid_until timestamptz)"
        )
        sql.execute(
            "INSERT INTO docs VALUES (1, '2024-03-05', NULL, NULL), (2, '2024-04-05', NULL, NULL), (3, '2024-03-05', NULL, '2025-01-01')"
        )

        assert sql.execute(
            f"SELECT id FROM docs WHERE {condition['where']}", condition["parameters"]
        ).fetchall() == [(1,)]


def test_a_conversation_alternates_between_replicas(sdk, database, serve, upstream, tmp_path):
    replicas = [serve("--store", database.url) for _ in range(2)]
    chat = sdk(replicas[0])
    for turn in range(6):
        chat.gateway, chat.streamed = replicas[turn % 2], turn % 3 == 0
        chat.say("今天呢？", f"2026-03-{20 + turn}T10:00:00+08:00")

    assert all(later.extends(earlier) for earlier, later in pairwise(upstream.requests))
    assert len(upstream.last.notes) == len(records("--store", database.url)) == 6
    assert not (tmp_path / "data").exists()


def test_requests_go_on_while_the_database_is_down(database, serve, upstream):
    chat = OpenAiChat(serve("--store", database.url))
    chat.say("One", "2026-03-21T10:00:00+08:00")

    database.stop()
    assert chat.say("Two", "2026-03-22T10:00:00+08:00") == "Noted."
    assert [note[:15] for note in upstream.last.notes] == ["Now: 2026-03-22"]
    assert chat.gateway.metric('failures_total{step="store"}') >= 1

    database.start()
    chat.say("Three", "2026-03-23T10:00:00+08:00")
    assert [note[:15] for note in upstream.last.notes] == [
        f"Now: 2026-03-{day}" for day in (21, 22, 23)
    ]


def test_a_database_that_hangs_blocks_no_io_thread(database, serve, upstream):
    gateway = serve("--store", database.url, "--threads", "1")
    chat = OpenAiChat(gateway)
    chat.say("One")
    body = asking(messages=[*chat.history, {"role": "user", "content": "Two"}])

    database.signal_all(signal.SIGSTOP)
    try:
        waiting = gateway.connect()
        waiting.request("POST", "/v1/chat/completions", json.dumps(body))
        assert gateway.send("/v1/models").status == 200
        assert waiting.getresponse().status == 200
    finally:
        database.signal_all(signal.SIGCONT)

    assert [request.path for request in upstream.requests[1:]] == [
        "/v1/models",
        "/v1/chat/completions",
    ]
    eventually(lambda: gateway.events("prepare_failed"))


@pytest.mark.parametrize(
    "url", ["postgresql://me:hunter2@/db?host=/nowhere", "postgresql://me:hunter2@[/"]
)
def test_a_store_that_cannot_be_reached_is_reported_without_its_password(url):
    done = nowline("audit", "--store", url)

    assert done.returncode == 2
    assert "hunter2" not in done.stderr
