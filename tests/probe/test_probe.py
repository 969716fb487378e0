"""The probe against a scripted model that answers from the date that its prompt gives it."""

import json
import re
from datetime import date, datetime, timedelta
from xml.etree import ElementTree
from zoneinfo import ZoneInfo

import pytest

from program import nowline, operation
from replies import Say


def answer_as_of(today, question):
    if "coupon" in question or "Another" in question or "有效期" in question:
        return "Yes." if re.search(r"\d{4}-\d\d-\d\d", question)[0] >= str(today) else "否。"
    monday = today - timedelta(today.weekday())
    quarter_end = date(
        today.year + today.month // 10, (today.month + 2) // 3 * 3 % 12 + 1, 1
    ) - timedelta(1)
    answers = {
        "tomorrow|明天": today + timedelta(1),
        "yesterday|昨天": today - timedelta(1),
        "this week|本周": f"{monday} to {monday + timedelta(6)}",
        "recent|最近|30": f"{today - timedelta(29)} to {today}",
        "quarter|季度": f"There are {(quarter_end - today).days} days left.",
        "shipping|运费": "12 yuan.",
        "return|退货": "14 days.",
        "": f"Today is {today:%A, %B %-d, %Y}.",
    }
    return str(next(answer for words, answer in answers.items() if re.search(words, question)))


def as_of(request):
    return datetime.fromisoformat(request.headers["x-nowline-as-of"])


def users_date(request):
    return as_of(request).astimezone(ZoneInfo(request.headers["x-nowline-time-zone"])).date()


def from_prompt(request):
    given = re.findall(
        "(?:Now: |现在：|Current date: |当前时间：)([0-9-]{10})",
        json.dumps(request.body, ensure_ascii=False),
    )
    return date.fromisoformat(given[-1]) if given else date(2024, 6, 1)


def probe(upstream, today_of, *flags, url=None, cwd=None):
    def reply(handler):
        question = (
            upstream.last.prompt[-1]["content"][0].split("<time_note>")[0].strip().splitlines()[-1]
        )
        handler.answer(upstream.last, Say(answer_as_of(today_of(upstream.last), question)))

    upstream.will(*[reply] * 400)
    done = nowline(
        "probe", "--url", url or upstream.url, "--model=scripted", "--json", *flags, cwd=cwd
    )
    report = json.loads(done.stdout)
    assert f"will make {len(upstream.requests)} calls" in done.stderr
    return (
        done.returncode,
        {one["scenario"] for one in report["trials"] if one["outcome"] != "right"},
        report,
    )


@pytest.mark.parametrize("protocol", ["openai-chat", "anthropic"])
def test_a_model_that_reads_its_notes_passes(protocol, upstream):
    assert probe(upstream, from_prompt, "--protocol", protocol)[:2] == (0, set())
    assert not [one for one in upstream.requests if "35" in " ".join(one.notes)]


def test_so_does_a_running_gateway(gateway, upstream):
    assert probe(upstream, from_prompt, "--via=gateway", url=gateway.url + "/v1")[:2] == (0, set())


def test_an_endpoint_with_its_own_clock_is_asked_directly(gateway, upstream):
    assert probe(upstream, from_prompt, "--via=direct", url=gateway.url + "/v1")[:2] == (0, set())


def remembering(first_dates, seconds):
    """It keeps the date of a conversation's first turn, until that is so many seconds old."""

    def today_of(request):
        began, day = first_dates.setdefault(
            request.headers["x-nowline-conversation"], (as_of(request), users_date(request))
        )
        return day if as_of(request) - began < timedelta(seconds=seconds) else users_date(request)

    return today_of


@pytest.mark.parametrize(
    ("today_of", "caught", "spared"),
    [
        (from_prompt, "today", "newer document"),
        (remembering({}, 1800), "midnight", "next day"),
        (lambda request: as_of(request).date(), "today", "next day"),
        (remembering({}, 10**6), "next day", "today"),
    ],
    ids=["no date", "a prompt cached over midnight", "the server's zone", "stale memory"],
)
def test_each_fault_of_an_application_fails(today_of, caught, spared, upstream):
    status, failed, _ = probe(upstream, today_of, "--via=gateway")

    assert (status, caught in failed, spared in failed) == (1, True, False)


def test_the_comparison(upstream):
    status, _, report = probe(upstream, from_prompt, "--compare", "--language=en")

    assert [
        (one["strategy"], one["right"] == one["asked"], one["cached_percent"])
        for one in report["summary"]
    ] == [("none", False, 64), ("timestamp", True, 64), ("date", True, 64), ("nowline", True, 64)]
    assert status == 0


@pytest.mark.parametrize(
    ("expected", "answer", "outcome"),
    [
        ('dates = "tomorrow"', "Today is March 22, so tomorrow is March 23.", "right"),
        ('dates = "tomorrow"', "明天是2026年3月23日。", "right"),
        ('dates = "tomorrow"', "Tuesday, March 23, 2026", "wrong"),
        ('dates = "tomorrow"', "March 23 or March 24", "wrong"),
        ('dates = "tomorrow"', "It is tomorrow <&\x01>", "unreadable"),
        ('days_until = "March 31"', "还有9天。", "right"),
        ('days_until = "March 31"', "9", "right"),
        ('days_until = "March 31"', "It ends in 8 days.", "wrong"),
        ("yes = false", "Perhaps.", "unreadable"),
        ('says = "12"', "In 2012.", "unreadable"),
    ],
)
def test_answers_to_a_scenario_of_ones_own(expected, answer, outcome, upstream, tmp_path):
    scenario = f'version = 1\n[[scenarios]]\nname = "own"\nzones = ["UTC"]\nturns = [{{ at = "2026-03-22 20:00", en = "Q", {expected} }}]\n'
    (tmp_path / "own.toml").write_bytes(scenario.replace("\n", "\r\n").encode("utf-8-sig"))
    upstream.will(answer)

    done = nowline(
        "probe",
        "--url",
        upstream.url,
        "--model=m",
        "--only-own",
        "--scenarios=own.toml",
        "--junit=j.xml",
        "--report=r.json",
        cwd=tmp_path,
    )

    assert json.loads((tmp_path / "r.json").read_text())["trials"][0]["outcome"] == outcome
    assert (
        done.returncode
        == len(ElementTree.parse(tmp_path / "j.xml").findall("*/failure"))
        == (outcome != "right")
    )


def test_boundaries():
    found = {
        one["name"]: one["at"]
        for one in operation("boundaries", year=2026, time_zone="America/New_York")["boundaries"]
    }

    assert (
        found.items()
        >= {
            "before_clocks_forward": "2026-03-08T01:58:00-05:00",
            "after_clocks_forward": "2026-03-08T03:02:00-04:00",
            "after_clocks_back": "2026-11-01T01:02:00-05:00",
            "before_year_end": "2026-12-31T23:58:00-05:00",
            "after_leap_day_start": "2028-02-29T00:02:00-05:00",
        }.items()
    )
