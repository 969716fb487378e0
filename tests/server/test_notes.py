"""What the model is told."""

import json
import re
from itertools import pairwise

import openai
import pytest

from chats import OpenAiChat
from gateway import AFTER_MIDNIGHT, BEFORE_MIDNIGHT, LAST_MINUTES, WEDNESDAY, asking, records


def system_of(request):
    return request.prompt[0]["content"][0]


def test_each_request_extends_the_last_across_midnight(sdk, streamed, gateway, upstream):
    upstream.will("One.", "Two.", "Three.")
    chat = sdk(gateway, streamed=streamed)

    answers = [
        chat.say("What is due today?", BEFORE_MIDNIGHT),
        chat.say("And this week?", LAST_MINUTES),
        chat.say("What is due today?", AFTER_MIDNIGHT),
    ]

    assert answers == ["One.", "Two.", "Three."]
    assert all(later.extends(earlier) for earlier, later in pairwise(upstream.requests))
    assert upstream.last.notes == [
        'Now: 2026-03-22 Sunday 23:45 Asia/Shanghai\n"today" = 2026-03-22 Sun',
        'Now: 2026-03-22 Sunday 23:58 Asia/Shanghai\n"this week" = 2026-03-16 Mon to 2026-03-22 Sun',
        "Now: 2026-03-23 Monday 00:02 Asia/Shanghai\n"
        "The previous turn was 4 min ago, on 2026-03-22 Sun.\n"
        '"today" = 2026-03-23 Mon',
    ]
    assert "time_note" not in json.dumps(chat.history)


@pytest.mark.parametrize("system", ["Be brief.", None])
def test_the_guard_opens_the_system_prompt_and_holds_no_date(sdk, system, gateway, upstream):
    sdk(gateway, system=system).say("Hello")

    assert upstream.last.prompt[0]["role"] == "system"
    assert system_of(upstream.last).startswith("The <time_note> ending the newest user turn")
    assert system_of(upstream.last).endswith(system or "notes.")
    assert "recent/latest = past 30 days" in system_of(upstream.last)
    assert not re.search(r"\d{4}|\d:\d\d", system_of(upstream.last))


def test_system_placement_changes_the_first_line_once_a_utc_day(sdk, serve, upstream):
    chat = sdk(serve("--placement", "system"))
    for at in (BEFORE_MIDNIGHT, AFTER_MIDNIGHT, "2026-03-23T08:01:00+08:00"):
        chat.say("Hello", at)

    assert [system_of(request).splitlines()[0] for request in upstream.requests] == [
        "Current date: 2026-03-22 (UTC)",
        "Current date: 2026-03-22 (UTC)",
        "Current date: 2026-03-23 (UTC)",
    ]
    assert upstream.requests[1].extends(upstream.requests[0])


def test_a_chinese_conversation_gets_a_chinese_guard_and_note(gateway, upstream):
    OpenAiChat(gateway, system="你是运营助手。").say("本周销量如何？周五前告诉我", AFTER_MIDNIGHT)

    assert "最近/最新=过去30天" in system_of(upstream.last)
    assert upstream.last.notes[0].splitlines()[:2] == [
        "现在：2026-03-23 星期一 00:02 Asia/Shanghai",
        "“本周” = 2026-03-23 周一 至 2026-03-29 周日",
    ]


def test_an_ambiguous_expression_is_listed_with_its_readings(gateway, upstream):
    OpenAiChat(gateway).say("Is 03/04/2026 free?")

    assert '"03/04/2026" is ambiguous: 2026-03-04 Wed or 2026-04-03 Fri' in upstream.last.notes[0]


def test_a_time_from_another_zone_says_whose_clock_it_is_given_by(gateway, upstream):
    OpenAiChat(gateway).say("Book March 26 at 9am London time.")

    assert upstream.last.notes[0].endswith("= 2026-03-26 Thu 17:00 Asia/Shanghai")


def test_the_locale_header_settles_the_order_of_a_date(gateway, upstream):
    OpenAiChat(gateway, headers={"x-nowline-locale": "en-GB"}).say("Is 03/04/2026 free?")

    assert '"03/04/2026" = 2026-04-03 Fri' in upstream.last.notes[0]


def test_a_models_cutoff_is_declared_two_months_early(serve, upstream, tmp_path):
    (tmp_path / "nowline.toml").write_text('[models."script*"]\nknowledge_cutoff = "2025-01"\n')
    gateway = serve("--config", tmp_path / "nowline.toml")

    gateway.chat(asking())
    gateway.chat(asking(model="another"))

    assert "Your knowledge ends around 2024-11" in system_of(upstream.requests[0])
    assert "knowledge ends" not in system_of(upstream.requests[1])


