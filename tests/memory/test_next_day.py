"""A two-branch workflow with a 50-message memory talks on Sunday evening, and again on Monday."""

import re

import pytest

from gateway import MONDAY, SUNDAY
from program import operation

QUESTION = "今天、本周和最近的销售额怎么样？"
SUNDAYS_TALK = [
    {"role": role, "content": text, "at": SUNDAY}
    for _ in range(30)
    for role, text in (
        ("user", "今天卖得怎么样？"),
        ("assistant", "今天是2026年3月22日，本周销量上升了8%。"),
    )
]


def inspect(run):
    return operation("inspect", input=run, as_of=MONDAY, time_zone="Asia/Shanghai")


def test_without_nowline_each_fault_is_named():
    memory = [{"role": one["role"], "content": one["content"]} for one in SUNDAYS_TALK[-50:]]
    system = {"role": "system", "content": "你是运营负责人。当前时间：2026-03-22 20:00:00"}
    report = inspect(
        {
            "request": {"messages": [system, *memory, {"role": "user", "content": QUESTION}]},
            "steps": [{"name": "summary", "writes": {"summary": "今天是3月22日，销量上升。"}}],
            "variables": {
                "current_time": "2026-03-22 20:00",
                "last_key_conclusion": "3月22日销量上升了8%。",
            },
        }
    )

    assert [check["ok"] for check in report["checks"]] == [False] * 7
    assert {(one["code"], one["path"], one["text"]) for one in report["findings"]} >= {
        ("time_not_refreshed", "system", "2026-03-22 20:00:00"),
        ("stale_today_in_prompt", "system", "2026-03-22 20:00:00"),
        ("stale_time_in_memory", "turn 25, answer", "2026年3月22日"),
        ("time_written", "steps[0].writes.summary", "3月22日"),
        ("time_written", "variables.last_key_conclusion", "3月22日"),
        ("clock_field", "variables.current_time", "2026-03-22 20:00"),
        ("missing_updated_at", "variables", ""),
        ("missing_guard", "system", ""),
    }


@pytest.mark.parametrize(
    ("question", "branch", "preset"),
    [
        (QUESTION, "data_review", "ecommerce"),
        ("今天、本周和最近推荐进什么货？", "product_recommend", "purchasing"),
    ],
)
def test_with_nowline_monday_is_monday(question, branch, preset, serve, upstream):
    gateway = serve("--tz=Asia/Shanghai")
    values = {
        "last_intent": "data_review",
        "last_key_conclusion": "销量上升了8%。",
        "last_data_range": "近7天",
    }
    gateway.call("remember", conversation="shop", values=values, as_of=SUNDAY)

    recalled = gateway.call("recall", conversation="shop", as_of=MONDAY)
    memory = gateway.call("history", messages=SUNDAYS_TALK, as_of=MONDAY)
    assert gateway.call("intent", text=question)["intent"] == branch
    prompt = gateway.call(
        "template",
        name=branch,
        preset=preset,
        gateway=True,
        values={"memory": memory["text"] + "\n" + recalled["prompt"], "question": question},
    )
    pasted = prompt["user"]
    messages = [
        {"role": "system", "content": prompt["system"]},
        {"role": "user", "content": pasted},
    ]
    gateway.chat({"model": "scripted", "messages": messages}, {"x-nowline-as-of": MONDAY})

    assert len(memory["messages"]) == 50
    assert recalled["values"]["last_key_conclusion"]["stale"]
    assert recalled["values"]["last_data_range"]["range"]["end"] == "2026-03-23"
    assert [
        line for line in upstream.last.notes[0].splitlines() if re.match("“(今天|本周|最近)”", line)
    ] == [
        "“今天” = 2026-03-23 周一",
        "“本周” = 2026-03-23 周一 至 2026-03-29 周日",
        "“最近” = 2026-02-22 至 2026-03-23",
    ]
    assert (
        inspect({"request": upstream.last.body, "variables": recalled["values"]})["findings"] == []
    )
