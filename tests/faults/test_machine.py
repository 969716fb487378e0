"""What a machine does to a server: it kills it, fills its disk, runs it twice, or turns back time."""

import http.client
import itertools
import random
import resource
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from threading import Event

import pytest

from gateway import asking, eventually, records
from program import PROGRAM, SANITIZED, batch, operation


@pytest.fixture
def query(tmp_path):
    def run(sql):
        with closing(sqlite3.connect(tmp_path / "data/nowline/nowline.db")) as database:
            return database.execute(sql).fetchall()

    return run


def remember(gateway, name):
    fields = {"conversation": name, "values": {"last_key_conclusion": "Sales rose."}}
    return gateway.send("/nowline/v1/remember", fields)


def ingest(gateway, name):
    documents = [
        {"id": f"{name} {part}", "text": name, "created_at": "2026-01-05"} for part in "abc"
    ]
    return gateway.send("/nowline/v1/ingest", {"collection": "log", "documents": documents})


def chat(gateway, name):
    return gateway.chat(asking(name), {"x-nowline-conversation": name})


def next_turn(name):
    body = asking(name)
    body["messages"] += [
        {"role": "assistant", "content": "Noted."},
        {"role": "user", "content": "And then?"},
    ]
    return body


def notes_on_next_turn(gateway, upstream, name):
    gateway.chat(next_turn(name), {"x-nowline-conversation": name})
    return len(upstream.last.notes)


def test_a_hundred_kills_under_writes_lose_nothing_that_was_acknowledged(serve, upstream, query):
    draw = random.Random(1)
    acknowledged = {remember: [], ingest: [], chat: []}

    def write_until_killed(write, gateway, life, writes, is_time):
        try:
            with suppress(OSError, http.client.HTTPException):
                for count in itertools.count(1):
                    assert write(gateway, f"{life}.{count}").status == 200
                    acknowledged[write].append(f"{life}.{count}")
                    if count == writes:
                        is_time.set()
        finally:
            is_time.set()

    with ThreadPoolExecutor(3) as pool:
        for life in range(100):
            gateway, is_time = serve(), Event()
            # One writer's progress picks the moment, so the kill finds the others anywhere.
            leader, writes = draw.choice(list(acknowledged)), draw.randint(1, 5)
            writers = [
                pool.submit(
                    write_until_killed, one, gateway, life, writes * (one is leader), is_time
                )
                for one in acknowledged
            ]
            is_time.wait(30)
            gateway.kill()
            for writer in writers:
                writer.result()

    assert query("PRAGMA integrity_check") == [("ok",)]
    assert min(map(len, acknowledged.values())) >= 25
    recalled = batch({"op": "recall", "conversation": name} for name in acknowledged[remember])
    assert all(one["values"]["last_key_conclusion"]["value"] == "Sales rose." for one in recalled)

    stored = {one.decode() for (one,) in query("SELECT id FROM nowline_chunks")}
    begun = {one.split()[0] for one in stored} | set(acknowledged[ingest])
    assert stored == {f"{name} {part}" for name in begun for part in "abc"}
    assert operation("collections")["collections"][0]["documents"] == len(stored)

    assert {one["conversation"] for one in records("--limit=0")} >= set(acknowledged[chat])
    gateway = serve()
    assert {notes_on_next_turn(gateway, upstream, name) for name in acknowledged[chat]} == {2}


