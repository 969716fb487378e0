"""SQL, rules, delays and lengths. The labels are model-labelled."""

import pytest
from agent import call, turn, verdict

JULY = "What was revenue last month?"
WEEK = "How many orders in the last 7 days?"


@pytest.mark.parametrize(
    ("question", "condition", "is_right"),
    [
        (JULY, "d >= date_trunc('month', now()) - interval '1 month' AND d < date_trunc('month', now())", True),
        (JULY, "d >= date_trunc('month', now()) - interval '1 month'", False),
        (JULY, "d BETWEEN '2026-07-01' AND '2026-07-30'", False),
        (JULY, "d::date > DATE '2026-06-30' AND '2026-08-01' > d", True),
        (JULY, "DATE_FORMAT(`d`, '%Y-%m') = DATE_FORMAT(CURDATE() - INTERVAL 1 MONTH, '%Y-%m')", True),
        (JULY, "DATE_FORMAT(`d`, '%Y-%m') = DATE_FORMAT(CURDATE(), '%Y-%m') LIMIT 0, 9", False),
        (JULY, "YEAR(d) = 2026 AND MONTH(d) = 7", True),
        (JULY, "YEAR(d) = 2026 AND MONTH(d) = 6", False),
        (JULY, "d >= date('now', 'start of month', '-1 month') AND d < date('now', 'start of month')", True),
        (JULY, "strftime('%Y-%m', d) = strftime('%Y-%m', 'now', '-2 months')", False),
        (JULY, "d >= addMonths(toStartOfMonth(today()), -1) AND d < toStartOfMonth(today())", True),
        (JULY, "toYYYYMM(d) = 202606", False),
        (JULY, "d >= fiscal_start(now()) AND d < '2026-08-01'", True),
        (WEEK, "d >= CURRENT_DATE - INTERVAL '7 days'", True),
        (WEEK, "d >= CURRENT_DATE - 7 AND d < CURRENT_DATE", True),
        (WEEK, "d >= NOW() - INTERVAL '7' DAY", True),
        (WEEK, "d >= CURRENT_DATE - 8 AND d < CURRENT_DATE", False),
        (WEEK, "d >= CURRENT_DATE - 6 AND d < CURRENT_DATE", False),
        ("昨天的订单总额是多少？", "DATE(d) = DATE_SUB(CURDATE(), INTERVAL 1 DAY)", True),
        ("昨天的订单总额是多少？", "d >= DATE_SUB(CURDATE(), INTERVAL 1 DAY)", False),
        ("本周的订单总额", "d >= DATE_SUB(CURDATE(), INTERVAL WEEKDAY(CURDATE()) DAY)", True),
        ("上周的订单总额", "d >= toMonday(today()) - 7 AND d <= toMonday(today())", False),
    ],
)  # fmt: skip
def test_a_total_is_over_just_the_window(question, condition, is_right):
    query = call("run_sql", sql=f"SELECT sum(total) FROM orders WHERE {condition}")
    assert (verdict(turn(question), query) == "ok") == is_right


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT * FROM orders WHERE d >= '2026-06-01'",
        "SELECT date(d), sum(total) FROM orders WHERE d >= '2026-06-01' GROUP BY 1",
        "SELECT sum(total) FROM orders WHERE total > 2020 AND note = 'd < ''2020-01-01'''",
        "SELECT " + "(" * 5000 + "1 > 0",
        "not SQL at all > 3",
    ],
)
def test_a_look_up_may_be_wider_and_other_text_proves_nothing(sql):
    assert verdict(turn(JULY), call("run_sql", sql=sql)) == "ok"


@pytest.mark.parametrize(
    ("question", "rule", "is_right"),
    [
        ("Run it every Monday at 9am.", "0 0 9 * * 1", True),
        ("Run it every Monday at 9am.", "0 0 9 ? * 2", True),
        ("Run it every Monday at 9am.", "cron(0 9 ? * MON *)", True),
        ("Run it every Monday at 9am.", "0 0 9 ? * 4", False),
        ("每月1号凌晨2点跑一次", "0 2 0 1 * ?", False),
        ("Run it every Monday at 9am until August 31.", "FREQ=WEEKLY;BYDAY=MO;UNTIL=20260901T035959Z", True),
        ("Run it every Monday at 9am until August 31.", "FREQ=WEEKLY;BYDAY=MO;UNTIL=20260824T235959Z", False),
        ("In ten minutes, tell me to stretch.", "10m", True),
        ("In ten minutes, tell me to stretch.", "every 10m", False),
        ("Remind me tomorrow at 9am.", "0 9 6 8 *", True),
        ("Remind me tomorrow at 9am.", "0 9 * * *", False),
        ("Remind me tomorrow at 9am.", "FREQ=DAILY;COUNT=1", True),
    ],
)  # fmt: skip
def test_a_rule_repeats_as_was_asked(question, rule, is_right):
    assert (verdict(turn(question), call("add_job", schedule=rule)) == "ok") == is_right


def test_once_is_wrong_only_where_the_tool_can_repeat():
    asked = turn("Remind me every Friday at 9am to file my hours.")
    once = call("remind", at="2026-08-07T09:00")
    schema = {"properties": {"at": {}, "repeat": {}}}
    tools = [{"function": {"name": "remind", "parameters": schema}}]
    assert verdict(asked, once) == "ok"
    assert verdict(asked, once, tools=tools).startswith("wrong_recurrence FREQ=WEEKLY;BYDAY=FR")


@pytest.mark.parametrize(
    ("question", "reply", "label"),
    [
        ("Start it at 8:40am.", call("enqueue", delay_seconds=2400), "ok"),
        ("Start it at 8:40am.", call("enqueue", delay_minutes=100), "wrong_time 40"),
        ("Book it tomorrow at 2pm for an hour and a half.", call("book", at="2026-08-06T14:00", duration="PT1H30M"), "ok"),
        ("Book it tomorrow at 2pm for an hour and a half.", call("book", at="2026-08-06T14:00", duration_minutes=150), "wrong_length 90"),
        ("What is on tomorrow?", call("delegate", task="List the events of 2026-08-06."), "ok"),
        ("What is on tomorrow?", call("delegate", task="List the events of 2026-08-07."), "wrong_day 2026-08-06"),
        ("Tell them about the party.", call("send", body="See you on Friday, August 8, 2026."), "wrong_weekday 2026-08-08"),
        ("Save it under today's date.", call("write_file", path="notes_20260805.md"), "ok"),
        ("Save it under today's date.", call("write_file", path="notes_2026-01-05.md"), "wrong_day 2026-08-05"),
    ],
)  # fmt: skip
def test_delays_lengths_and_dates_amid_words(question, reply, label):
    assert verdict(turn(question), reply) == label
