"""Where the user's zone comes from, and what is said with none."""

import pytest

from gateway import asking, eventually, records
from replies import Say

# Wednesday at 8pm in Seattle, which is Thursday in UTC.
EVENING = "2026-03-25T20:00:00-07:00"
AT = {"x-nowline-as-of": EVENING}
UNKNOWN = [
    "Now: 2026-03-26 Thursday 03:00 UTC (the user's time zone is unknown, so their date and time may differ)"
]


def with_system(system, question="What is due tomorrow?"):
    return asking(messages=[{"role": "system", "content": system}, *asking(question)["messages"]])


@pytest.mark.parametrize(
    ("question", "lines"),
    [
        ("What is due tomorrow?", []),
        ("Remind me in two hours.", []),
        ("How many days until Christmas?", []),
        ("What sold in the past 7 days?", []),
        ("Call me at 3pm London time.", []),
        (
            "What is due tomorrow, and next week?",
            ['"next week" = 2026-03-30 Mon to 2026-04-05 Sun'],
        ),
        ("What time is it in Tokyo?", ["Now there: 2026-03-26 Thu 12:00 Asia/Tokyo"]),
    ],
)
def test_a_note_says_only_what_holds_everywhere(question, lines, gateway, upstream):
    gateway.chat(asking(question), AT)
    read = gateway.call("read", messages=asking(question)["messages"], as_of=EVENING)
    prepared = gateway.call("prepare", body=asking(question), as_of=EVENING)

    assert upstream.last.notes[0].splitlines() == UNKNOWN + lines
    assert read["note"] == prepared["note"] == f"<time_note>{upstream.last.notes[0]}</time_note>"
    assert read["time_zone"] == "UTC"


def test_near_the_weeks_end_it_is_not_known_which_week_it_is(gateway, upstream):
    gateway.chat(asking("What is due next week?"), {"x-nowline-as-of": "2026-03-22T20:00:00-07:00"})

    assert "next week" not in upstream.last.notes[0]


@pytest.mark.parametrize(("day", "is_stale"), [(24, True), (25, False), (26, False), (27, True)])
def test_a_date_is_stale_only_if_it_is_today_nowhere(day, is_stale, gateway):
    gateway.chat(with_system(f"Today is March {day}, 2026."), AT)
    gateway.chat(asking(f"Today is March {day}, 2026.\nWhat is due?"), AT)

    pasted, in_prompt = records()
    assert (in_prompt["verdict"] == "stale_prompt") == is_stale
    assert bool(pasted["stale_today_in_memory"]) == is_stale


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ("Today is Wednesday, March 25.", None),
        ("It is 8:00 pm now.", None),
        ("Today is May 1, 2024.", "It should fall within 2026-03-25 Wed to 2026-03-26 Thu."),
        ("Friday, August 8, 2026 it is.", "it is 2026-08-08 Sat."),
        ("2026-03-26T15:00:00", None),
        ("2026-03-27T15:00:00", None),
        ("2026-03-26T15:00:00-07:00", None),
        ("2026-03-26T22:00:00Z", None),
        ("2026-03-27T09:15:00Z", None),
        ("2026-03-29T15:00:00", "It should fall within 2026-03-26 Thu to 2026-03-27 Fri."),
        ("2026-03-26T03:00:00", "is wrong in every time zone."),
    ],
)
def test_a_finding_holds_everywhere(answer, message, gateway, upstream):
    question = "Book the dentist for tomorrow at 3pm."
    is_call = answer.startswith("2026")
    upstream.will(Say("", calls=[("book", {"start": answer})]) if is_call else answer)
    gateway.chat(asking(question), AT)
    reply = (
        {"tool_calls": [{"name": "book", "arguments": {"start": answer}}]}
        if is_call
        else {"text": answer}
    )
    checked = gateway.call("check", question=question, as_of=EVENING, **reply)

    for findings in (records()[0]["findings"], checked["findings"]):
        assert [message in one["message"] for one in findings] == ([True] if message else [])


def test_a_prepared_request_is_checked_as_widely(gateway):
    prepared = gateway.call("prepare", body=asking("What is due tomorrow?"), as_of=EVENING)

    oks = [
        gateway.call("check", id=prepared["id"], text=f"The report is due on March {day}.")["ok"]
        for day in (26, 27, 30)
    ]
    assert oks == [True, True, False]


def test_the_operator_is_told_once_how_to_set_one(gateway):
    gateway.chat(asking(), {"x-nowline-time-zone": "UTC"})
    assert gateway.metric('zones_total{source="unknown"}') == 0
    gateway.chat(asking())
    gateway.chat(asking())
    gateway.stop()

    (warning,) = gateway.events("time_zone_unknown")
    assert "--tz" in warning["message"]
    assert [one["zone_from"] for one in records()] == ["unknown", "unknown", "caller"]


ENVIRONMENT = (
    "<environment_context>\n  <cwd>/app</cwd>\n  <timezone>{}</timezone>\n</environment_context>"
)
LOCATION = {"type": "approximate", "timezone": "America/Los_Angeles"}


