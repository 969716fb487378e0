"""A recurrence's rule, cron line and next dates, against python-dateutil and croniter."""

from datetime import UTC, date, datetime
from itertools import islice
from zoneinfo import ZoneInfo

import pytest
from croniter import croniter
from dateutil.rrule import rrulestr

from program import batch, operation

# The words, the rule that they mean, and the cron line if there is one.
RULES = [
    ("every Monday at 9am", "FREQ=WEEKLY;BYDAY=MO;BYHOUR=9;BYMINUTE=0", "0 9 * * 1"),
    ("Sundays at 8pm", "FREQ=WEEKLY;BYDAY=SU;BYHOUR=20;BYMINUTE=0", "0 20 * * 0"),
    ("每周一三五早上7点", "FREQ=WEEKLY;BYDAY=MO,WE,FR;BYHOUR=7;BYMINUTE=0", "0 7 * * 1,3,5"),
    ("daily at 6:15pm", "FREQ=DAILY;BYHOUR=18;BYMINUTE=15", "15 18 * * *"),
    ("每天晚上8点", "FREQ=DAILY;BYHOUR=20;BYMINUTE=0", "0 20 * * *"),
    (
        "every Monday to Friday at 8:30 am",
        "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR;BYHOUR=8;BYMINUTE=30",
        "30 8 * * 1-5",
    ),
    ("每月31号上午10点", "FREQ=MONTHLY;BYMONTHDAY=31;BYHOUR=10;BYMINUTE=0", "0 10 31 * *"),
    (
        "每月1号和15号上午9点",
        "FREQ=MONTHLY;BYMONTHDAY=1,15;BYHOUR=9;BYMINUTE=0",
        "0 9 1,15 * *",
    ),
    ("every 15 minutes", "FREQ=MINUTELY;INTERVAL=15", "*/15 * * * *"),
    ("the last Friday of every month", "FREQ=MONTHLY;BYDAY=-1FR", None),
    ("every second Tuesday of the month", "FREQ=MONTHLY;BYDAY=2TU", None),
    ("每月底", "FREQ=MONTHLY;BYMONTHDAY=-1", None),
    ("every other Tuesday at 4pm", "FREQ=WEEKLY;INTERVAL=2;BYDAY=TU;BYHOUR=16;BYMINUTE=0", None),
    ("every 3 days", "FREQ=DAILY;INTERVAL=3", None),
    ("the first Monday of each quarter", "FREQ=MONTHLY;BYMONTH=1,4,7,10;BYDAY=1MO", None),
    ("每年3月5日", "FREQ=YEARLY;BYMONTH=3;BYMONTHDAY=5", None),
]
# Each is a few days before a clock change, but for the last.
TIMES = [
    ("2026-03-05T12:07:00", "America/New_York"),
    ("2026-10-22T21:40:00", "Europe/Berlin"),
    ("2027-04-01T07:01:00", "Australia/Lord_Howe"),
    ("2026-12-30T23:50:00", "Asia/Shanghai"),
]


def first_of(found, count):
    return list(islice(found, count))


@pytest.mark.parametrize(("local", "zone"), TIMES)
def test_rules_and_their_next_dates(local, zone):
    now = datetime.fromisoformat(local).replace(tzinfo=ZoneInfo(zone))
    context = {"op": "scan", "as_of": now.isoformat(), "time_zone": zone}
    replies = batch({**context, "text": words} for words, _, _ in RULES)

    for (words, rule, cron), reply in zip(RULES, replies, strict=True):
        (found,) = reply["mentions"]
        assert (found["text"], found["rrule"], found.get("cron")) == (words, rule, cron)

        # An interval counts from the first date, which the rule without its interval must give.
        timed = "T" in found["next"][0]
        start = now.replace(second=0) if timed else now.replace(hour=0, minute=0)
        every = rule.replace(";INTERVAL=2", "")
        if "MINUTELY" in rule:
            start = start.replace(minute=0)
        first = rrulestr(every, dtstart=start).after(now if timed else start, inc=True)
        expected = first_of(rrulestr(rule, dtstart=first), 5)
        if timed:
            assert found["next"] == [one.isoformat() for one in expected], words
        else:
            assert list(map(date.fromisoformat, found["next"])) == [d.date() for d in expected]
        if cron:
            ticks = first_of(croniter(cron, now).all_next(datetime), 5)
            assert found["next"] == [one.isoformat() for one in ticks], words


def test_a_time_that_the_clocks_skip_comes_when_they_change():
    context = {"as_of": "2026-03-07T12:00:00-05:00", "time_zone": "America/New_York"}

    coming = operation("resolve", text="every day at 2:30am", **context)["next"]

    assert [datetime.fromisoformat(one).astimezone(UTC).strftime("%d %H:%M") for one in coming][
        :2
    ] == ["08 07:00", "09 06:30"]


@pytest.mark.parametrize("words", ["twice a week", "biweekly", "every few days"])
def test_words_that_do_not_say_when_get_no_rule(words):
    found = operation("resolve", text=words)

    assert found["kind"] == "recurrence"
    assert not {"rrule", "cron", "next"} & found.keys()
