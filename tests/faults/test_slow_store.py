"""A store that is far away, slow or absent costs at most the requests made meanwhile."""

import sqlite3
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager

import psycopg
import pytest

from chats import Anthropic, OpenAiChat
from gateway import asking, eventually, records
from policies import POLICIES, ingest
from postgresql import running_postgresql
from program import operation
from replies import Say
from store_proxy import StoreProxy
from turns import assistant, at, held, times, user

PATIENT = {"NOWLINE_STORE_DEADLINE_MS": "20000"}


@pytest.fixture(scope="module")
def database():
    with running_postgresql() as server:
        yield server


@pytest.fixture
def proxy(database):
    with psycopg.connect(database.url) as sql:
        sql.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    with StoreProxy(database.socket) as one:
        yield one


def await_records(count, *store):
    eventually(lambda: len(records("--limit", "0", *store)) == count)


@pytest.mark.parametrize("known", [True, False], ids=["known turns", "unknown turns"])
def test_a_long_conversation_takes_at_most_two_round_trips(known, database, proxy, serve, upstream):
    gateway = serve("--store", proxy.url, env=PATIENT)
    history = []
    for turn in range(30):
        history.append(user(f"Question {turn}"))
        gateway.chat(asking(messages=history))
        history.append(assistant("Noted."))
    await_records(30, "--store", database.url)

    # Without a delay, an early answer would split one pipeline of queries in two.
    proxy.delay = 0.01
    counts = []
    for turn in range(30, 33):
        history.append(user(f"Question {turn}"))
        messages = [
            one if known else one | {"content": f"{one['content']} ({turn})"} for one in history
        ]
        before = proxy.round_trips
        gateway.chat(asking(messages=messages))
        await_records(turn + 1, "--store", database.url)
        counts.append(proxy.round_trips - before)
        history.append(assistant("Noted."))
        assert len(upstream.last.notes) == (turn + 1 if known else 1)

    # The least, since a request may meet a new connection or some housekeeping.
    assert min(counts) <= 2


def test_past_the_deadline_a_request_goes_on_and_is_stored_later(database, proxy, serve, upstream):
    chat = held(OpenAiChat(serve("--store", database.url, env=PATIENT)), upstream, [1])
    hasty = serve("--store", proxy.url, env={"NOWLINE_STORE_DEADLINE_MS": "20"})
    patient, chat.gateway = chat.gateway, hasty

    proxy.delay = 1
    held(chat, upstream, [2])
    assert times(upstream.last) == ["02:00"]

    proxy.mend()
    await_records(2, "--store", database.url)
    chat.gateway = patient
    held(chat, upstream, [3])
    assert times(upstream.last) == ["01:00", "02:00", "03:00"]


def test_a_longer_deadline_waits_for_a_slow_store(proxy, serve, upstream):
    chat = held(OpenAiChat(serve("--store", proxy.url, env=PATIENT)), upstream, [1])
    proxy.delay = 0.3
    upstream.will(mending(proxy, upstream))
    chat.say("Go on", at(2))

    assert times(upstream.last) == ["01:00", "02:00"]


@pytest.mark.parametrize("way", ["operation", "chat"])
def test_searches_that_take_long_hold_up_no_conversation(way, database, proxy, serve, upstream):
    def search():
        if way == "chat":
            return gateway.chat(asking("Refund policy?"), {"x-nowline-collection": "shop"})
        return gateway.call("search", collection="shop", text="refunds")

    ingest(POLICIES, "--store", database.url)
    gateway = serve("--store", database.url, env=PATIENT)
    chat = held(OpenAiChat(gateway), upstream, [1])

    with ThreadPoolExecutor(40) as pool, psycopg.connect(database.url) as sql:
        # Every search reads this table, and no conversation does.
        sql.execute("LOCK TABLE nowline_postings")
        searches = [pool.submit(search) for _ in range(40)]
        eventually(lambda: gateway.metric("connections") + sum(map(Future.done, searches)) > 40)
        eventually(lambda: sql.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchone())
        chat.say("After the searches", at(2))

    (request,) = [one for one in upstream.requests if b"After the searches" in one.raw]
    assert times(request) == ["01:00", "02:00"]