def test_a_client_with_no_headers_names_its_zone_in_the_base_url(serve, upstream):
    gateway = serve("--now", "2026-03-22T16:30:00Z", env={"TZ": "America/Lima"})

    for path in ("/tz/Asia/Shanghai/v1", "/v1"):
        with openai.OpenAI(base_url=gateway.url + path, api_key="key") as client:
            client.chat.completions.create(**asking())

    assert [request.notes for request in upstream.requests] == [
        ["Now: 2026-03-23 Monday 00:30 Asia/Shanghai"],
        [
            "Now: 2026-03-22 Sunday 16:30 UTC (the user's time zone is unknown, so their date and time may differ)"
        ],
    ]


def test_the_reply_names_its_record_and_its_as_of(gateway, upstream):
    response = gateway.chat(asking(), {"x-nowline-as-of": WEDNESDAY})

    assert response.headers["x-nowline-as-of"] == "2026-03-25T02:00:00.000Z"
    assert [record["id"] for record in records()] == [response.headers["x-nowline-id"]]
    assert not [name for name in upstream.last.headers if name.startswith("x-nowline")]


def test_only_the_guard_and_the_note_are_spliced_into_the_bytes(gateway, upstream):
    sent = (
        b'{ "zeta":1.50E+2, "messages" : [{"content":"caf\\u00e9 \\/","role":"system"},\n'
        b'{"role":"user","x":[ ],"content":"Hi \\ud83d\\ude00"}],"seed":123456789012345678901234}'
    )
    gateway.chat(sent)

    added = rb"The <time_note> ending.*?notes\.\\n\\n|\\n\\n<time_note>.*?</time_note>"
    assert re.subn(added, b"", upstream.last.raw) == (sent, 2)


def test_a_disabled_request_passes_untouched(gateway, upstream):
    sent = json.dumps(asking("Translate: see you tomorrow")).encode()
    response = gateway.chat(sent, {"x-nowline-enabled": "false"})

    assert upstream.last.raw == sent
    assert response.headers["x-nowline-check"] == "skipped"
    assert records()[0]["verdict"] == "passed_through"


@pytest.mark.parametrize("sent", [b"not json", b'{"messages": 5}', b'{"messages": [}', b"\xff{}"])
def test_a_request_that_we_cannot_read_still_goes_upstream(sent, gateway, upstream):
    upstream.will(lambda handler: handler.respond(400, b'{"error": "theirs"}'))
    response = gateway.chat(sent)

    assert (upstream.last.raw, response.raw) == (sent, b'{"error": "theirs"}')
    assert records()[0]["verdict"] == "time_missing"
    assert gateway.metric('failures_total{step="prepare"}') == 1


@pytest.mark.parametrize(
    ("header", "value", "advice"),
    [
        ("x-nowline-as-of", "2026-03-22 16:30", "offset"),
        ("x-nowline-check", "fix", "annotate"),
        ("x-nowline-locale", "!!", "zh-CN"),
    ],
)
def test_a_bad_header_is_named_with_what_would_work(header, value, advice, gateway, upstream):
    response = gateway.chat(asking(), {header: value})

    assert response.status == 400
    assert header in response.json()["error"]["message"]
    assert advice in response.json()["error"]["message"]
    assert not upstream.requests


def test_a_request_may_freeze_time_only_if_the_server_allows_it(serve):
    response = serve("--allow-as-of=false").chat(asking(), {"x-nowline-as-of": WEDNESDAY})

    assert response.status == 400
    assert "--allow-as-of" in response.json()["error"]["message"]


def with_clock(at):
    return f"You are a helper. Current time: {at}. Be brief."


def test_a_clock_time_in_the_system_prompt_is_reported_and_logged_once(gateway, upstream):
    for at in (BEFORE_MIDNIGHT, LAST_MINUTES):
        OpenAiChat(gateway, system=with_clock(at)).say("Hello", at)

    assert system_of(upstream.last).endswith(with_clock(LAST_MINUTES))
    assert [record["clock_in_prompt"] for record in records()] == [True, True]
    assert gateway.metric('prompt_faults_total{fault="clock_time"}') == 2
    gateway.stop()
    assert len(gateway.events("clock_in_prompt")) == 1


def test_a_clock_time_can_be_moved_into_the_note(sdk, serve, upstream):
    chat = sdk(serve("--move-clock-time"))
    for at in (LAST_MINUTES, AFTER_MIDNIGHT):
        chat.system = with_clock(at)
        chat.say("Hello", at)

    assert upstream.last.extends(upstream.requests[0])
    assert AFTER_MIDNIGHT in upstream.last.notes[-1]


def test_a_stale_today_in_the_system_prompt_is_reported(gateway):
    OpenAiChat(gateway, system="Today is March 25, 2026. We open at 9am.").say("Hello")
    OpenAiChat(gateway, system="Today is March 24, 2026.").say("Hello")

    assert [record["verdict"] for record in records()] == ["stale_prompt", "ok"]
    assert not any(record["clock_in_prompt"] for record in records())
    assert gateway.metric('prompt_faults_total{fault="stale_today"}') == 1
    gateway.stop()
    assert len(gateway.events("stale_today_in_prompt")) == 1