def test_a_full_disk_costs_no_request_and_spoils_nothing(gateway, upstream, query):
    def allow_files_of(size):
        resource.prlimit(gateway.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    assert [write(gateway, "before").status for write in (remember, ingest, chat)] == [200] * 3
    allow_files_of(0)

    assert notes_on_next_turn(gateway, upstream, "before") == 2
    for refused in (remember(gateway, "during"), ingest(gateway, "during")):
        assert (refused.status, refused.json()["error"]["code"]) == (503, "store_failed")
    assert "disk" in eventually(lambda: gateway.events("store_failed"))[0]["message"]

    allow_files_of(resource.RLIM_INFINITY)
    assert [write(gateway, "after").status for write in (remember, ingest, chat)] == [200] * 3
    assert notes_on_next_turn(gateway, upstream, "after") == 2
    assert gateway.call("collections")["collections"][0]["documents"] == 6
    assert query("PRAGMA integrity_check") == [("ok",)]


def test_two_processes_share_one_data_folder(serve, upstream):
    names = [f"name{number}" for number in range(30)]
    with ThreadPoolExecutor(6) as pool:
        both = list(pool.map(lambda _: serve(), range(2)))
        writes = [
            pool.submit(write, both[number % 2], name)
            for number, name in enumerate(names)
            for write in (remember, ingest, chat)
        ]

    assert {one.result().status for one in writes} == {200}
    for number, name in enumerate(names):
        other = both[1 - number % 2]
        assert other.call("recall", conversation=name)["values"]
        assert len(other.call("search", collection="log", text=name, plain=True)["hits"]) == 3
        assert notes_on_next_turn(other, upstream, name) == 2


@pytest.mark.skipif(SANITIZED, reason="A sanitizer must be loaded first.")
def test_a_clock_that_steps_back_loses_nothing(serve, upstream, tmp_path):
    clock = tmp_path / "clock"
    clock.write_text("2026-03-23 00:02:00")
    faked = {
        "LD_PRELOAD": "/usr/$LIB/faketime/libfaketimeMT.so.1",
        "FAKETIME_TIMESTAMP_FILE": str(clock),
        "FAKETIME_NO_CACHE": "1",
        "FAKETIME_DONT_FAKE_MONOTONIC": "1",
        "TZ": "UTC",
    }
    gateway = serve("--tz=UTC", env=faked)
    assert [write(gateway, "a").status for write in (remember, chat)] == [200, 200]

    clock.write_text("2026-03-22 23:45:00")
    assert notes_on_next_turn(gateway, upstream, "a") == 2
    gateway.call("remember", conversation="a", values={"last_key_conclusion": "Sales fell."})

    assert upstream.last.notes == [
        "Now: 2026-03-23 Monday 00:02 UTC",
        "Now: 2026-03-22 Sunday 23:45 UTC",
    ]
    recalled = gateway.call("recall", conversation="a")["values"]["last_key_conclusion"]
    assert (recalled["value"], recalled["stale"]) == ("Sales fell.", False)
    assert [one["as_of"][11:16] for one in records()] == ["23:45", "00:02"]


def with_room_for_four_threads(tmp_path):
    """The program, with stacks so large that four fill its address space but for 3 GB."""
    cramped = tmp_path / "cramped"
    cramped.write_text(f'#!/bin/sh\nulimit -s 4000000\nulimit -v 19000000\nexec "{PROGRAM}" "$@"\n')
    cramped.chmod(0o700)
    return cramped


@pytest.mark.skipif(SANITIZED, reason="A sanitizer reserves terabytes.")
@pytest.mark.parametrize("threads", [3, 8])
def test_a_server_that_cannot_have_its_threads_says_so_and_ends(threads, tmp_path):
    command = [
        with_room_for_four_threads(tmp_path),
        "serve",
        "--upstream=none",
        "--listen=127.0.0.1:0",
    ]
    done = subprocess.run(
        [*command, f"--threads={threads}"], capture_output=True, text=True, timeout=30
    )

    assert done.returncode == 2
    assert f"Cannot start {threads} threads" in done.stderr


@pytest.mark.skipif(SANITIZED, reason="A sanitizer reserves terabytes.")
def test_having_no_thread_to_spare_costs_no_request(serve, upstream, tmp_path):
    gateway = serve("--threads=2", program=with_room_for_four_threads(tmp_path))

    assert chat(gateway, "one").status == 200
    assert notes_on_next_turn(gateway, upstream, "one") == 2