def test_a_long_question_does_not_ask_for_each_word_in_turn(database, proxy):
    ingest(POLICIES, "--store", database.url)
    question = " ".join(f"word{number}" for number in range(6000)) + " refunds"
    found = operation("search", "--store", proxy.url, collection="shop", text=question)

    assert "refund" in found["hits"][0]["id"]
    assert proxy.round_trips < 50


def test_passages_are_checked_in_the_ledgers_own_round_trip(database, proxy, serve, upstream):
    ingest(POLICIES, "--store", database.url)
    gateway = serve("--store", proxy.url, env=PATIENT)
    chat = OpenAiChat(gateway, headers={"x-nowline-collection": "shop"})
    chat.say("What is the refund policy?", at(1))
    del chat.headers["x-nowline-collection"]
    proxy.delay, counts = 0.01, []
    for hour in (2, 3, 4):
        before = proxy.round_trips
        held(chat, upstream, [hour])
        counts.append(proxy.round_trips - before)

    assert (min(counts), b"allows two weeks" in upstream.last.raw) == (2, True)
    redacted = {"id": "refund-2025", "created_at": "2025-01-05", "text": "It is withdrawn."}
    ingest([redacted], "--store", database.url)
    held(chat, upstream, [5])
    assert b"allows two weeks" not in upstream.last.raw


def test_a_request_goes_on_without_a_search_that_takes_too_long(database, proxy, serve, upstream):
    ingest(POLICIES, "--store", database.url)
    gateway = serve("--store", proxy.url, env={"NOWLINE_STORE_DEADLINE_MS": "20"})
    proxy.delay = 600
    response = gateway.chat(asking("What is the refund policy?"), {"x-nowline-collection": "shop"})
    proxy.cut()

    assert (response.status, len(upstream.last.notes)) == (200, 1)


def test_a_turn_sent_again_after_a_failed_read_loses_no_note(proxy, serve, upstream):
    chat = held(OpenAiChat(serve("--store", proxy.url, env=PATIENT)), upstream, [1, 2])
    proxy.cut()
    upstream.will(mending(proxy, upstream))
    chat.say("Go on", at(3))
    chat.history.pop()
    chat.send(at(4))
    held(chat, upstream, [5])

    assert times(upstream.last) == ["01:00", "02:00", "04:00", "05:00"]


def mending(proxy, upstream):
    """A step of the script: the store comes back while the model thinks."""

    def step(handler):
        proxy.mend()
        handler.answer(upstream.last, Say())

    return step


def begun_under_other_settings(sdk, database, proxy, serve, upstream):
    """Only the store can tell the second gateway which guard this conversation has."""
    first = serve("--store", database.url, "--recent-days", "7", env=PATIENT)
    chat = held(sdk(first), upstream, [1, 2])
    chat.gateway = serve("--store", proxy.url)
    return chat


def assert_all_comes_back(hours, chat, database, serve, upstream):
    await_records(len(hours), "--store", database.url)
    chat.gateway = serve("--store", database.url, env=PATIENT)
    held(chat, upstream, [8, 9])

    assert times(upstream.last) == [f"{hour:02}:00" for hour in [*hours, 8, 9]]
    assert upstream.last.extends(upstream.requests[1])
    assert upstream.last.extends(upstream.requests[-2])


def test_one_failed_read_loses_no_note_and_not_the_guard(sdk, database, proxy, serve, upstream):
    chat = begun_under_other_settings(sdk, database, proxy, serve, upstream)
    proxy.cut()
    upstream.will(mending(proxy, upstream))
    chat.say("Go on", at(3))
    assert times(upstream.last) == ["03:00"]

    assert_all_comes_back([1, 2, 3], chat, database, serve, upstream)


