"""A result is whole, or says that it is not."""

import json
import sqlite3
from contextlib import closing

import pytest

from gateway import WEDNESDAY, asking, records
from program import operation
from replies import Say

FILLER = "This goes on, as answers do.\n"
CONTEXT = {"as_of": WEDNESDAY, "time_zone": "Asia/Shanghai"}


def test_a_long_reply_is_checked_to_its_end(streamed, gateway, upstream):
    upstream.will(3000 * FILLER + "It is due on February 30.")
    gateway.chat(asking(stream=streamed))

    assert [one["code"] for one in records()[0]["findings"]] == ["impossible_date"]


@pytest.mark.parametrize(
    ("say", "reason"),
    [
        (Say(80_000 * FILLER), "long_text"),
        (Say("", calls=65 * [("add", {"start": "2026-03-26"})]), "many_calls"),
        (Say("", calls=[("add", {"days": 100 * ["2026-03-26"]})]), "many_times"),
    ],
    ids=["text", "calls", "times"],
)
def test_a_reply_past_a_limit_is_not_called_ok(say, reason, gateway, upstream):
    upstream.will(say)

    assert gateway.chat(asking()).headers["x-nowline-check"] == "partial"
    assert (records()[0]["state"], records()[0]["unchecked"]) == ("partial", [reason])


def test_findings_that_are_not_listed_are_counted():
    result = operation("check", text=130 * "It is due on February 30.\n", **CONTEXT)

    assert (len(result["findings"]), result["omitted_findings"]) == (100, 30)


def test_totals_count_every_record(gateway, tmp_path):
    gateway.chat(asking())
    assert gateway.call("stops")["tools"][0]["checked"] == 1
    with closing(sqlite3.connect(tmp_path / "data/nowline/nowline.db")) as store, store:
        store.execute(
            "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 56000) "
            "INSERT INTO nowline_audit (id, received_at, as_of, verdict, model, conversation, record) "
            "SELECT id || i, received_at, as_of, verdict, model, conversation, record FROM nowline_audit, n"
        )

    assert gateway.call("stops")["tools"][0]["checked"] == 56_001


def test_a_timeline_has_every_turn(gateway):
    history = []
    for number in range(105):
        history += [{"role": "user", "content": f"Turn {number}"}]
        last = gateway.chat(asking(messages=history))
        history += [last.json()["choices"][0]["message"]]

    assert len(gateway.call("timeline", id=last.headers["x-nowline-id"])["turns"]) == 105


@pytest.mark.parametrize(
    "piece",
    [
        "On March 3, 2026 we met. Two days later sales last month rose year-on-year. ",
        "2026-03-05, ",
        "March 3 and May 4, 2026; ",
        "上月销售额同比，明天下午三点；",
    ],
)
def test_a_long_text_is_scanned_as_its_pieces_are(piece):
    def meanings(text):
        mentions = operation("scan", text=text, **CONTEXT)["mentions"]
        return [json.dumps(one | {"span": None}) for one in mentions]

    three, many = meanings(3 * piece), meanings(4000 * piece)
    each = len(three) // 3
    assert many == three[:each] + 3998 * three[each : 2 * each] + three[2 * each :]
