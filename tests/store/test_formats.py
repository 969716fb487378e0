"""Every release opens the stores of those before it. The files in formats/ never change.

A release with a new format adds its own: PYTHONPATH=tests/support build/venv/bin/python THIS_FILE
"""

import os
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from chats import Anthropic, OpenAiChat, OpenAiResponses
from gateway import AFTER_MIDNIGHT, BEFORE_MIDNIGHT, WEDNESDAY, Gateway, records
from policies import call, found, ingest
from program import nowline
from upstream import Upstream

FORMATS = Path(__file__).parent / "formats"
QUESTION, ANSWER = "What is due tomorrow?", "The rent, on February 30, 2026."
ANSWER_BEFORE_FORMAT_4 = "Nothing until February 30, 2026."
FOR_EVER = {"NOWLINE_RETENTION_DAYS": "0", "NOWLINE_AUDIT_RETENTION_DAYS": "0"}


def version_of(file):
    with closing(sqlite3.connect(file)) as database:
        return database.execute("SELECT version FROM nowline_version").fetchone()[0]


@pytest.fixture(params=sorted(FORMATS.glob("*.db")), ids=lambda file: file.stem)
def store(request, tmp_path, monkeypatch):
    for name, value in FOR_EVER.items():
        monkeypatch.setenv(name, value)
    (tmp_path / "data/nowline").mkdir(parents=True)
    return Path(shutil.copy(request.param, tmp_path / "data/nowline/nowline.db"))


def test_the_current_format_has_its_file(tmp_path):
    ingest()

    assert (FORMATS / f"{version_of(tmp_path / 'data/nowline/nowline.db')}.db").exists()


def test_a_conversation_goes_on(store, sdk, serve, upstream):
    answer = ANSWER if version_of(store) >= 4 else ANSWER_BEFORE_FORMAT_4
    chat = sdk(serve(), headers={"x-nowline-conversation": sdk.__name__})
    chat.history = [{"role": "user", "content": QUESTION}, {"role": "assistant", "content": answer}]
    chat.say("And now?", AFTER_MIDNIGHT)

    assert upstream.last.notes[0] == (
        'Now: 2026-03-22 Sunday 23:45 Asia/Shanghai\n"tomorrow" = 2026-03-23 Mon'
    )


def test_records_are_listed_and_replayed(store):
    stored = records()

    assert [[finding["code"] for finding in one["findings"]] for one in stored] == 3 * [
        ["impossible_date"]
    ]
    assert all(call("replay", id=one["id"])["same"] for one in stored)
    assert sum(one["requests"] for one in call("traffic", period="2020 to 2099")["buckets"]) == 3


def test_variables_are_recalled(store):
    values = call("recall", conversation="chat")["values"]

    assert {key: (one["value"], one["stale"]) for key, one in values.items()} == {
        "last_key_conclusion": ("退货上升。", True),
        "contract": ("It ends tomorrow (2026-03-23).", False),
    }


def test_collections_are_searched_and_added_to(store):
    ingest([{"id": "new", "key": "refund", "created_at": "2026-03-24", "text": "Refunds ended."}])
    by_vector = call("search", collection="vectors", text="", vector=[0.1, 1])

    assert found("refunds") == ["new"]
    assert found("refunds as of 2024") == ["refund-2023"]
    assert found("电子发票") == ["发票"]
    assert found("shipping", filter={"region": "EU"}) == ["shipping"]
    assert [hit["id"] for hit in by_vector["hits"]] == ["north", "east"]


@pytest.mark.parametrize("command", [["audit"], ["remember", "a", '{"last_intent": "none"}']])
def test_a_newer_store_is_refused_with_every_byte_as_it_was(command, store):
    with closing(sqlite3.connect(store)) as database, database:
        database.execute("UPDATE nowline_version SET version = 999")
    before = store.read_bytes()
    done = nowline(*command)

    assert (done.returncode, "Upgrade nowline" in done.stderr) == (2, True)
    assert (list(store.parent.iterdir()), store.read_bytes()) == ([store], before)


def fill():
    with Upstream() as upstream:
        gateway = Gateway("--upstream", upstream.url, "--allow-as-of")
        for sdk in (OpenAiChat, OpenAiResponses, Anthropic):
            upstream.will(ANSWER)
            chat = sdk(gateway, headers={"x-nowline-conversation": sdk.__name__})
            chat.say(QUESTION, BEFORE_MIDNIGHT)
        gateway.stop()
    call(
        "remember",
        as_of=BEFORE_MIDNIGHT,
        conversation="chat",
        values={"last_key_conclusion": "退货上升。", "contract": "It ends tomorrow."},
        lifetimes={"contract": "lasting"},
    )
    ingest()
    documents = [
        {"id": name, "text": name, "vector": vector, "created_at": WEDNESDAY}
        for name, vector in (("east", [1, 0]), ("north", [0, 1]))
    ]
    call("ingest", collection="vectors", documents=documents)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["NOWLINE_DATA_DIR"] = folder
        fill()
        with closing(sqlite3.connect(f"{folder}/nowline.db")) as database:
            # SQLite refuses to write over a file.
            database.execute(
                "VACUUM INTO ?", [str(FORMATS / f"{version_of(f'{folder}/nowline.db')}.db")]
            )
