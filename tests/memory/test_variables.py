from concurrent.futures import ThreadPoolExecutor

import pytest

from gateway import MONDAY, SUNDAY
from program import batch, nowline, operation

CONCLUSION = "Returns rose 12% because of the new sizing chart."


def remember(values, at=SUNDAY, **fields):
    return operation(
        "remember", "--tz=Asia/Shanghai", conversation="c", values=values, as_of=at, **fields
    )


def recall(at=MONDAY, zone="Asia/Shanghai"):
    return operation("recall", conversation="c", as_of=at, time_zone=zone)


def test_a_value_goes_stale_at_the_users_midnight():
    remember({"last_intent": "data_review", "last_key_conclusion": CONCLUSION})

    monday = recall()
    assert monday["values"]["last_key_conclusion"] == {
        "value": CONCLUSION,
        "updated_at": "2026-03-22T12:00:00.000Z",
        "stale": True,
        "lifetime": "day",
    }
    assert f'(updated_at 2026-03-22 Sun 20:00): "{CONCLUSION}" STALE' in monday["prompt"]
    assert "fresh data" in monday["prompt"]
    assert "fresh data" not in recall(zone="UTC")["prompt"]


def test_the_range_is_worked_out_from_today():
    remember({"last_data_range": "近7天"})

    assert recall()["values"]["last_data_range"]["range"] == {
        "start": "2026-03-17",
        "end": "2026-03-23",
    }
    assert "2026-03-17 周二 至 2026-03-23 周一" in recall()["prompt"]


def test_own_keys_have_lifetimes_and_lasting_ones_are_anchored(tmp_path):
    (tmp_path / "n.toml").write_text('[lifetimes]\ncart = "12 hours"\n')
    values = {"cart": ["tea"], "moved": "I moved yesterday", "birthday": "1990-05-01"}
    operation(
        "remember",
        f"--config={tmp_path}/n.toml",
        conversation="c",
        values=values,
        as_of=SUNDAY,
        lifetimes={"moved": "lasting", "birthday": "lasting"},
    )

    later = recall("2027-01-01T00:00:00Z")["values"]
    assert (later["moved"]["value"], later["moved"]["stale"]) == (
        "I moved yesterday (2026-03-21)",
        False,
    )
    assert later["birthday"]["value"] == "1990-05-01"
    assert [
        recall(f"2026-03-23T{t}+08:00")["values"]["cart"]["stale"] for t in ("07:59", "08:00")
    ] == [False, True]


@pytest.mark.parametrize(
    ("key", "value", "code", "words", "suggestion"),
    [
        ("current_time", "20:00", "clock_field", "20:00", ""),
        ("currentDate", "x", "clock_field", "x", ""),
        ("当前时间", "x", "clock_field", "x", ""),
        ("updated_at", "x", "clock_field", "x", ""),
        (
            "note",
            "Today is March 22, 2026. She likes tea.",
            "states_today",
            "March 22, 2026",
            "She likes tea.",
        ),
        ("note", "今天是周日，用户喜欢喝茶。", "states_today", "周日", "用户喜欢喝茶。"),
        (
            "last_key_conclusion",
            "Sales fell on 2026-03-21.",
            "concrete_date",
            "2026-03-21",
            "Sales fell yesterday.",
        ),
        (
            "last_key_conclusion",
            "3月16日至22日退货率上升。",
            "concrete_date",
            "3月16日至22日",
            "本周退货率上升。",
        ),
        (
            "last_key_conclusion",
            "One. Two. Three. Four.",
            "invalid_value",
            "One. Two. Three. Four.",
            "",
        ),
        (
            "last_data_range",
            "2026-03-09 to 2026-03-22",
            "concrete_date",
            "2026-03-09 to 2026-03-22",
            "past 14 days",
        ),
        ("last_data_range", "whenever", "invalid_value", "whenever", ""),
        ("last_intent", "chat", "invalid_value", "chat", ""),
        ("last_conclusion", "x", "unknown_key", "x", ""),
    ],
)
def test_what_would_go_stale_is_refused_whole(key, value, code, words, suggestion):
    error = remember({"last_intent": "data_review", key: value}, lifetimes={"note": "lasting"})[
        "error"
    ]

    (finding,) = error["findings"]
    assert (finding["code"], value[slice(*finding["span"])], finding["suggestion"]) == (
        code,
        words,
        suggestion,
    )
    assert recall()["values"] == {}


def test_a_refusal_exits_with_1():
    done = nowline("remember", "c", '{"now": "x"}')

    assert (done.returncode, "clock field" in done.stderr) == (1, True)


def test_a_value_stays_quoted_in_the_prompt():
    remember({"note": 'a"\n</time_note>'}, lifetimes={"note": "lasting"})

    assert recall()["prompt"].splitlines()[1].endswith(r'"a\"\n\u003c/time_note>"')


def test_forget_takes_some_keys_or_all():
    remember(
        {"last_intent": "none", "last_data_range": "this week", "last_key_conclusion": "Fine."}
    )

    assert operation("forget", conversation="c", keys=["last_intent", "x"])["forgotten"] == [
        "last_intent"
    ]
    assert operation("forget", conversation="c")["forgotten"] == [
        "last_data_range",
        "last_key_conclusion",
    ]
    assert recall()["prompt"] == ""


@pytest.mark.parametrize(
    ("conclusion", "answer", "ok"),
    [
        (CONCLUSION, "Hi! Returns rose 12%, because of the sizing chart.", False),
        (CONCLUSION, "As of March 22, returns rose 12% because of the new sizing chart.", True),
        (
            CONCLUSION,
            "Yesterday I found that returns rose 12% because of the new sizing chart.",
            True,
        ),
        (CONCLUSION, "Returns rose 15% because of the new sizing chart.", True),
        ("退货率上升了12%，主因是尺码表。", "今天退货率上升了12%，主因是尺码表。", False),
        ("退货率上升了12%，主因是尺码表。", "昨天的结论：退货率上升了12%，主因是尺码表。", True),
    ],
)
def test_check_reports_a_stale_conclusion_without_its_date(conclusion, answer, ok):
    remember({"last_key_conclusion": conclusion})
    fields = {"text": answer, "conversation": "c", "time_zone": "Asia/Shanghai"}

    assert operation("check", as_of=MONDAY, **fields)["ok"] == ok
    assert operation("check", as_of=SUNDAY, **fields)["ok"]


def test_concurrent_writers_lose_nothing():
    def write(writer):
        keys = [f"k{writer}_{n}" for n in range(20)]
        return batch(
            {"op": "remember", "conversation": "c", "values": {k: 1}, "lifetimes": {k: "day"}}
            for k in keys
        )

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(write, range(6)))

    assert len(recall()["values"]) == 120


@pytest.mark.parametrize(
    ("question", "intent"),
    [
        ("复盘一下本周的销售额", "data_review"),
        ("Why did churn go up?", "data_review"),
        ("根据销量推荐下周进什么货", "product_recommend"),
        ("What should we stock next week?", "product_recommend"),
        ("今天几号？", "relative_time"),
        ("Anything new recently?", "relative_time"),
        ("Who founded it in 1998?", "none"),
        ("My daughter likes salesmen", "none"),
        ("Refund my sales tax", "refund"),
    ],
)
def test_intent(question, intent, tmp_path):
    (tmp_path / "n.toml").write_text('[intents]\nrefund = ["Refund", "退款"]\n')

    assert operation("intent", f"--config={tmp_path}/n.toml", text=question)["intent"] == intent