@pytest.mark.parametrize("fault", ["absent", "silent"])
def test_turns_made_during_a_fault_get_their_notes_back(fault, database, proxy, serve, upstream):
    chat = begun_under_other_settings(OpenAiChat, database, proxy, serve, upstream)
    if fault == "absent":
        proxy.cut()
    else:
        proxy.delay = 600
    for hour, chat.streamed in ((3, False), (4, True)):
        held(chat, upstream, [hour])
        assert times(upstream.last)[-1] == f"0{hour}:00"
    proxy.mend()

    assert_all_comes_back([1, 2, 3, 4], chat, database, serve, upstream)


@contextmanager
def write_lock(tmp_path):
    """As an ingest or a delete in another process holds it."""
    with closing(sqlite3.connect(tmp_path / "data/nowline/nowline.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


@pytest.mark.parametrize("killed", [False, True], ids=["running", "killed"])
def test_turns_made_while_sqlite_is_locked_are_not_lost(
    killed, streamed, serve, upstream, tmp_path
):
    chat = held(OpenAiChat(serve(), streamed=streamed), upstream, [1])
    with write_lock(tmp_path):
        held(chat, upstream, [2, 3])
        if killed:
            chat.gateway.kill()
    if killed:
        chat.gateway = serve()

    await_records(3)
    held(chat, upstream, [4])
    assert times(upstream.last) == ["01:00", "02:00", "03:00", "04:00"]


def test_a_repeated_request_that_is_not_stored_yet_keeps_the_turns_before_it(
    serve, upstream, tmp_path
):
    chat = held(Anthropic(serve()), upstream, [1])
    refusal = {"type": "refusal", "fallback_credit_token": "t1"}
    upstream.will(Say("I would", extra={"stop_reason": "refusal", "stop_details": refusal}))
    chat.say("What is due tomorrow?", at(2))
    await_records(2)
    with write_lock(tmp_path):
        chat.history.pop()
        chat.send(at(3), extra_body={"fallback_credit_token": "t1"})
        held(chat, upstream, [4])

    assert times(upstream.last) == ["01:00", "02:00", "04:00"]


def test_a_journal_whose_last_line_was_cut_short_is_stored(serve, upstream, tmp_path):
    outbox = tmp_path / "data/nowline/outbox"
    chat = OpenAiChat(serve())
    with write_lock(tmp_path):
        held(chat, upstream, [1])
        chat.gateway.kill()
    (journal,) = outbox.glob("*.journal")
    for spilled in outbox.glob("*.json"):
        spilled.unlink()
    journal.write_bytes(journal.read_bytes() + b'{"version":1,"setup":"')

    assert len(records()) == 1
    assert not journal.exists()
    chat.gateway = serve()
    held(chat, upstream, [2])
    assert times(upstream.last) == ["01:00", "02:00"]


def test_a_second_server_on_the_same_file_finds_each_turn_at_once(serve, upstream):
    first = serve()
    chat = held(OpenAiChat(first), upstream, [0])
    second = serve()
    for hour in range(1, 10):
        chat.gateway = (first, second)[hour % 2]
        held(chat, upstream, [hour])

    assert times(upstream.last) == [f"0{hour}:00" for hour in range(10)]


def test_turns_made_while_postgresql_is_down_outlive_the_process(proxy, serve, upstream):
    first = serve("--store", proxy.url)
    proxy.cut()
    chat = held(OpenAiChat(first), upstream, [1, 2])
    first.kill()
    proxy.mend()

    chat.gateway = serve("--store", proxy.url)
    eventually(lambda: len(records("--store", proxy.url)) == 2)
    held(chat, upstream, [3])
    assert times(upstream.last) == ["01:00", "02:00", "03:00"]
    assert records() == []