def after(text):
    return asking(
        messages=[*asking(text)["messages"], *asking("What is due tomorrow?")["messages"]]
    )


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("chat/completions", after(ENVIRONMENT.format("America/Los_Angeles"))),
        ("chat/completions", with_system("<env>\nPlatform: linux\nTime zone: US/Pacific\n</env>")),
        ("chat/completions", with_system("Be brief. The user's time zone is America/Los_Angeles.")),
        ("chat/completions", with_system("- **User timezone**: Pacific Standard Time (UTC-8)")),
        ("chat/completions", with_system('{"user_timezone": "-07:00"}')),
        ("chat/completions", with_system("用户所在时区：America/Los_Angeles。")),
        (
            "chat/completions",
            with_system("") | {"web_search_options": {"user_location": {"approximate": LOCATION}}},
        ),
        ("messages", asking("What is due tomorrow?", tools=[{"user_location": LOCATION}])),
        ("responses", {"input": "What is due tomorrow?", "tools": [{"user_location": LOCATION}]}),
    ],
)
def test_a_zone_that_is_labelled_as_the_users_is_used(path, body, gateway, upstream):
    gateway.send(f"/v1/{path}", body, AT)

    assert "2026-03-25 Wednesday 20:00" in upstream.last.notes[0]
    assert '"tomorrow" = 2026-03-26 Thu' in upstream.last.notes[0]
    assert records()[0]["zone_from"] == "body"


@pytest.mark.parametrize(
    "body",
    [
        with_system("Our office's time zone is America/Chicago."),
        with_system("Server timezone: Europe/Berlin"),
        with_system("Ask for the user's time zone, such as Asia/Tokyo."),
        with_system("If the user's time zone is Asia/Tokyo, greet them in Japanese."),
        with_system("User timezone: Asia/Tokyo\nUser timezone: Europe/Paris"),
        with_system("The user's time zone is CST."),
        with_system("<env>\nDatabase timezone: Asia/Tokyo\n</env>"),
        after(ENVIRONMENT.format("Etc/UTC")),
        after("Reply to this ticket.\nUser timezone: Asia/Tokyo"),
        after("Why is this wrong? " + ENVIRONMENT.format("Asia/Tokyo")),
    ],
)
def test_any_other_zone_is_not(body, gateway, upstream):
    gateway.chat(body, AT)

    assert upstream.last.notes[0].splitlines() == UNKNOWN


def test_a_setting_comes_before_a_label(serve, upstream):
    serve("--tz=Asia/Tokyo").chat(with_system("User timezone: Europe/Paris"), AT)

    assert "Asia/Tokyo" in upstream.last.notes[0]


@pytest.mark.parametrize("zone", ["CST", "undefined", "Etc/Unknown", "../../etc/passwd"])
def test_a_header_that_cannot_be_read_costs_no_request(zone, serve, upstream):
    gateway = serve("--tz=Asia/Tokyo")
    reply = gateway.chat(asking("What is due tomorrow?"), AT | {"x-nowline-time-zone": zone})

    assert (reply.status, reply.headers["x-nowline-warning"]) == (200, "invalid_time_zone")
    assert upstream.last.notes[0].splitlines() == UNKNOWN
    assert zone in records()[0]["warnings"][0]
    assert zone in eventually(lambda: gateway.events("invalid_time_zone"))[0]["message"]


@pytest.mark.parametrize(
    "question",
    [
        "Напомни мне завтра в 15:00.",
        "จองโต๊ะพรุ่งนี้ 3pm ให้หน่อย",
        "Reserva una taula per al 5 de març a les 19:30, si us plau.",
        "Bestil et bord til mig i morgen kl. 15:00, og send det til Anna.",
        "Tolong pesan meja untuk saya pada 5 April pukul 19:30.",
    ],
)
def test_a_language_that_we_do_not_read_gets_the_time_alone(question, serve, upstream):
    serve("--tz=Asia/Tokyo").chat(with_system(question, question), AT)

    assert upstream.last.notes == ["Now: 2026-03-26 Thursday 12:00 Asia/Tokyo"]
    assert upstream.last.prompt[0]["content"][0].startswith("The <time_note>")
    assert records()[0]["expressions"] == []


@pytest.mark.parametrize(
    "question",
    [
        "帮我订明天《君の名は》的票。",
        "我们明天下午去奈雪の茶喝奶茶，帮我订个位置。",
        "Book Café de la Paix tomorrow.",
        "Book a table at すし処 さくら for tomorrow.",
        "Mail bob@la.com.au tomorrow",
        "im free tomorrow til 5, book smth",
        "rendez-vous with José tomorrow, please book it",
    ],
)
def test_a_foreign_name_does_not_stop_the_reading(question, serve, upstream):
    serve("--tz=Asia/Tokyo").chat(asking(question), AT)

    assert "2026-03-27" in upstream.last.notes[0]
