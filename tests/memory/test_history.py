import pytest

from gateway import MONDAY, SUNDAY, asking, records
from program import operation


def history(messages, **fields):
    return operation(
        "history", messages=messages, as_of=MONDAY, time_zone="Asia/Shanghai", **fields
    )


@pytest.mark.parametrize(
    ("said", "at", "replayed"),
    [
        ("I moved yesterday.", SUNDAY, "I moved yesterday (2026-03-21)."),
        ("I moved yesterday.", 1774180800, "I moved yesterday (2026-03-21)."),
        ("I moved yesterday.", None, "I moved yesterday."),
        (
            "Today is March 22. Call tomorrow.",
            SUNDAY,
            "Today is March 22 [past: as of 2026-03-22]. Call tomorrow (2026-03-23).",
        ),
        ("Today is March 22.", None, "Today is March 22 [past: not current]."),
        (
            "Today is Monday.",
            "2026-03-16T09:00:00+08:00",
            "Today is Monday [past: as of 2026-03-16].",
        ),
        ("Today is March 23.", MONDAY, "Today is March 23."),
        (
            "今天是3月22日，本周销量不错。",
            SUNDAY,
            "今天是3月22日［已过去：说于 2026-03-22］，本周（2026-03-16至2026-03-22）销量不错。",
        ),
    ],
)
def test_a_message_is_made_safe_once(said, at, replayed):
    once = history([{"role": "user", "content": said, "at": at, "id": 7}])["messages"]

    assert once == [{"role": "user", "content": replayed, "at": at, "id": 7}]
    assert history(once)["messages"] == once


def test_the_window_keeps_the_newest():
    messages = [{"role": "user", "content": [{"type": "text", "text": f"#{n}"}]} for n in range(60)]

    assert history(messages)["messages"] == messages[10:]
    assert history(messages, window=2)["text"] == "user: #58\nuser: #59"


def test_a_bad_message_is_named():
    assert (
        "Message 2"
        in history(
            [{"role": "user", "content": ""}, {"role": "user", "content": "", "at": "noon"}]
        )["error"]["message"]
    )


def test_the_note_warns_of_pasted_history(gateway, upstream):
    pasted = "assistant: Today is March 22, 2026.\nuser: and yesterday?\nWhat is due this week?"
    gateway.chat(
        asking(pasted), {"x-nowline-as-of": MONDAY, "x-nowline-time-zone": "Asia/Shanghai"}
    )

    assert upstream.last.notes[0].splitlines()[1:] == [
        'The text above gives "March 22, 2026" as the present. That was written earlier, and is not now.',
        '"this week" = 2026-03-23 Mon to 2026-03-29 Sun',
    ]
    assert records()[0]["stale_today_in_memory"] == "March 22, 2026"
