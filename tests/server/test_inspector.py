"""The inspector in a real browser. NOWLINE_SCREENSHOTS names a folder to leave pictures in."""

import os
import re
import subprocess

import openai
import pytest
from playwright.sync_api import expect

from gateway import WEDNESDAY, asking
from program import PROGRAM, ROOT
from traffic import RIGHT, WRONG, book, error_in_stream, refusal, send

SCREENSHOTS = os.environ.get("NOWLINE_SCREENSHOTS")


@pytest.fixture
def demo():
    command = [
        PROGRAM,
        "demo",
        "--listen=127.0.0.1:0",
        "--tz=Asia/Shanghai",
        "--now=2026-03-23T09:00:00+08:00",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        printed = ""
        while "inspector is at" not in printed:
            assert (line := process.stdout.readline()), printed
            printed += line
        assert "scripted" in printed
        yield re.search(r"http://[\d.:]+", printed)[0]
        process.terminate()
    assert process.returncode == 0


def picture(page, name):
    if SCREENSHOTS:
        page.screenshot(path=f"{SCREENSHOTS}/{name}.png", full_page=True)


def test_each_view_of_the_demo(demo, page):
    page.goto(demo)
    expect(page.locator("mark")).to_have_text(
        ["last week", "the past 30 days", "Friday", "下个月初"]
    )
    expect(page.locator(".month").first.locator(".in")).to_have_text(
        [str(day) for day in range(16, 23)]
    )
    picture(page, "try")
    page.get_by_label("Read it as").select_option("lint")
    page.locator("textarea").fill("😀 <b>Now</b> {{ now }}")
    expect(page.locator("mark")).to_have_text(["{{ now }}"])

    page.get_by_role("link", name="Requests").press("Enter")
    expect(page.get_by_text("Answers with findings: 1 / 5")).to_be_visible()
    picture(page, "requests")
    page.get_by_label("State").select_option("flagged")
    expect(page.locator("td a")).to_have_text(["2026-03-23 00:05 Asia/Shanghai"])
    expect(page.get_by_text("Answers with findings: 1 / 1")).to_be_visible()
    page.locator("td a").press("Enter")
    expect(page.locator(".timeline li")).to_have_text(
        [re.compile(one) for one in ("23:45", "23:58", "Midnight", "00:02", "00:05")]
    )
    page.get_by_role("button", name="Replay").press("Enter")
    expect(page.get_by_role("status", name="Replay")).to_contain_text(
        "read again: 1. The same as recorded: 1."
    )
    picture(page, "request")

    page.get_by_role("link", name="Memory").click()
    expect(page.locator("td .badge")).to_have_text(["stale", "stale", "stale", "fresh"])
    picture(page, "memory")

    page.get_by_role("link", name="Search").click()
    page.get_by_label("Question").fill("refund policy")
    expect(page.get_by_text("superseded by refunds-2")).to_be_visible()
    picture(page, "search")
    page.get_by_role("slider").fill("-800")
    expect(page.locator("section h2")).to_have_text([re.compile("refunds-1")])


@pytest.mark.parametrize(
    ("width", "language", "theme"),
    [(360, "zh", "dark"), (360, "en", "light"), (1100, "zh", "light"), (1100, "en", "dark")],
)
def test_nothing_is_cut_off(width, language, theme, demo, page):
    page.set_viewport_size({"width": width, "height": 700})
    page.emulate_media(color_scheme=theme)
    page.goto(demo)
    if language == "zh":
        page.get_by_role("button", name="中文").press("Enter")
    mended = page.request.post(f"{demo}/nowline/v1/audit", data={}).json()["records"][0]["id"]
    views = {
        "try": ".month", "read": ".turn td", "requests": ".plot", f"requests/{mended}": ".timeline",
        "conversations": "td a[href*=memory]", "stops": "td a[href*=code]", "memory": "pre", "search?text=refund": ".bar",
    }  # fmt: skip

    for view, landmark in views.items():
        page.goto(f"{demo}/#{view}")
        expect(page.locator(landmark).first).to_be_visible()
        beyond = "all => all.filter(one => one.getBoundingClientRect().right > innerWidth).length"
        assert page.locator("body *").evaluate_all(beyond) == 0, view
        picture(page, f"{re.split('[/?]', view)[0]}{'-one' * ('/' in view)}-{width}-{language}")
    expect(page.locator("html")).to_have_css("color-scheme", theme)


def test_the_demo_stops_a_double_booking_and_shows_its_proof(demo, page):
    stopped = page.request.post(f"{demo}/nowline/v1/audit", data={}).json()["records"][0]["id"]
    page.goto(f"{demo}/#requests/{stopped}")
    card = page.locator(".finding")

    expect(card.locator("dd")).to_have_text(
        ["2026-03-24T10:00", "2026-03-24 10:00–11:30", "2026-03-24 11:30"]
    )
    card.get_by_text("A false alarm?").click()
    expect(card.locator("pre")).to_have_text(
        '[tools.create_event]\narguments.start = { role = "none" }'
    )


def test_the_demo_answers_new_requests(demo):
    create = openai.OpenAI(base_url=f"{demo}/v1", api_key="none").chat.completions.create

    assert "scripted" in create(**asking()).choices[0].message.content
    assert "scripted" in next(iter(create(**asking(stream=True)))).choices[0].delta.content


def test_it_asks_for_the_token_says_how_to_get_data_and_keeps_text_as_text(serve, page):
    gateway = serve("--token=secret")
    page.goto(gateway.url + "/#requests")
    page.get_by_label("Token").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("The server refused that token.")
    page.get_by_label("Token").fill("secret")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No requests yet")).to_be_visible()

    page.get_by_role("link", name="Search").click()
    expect(page.get_by_text("nowline ingest")).to_be_visible()

    gateway.chat(asking(model="<img src=x onerror=alert(1)>"))
    page.get_by_role("link", name="Requests").click()
    expect(page.get_by_role("cell", name="<img src=x onerror=alert(1)>")).to_be_visible()


def test_requests_are_filtered_by_profile(serve, page, tmp_path):
    (tmp_path / "nowline.toml").write_text("[profiles.shop]")
    gateway = serve("--config", tmp_path / "nowline.toml")
    gateway.chat(asking(model="other"))
    gateway.chat(asking(model="own"), {"x-nowline-profile": "shop"})
    page.goto(f"{gateway.url}/#requests")
    expect(page.locator("tr:has(td)")).to_have_count(2)

    page.get_by_label("Profile").fill("shop")

    expect(page.locator("tr:has(td)")).to_have_count(1)
    expect(page.locator("table")).to_contain_text("own")
    expect(page.get_by_text("Answers with findings: 0 / 1")).to_be_visible()


@pytest.mark.parametrize(
    ("step", "fields", "state", "words"),
    [
        (refusal(401), {}, "upstream_failed", "refused the key (401)"),
        (refusal(429), {}, "upstream_failed", "rate limit was reached (429)"),
        (refusal(529), {}, "upstream_failed", "overloaded (529)"),
        (error_in_stream, {"stream": True}, "upstream_failed", "ended with an error"),
        ("Fine.", {"headers": {"check": "off"}}, "unchecked", "was not checked"),
    ],
)
def test_only_a_checked_answer_is_green(step, fields, state, words, gateway, upstream, page):
    upstream.will(step)
    record = send(gateway, **fields)
    assert gateway.call("audit", id=record)["records"][0]["state"] == state

    page.goto(f"{gateway.url}/#requests")
    expect(page.locator("td .badge")).to_have_class(re.compile("bad|plain"))
    page.locator("td a").click()
    expect(page.locator("section").first).to_contain_text(words)
    expect(page.locator(".states .good")).to_have_count(0)


def test_a_retry_shows_both_attempts_in_either_language_and_copies(serve, upstream, page):
    gateway = serve("--keep-text")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(f"{gateway.url}/#requests/{book(gateway, upstream, 'retry', WRONG, RIGHT)}")

    expect(page.locator(".states")).to_have_text("Mended by a retry")
    expect(page.locator(".said mark")).to_have_text(["tomorrow at 3pm"])
    expect(page.locator(".finding dd")).to_contain_text(
        ["2026-03-25T15:00", "tomorrow at 3pm", "2026-03-26"]
    )
    expect(page.locator("section", has_text="Second attempt")).to_contain_text("2026-03-26T15:00")
    page.get_by_role("button", name="Copy as a probe scenario").click()
    expect(page.get_by_text("Copied.")).to_be_visible()
    assert "Book the dentist" in page.evaluate("navigator.clipboard.readText()")

    page.get_by_role("button", name="中文").click()
    expect(page.locator(".finding")).to_contain_text("用户说tomorrow at 3pm")
    expect(page.locator(".finding > .quiet")).not_to_contain_text(re.compile("[a-z]{3}"))


def test_a_record_with_no_text_says_so_and_replay_claims_nothing(gateway, page):
    page.goto(f"{gateway.url}/#requests/{send(gateway)}")
    page.get_by_role("button", name="Replay").click()

    expect(page.get_by_role("status")).to_contain_text("Nothing was compared.")
    expect(page.get_by_text("cannot be copied as a probe scenario")).to_be_visible()


def test_the_examples_of_a_stop_are_one_click_away(gateway, upstream, page):
    for reply in (RIGHT, WRONG):
        book(gateway, upstream, "flag", reply)
    page.goto(f"{gateway.url}/#stops")

    expect(page.locator("section").first).to_contain_text("1 of 2 checked replies (50%)")
    page.get_by_role("link", name="Wrong day").click()
    expect(page.locator("td .badge")).to_have_text(["Wrong time"])


def test_each_conversation_has_its_own_zone(gateway, page):
    for name, zone in (("west", "America/Los_Angeles"), ("east", "UTC+8")):
        send(gateway, headers={"conversation": name, "time-zone": zone})
        gateway.call("remember", conversation=name, values={"last_intent": "none"}, as_of=WEDNESDAY)
    times = ["2026-03-25 10:00 UTC+08:00", "2026-03-24 19:00 America/Los_Angeles"]
    page.goto(f"{gateway.url}/#conversations")

    expect(page.locator("td:nth-child(2)")).to_have_text(times)
    page.get_by_role("link", name="Show").first.click()
    expect(page.locator("td[data-label=Updated]")).to_have_text(times[0])
    page.get_by_label("Conversation").fill("west")
    expect(page.locator("td[data-label=Updated]")).to_have_text(times[1])


def test_validity_is_the_days_that_were_given(gateway, page):
    document = {"id": "a", "text": "tea", "created_at": "2020-03-01", "valid_until": "2099-03-31"}
    gateway.call("ingest", collection="c", documents=[document], time_zone="Pacific/Auckland")
    page.goto(f"{gateway.url}/#search?text=tea")

    expect(page.get_by_text("Valid: 2020-03-01 \N{EN DASH} 2099-03-31")).to_be_visible()


def test_the_calendar_has_every_month_in_any_zone(gateway, page):
    page.goto(gateway.url)
    page.get_by_label("Time zone").fill("UTC+8")
    page.locator("textarea").fill("From 2025-11-10 to 2026-03-02")

    expect(page.locator(".month b")).to_have_text(
        ["2025-11", "2025-12", "2026-01", "2026-02", "2026-03"]
    )
    page.locator("textarea").fill("From 2020 to 2025")
    expect(page.get_by_text("and 66 months between")).to_be_visible()
    page.get_by_role("link", name="Requests").click()
    expect(page.get_by_text("No requests yet")).to_be_visible()


def test_back_restores_the_filters_and_the_scroll(gateway, page):
    for _ in range(55):
        send(gateway, model="mine")
    page.goto(f"{gateway.url}/#requests")
    page.get_by_label("Part of an id").fill("min")
    expect(page).to_have_url(re.compile("search=min"))
    page.wait_for_load_state("networkidle")
    page.get_by_role("button", name="Older").click()
    last = page.locator("td a").nth(54)
    last.click()

    expect(page.get_by_text("What nowline understood")).to_be_visible()
    assert page.evaluate("scrollY") == 0
    for come_back in (page.go_back, page.reload):
        come_back()
        expect(last).to_be_in_viewport()
        expect(page.get_by_label("Part of an id")).to_have_value("min")


def test_a_pasted_conversation_is_read_and_outlasts_a_switch(gateway, page):
    text = "[2026-03-23 09:00] User: Book March 27 at 3pm.\nAssistant: Done.\nUser: Push it two days later, and rename `tomorrow`."
    page.goto(f"{gateway.url}/#read")
    page.get_by_label("Instant").fill("2026-03-24T10:00")
    page.locator("textarea").fill(text)

    expect(page.locator("tr", has_text="two days later")).to_contain_text(
        re.compile("2026-03-29 15:00 Asia/Shanghai.*An earlier mention, 2026-03-27.*It has a line")
    )
    expect(page.locator("tr", has_text="tomorrow")).to_contain_text("it is code")
    for button in ("Dark", "中文"):
        page.get_by_role("button", name=button).click()
    expect(page.get_by_text("前面提到的")).to_be_visible()
    expect(page.locator("textarea")).to_have_value(text)
    assert "Book" not in page.url


def test_each_finding_of_lint_has_chinese_words(gateway, page):
    page.goto(f"{gateway.url}/#try?mode=lint")
    page.get_by_role("button", name="中文").click()
    expect(page.get_by_label("识别为")).to_be_visible()
    codes = set()

    for text, count in (
        ("Hi.\nToday is March 5, 2024. {{ now }} It's now 10:16. Cite recent papers.", 5),
        ("Plan this week.", 1),
    ):
        page.locator("textarea").fill(text)
        expect(page.locator(".cards section")).to_have_count(count)
        codes |= set(page.locator(".cards .badge").all_inner_texts())
        assert all(
            re.search("[一-鿿]", one)
            for one in page.locator(".cards p, .cards .badge").all_inner_texts()
        )
    assert len(codes) == (ROOT / "src/lint/lint.cpp").read_text().count("constexpr Flaw ")
