"""The inspector in a real browser. NOWLINE_SCREENSHOTS names a folder to leave pictures in."""

import os
import re
import subprocess

import pytest
from playwright.sync_api import expect

from gateway import asking
from program import PROGRAM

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
    page.get_by_label("Verdict").select_option("model_error")
    expect(page.locator("td a")).to_have_text(["2026-03-23 00:05"])
    page.locator("td a").press("Enter")
    expect(page.locator(".timeline li")).to_have_text(
        [re.compile(one) for one in ("23:45", "23:58", "Midnight", "00:02", "00:05")]
    )
    page.get_by_role("button", name="Replay").press("Enter")
    expect(page.get_by_role("status")).to_have_text("Same as recorded.")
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


def test_in_chinese_in_the_dark_and_on_a_narrow_window(demo, page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    page.goto(demo)
    page.get_by_role("button", name="中文").press("Enter")

    for view, words in (
        ("试一试", "已解析"),
        ("记忆", "已过期"),
        ("检索", "输入问题"),
        ("请求", "有问题的回答"),
    ):
        page.get_by_role("link", name=view).click()
        expect(page.get_by_text(words).first).to_be_visible()
        assert page.locator("html").evaluate("root => root.scrollWidth") == 360
    expect(page.locator("body")).to_have_css("background-color", "rgb(17, 20, 26)")
    picture(page, "narrow")


def test_it_asks_for_the_token_says_how_to_get_data_and_keeps_text_as_text(serve, page):
    gateway = serve("--token=secret")
    page.goto(gateway.url + "/#requests")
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
