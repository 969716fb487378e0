import json
import subprocess
from datetime import date, timedelta

import pytest

from program import PROGRAM, batch, nowline, operation, result_of

REFERENCE = ("--now", "2026-03-22T16:30:00.000Z", "--tz", "Asia/Shanghai")


@pytest.mark.parametrize(
    "machine_zone", ["UTC", "America/Los_Angeles", "Pacific/Kiritimati", "XYZ3"]
)
def test_the_reference_case_holds_whatever_the_machines_zone(machine_zone):
    assert result_of("resolve", "本周", *REFERENCE, env={"TZ": machine_zone}) == {
        "status": "resolved",
        "text": "本周",
        "kind": "range",
        "grain": "week",
        "range": {"start": "2026-03-23", "end": "2026-03-29"},
        "instants": {"from": "2026-03-23T00:00:00+08:00", "until": "2026-03-30T00:00:00+08:00"},
        "policies": ["week_start"],
        "as_of": "2026-03-22T16:30:00.000Z",
        "time_zone": "Asia/Shanghai",
        "local_date": "2026-03-23",
    }


def test_with_no_zone_given_it_is_the_machines():
    result = result_of("now", *REFERENCE[:2], env={"TZ": "America/Los_Angeles"})

    assert (result["local_time"], result["weekday"]) == ("09:30:00", "Sunday")
    assert (result["time_zone"], result["utc_offset"]) == ("America/Los_Angeles", "-07:00")


def test_options_go_before_or_after_the_command_and_text_may_come_from_stdin():
    outputs = {
        nowline(*REFERENCE, "resolve", "this week").stdout,
        nowline("resolve", "this week", *REFERENCE).stdout,
        nowline("resolve", *REFERENCE, stdin="this week\n").stdout,
        nowline("resolve", *REFERENCE, stdin="\ufeffthis week\r\n").stdout,
    }

    assert outputs == {"this week: 2026-03-23 Mon to 2026-03-29 Sun  [week_start]\n"}


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["resolve", "today"], 0),
        (["scan", "nothing here"], 0),
        (["resolve", "Friday"], 1),
        (["resolve", "February 30"], 1),
        (["check", "It is February 30, 2026."], 1),
        (["resolve", "next", "week"], 2),
        (["divine"], 2),
        ([], 2),
    ],
)
def test_exit_status(arguments, status):
    assert nowline(*arguments).returncode == status


def test_every_command_has_examples_in_its_help():
    listing = nowline("--help").stdout.split("Serving:")[1].split("Examples:")[0]
    commands = [
        line.split()[0]
        for line in listing.splitlines()
        if line.startswith("  ") and line[2:3].isalpha()
    ]

    assert {"now", "resolve", "scan", "stamp", "prepare", "check", "batch", "serve"} < set(commands)
    for command in commands:
        assert f"nowline {command}" in nowline(command, "--help").stdout.split("Examples:")[1]


@pytest.mark.parametrize(
    ("arguments", "code", "advice"),
    [
        (["--now", "yesterday"], "invalid_as_of", "2026-"),
        (["--now", "2026-03-22T16:30:00"], "invalid_as_of", "offset"),
        (["--now", "2026-02-30T00:00:00Z"], "invalid_as_of", "2026-02-30"),
        (["--tz", "CST"], "invalid_time_zone", "America/Chicago"),
        (["--tz", "Asia/Shangai"], "invalid_time_zone", "Asia/Shanghai"),
        (["--week-start", "noday"], "invalid_setting", "monday"),
        (["--config", "missing.toml"], "invalid_setting", "missing.toml"),
    ],
)
def test_bad_input_names_the_cause_and_what_would_work(arguments, code, advice):
    error = result_of("now", *arguments)["error"]

    assert error["code"] == code
    assert advice in error["message"]


def test_invalid_utf8_is_refused_with_its_place():
    error = result_of("scan", stdin=b"today \xe6\x98")["error"]

    assert error["code"] == "invalid_text"
    assert "byte 6" in error["message"]


def test_a_flag_beats_the_environment_which_beats_the_file(tmp_path):
    (tmp_path / "nowline.toml").write_text('tz = "Asia/Tokyo"')
    config = ("now", "--config", tmp_path / "nowline.toml")
    env = {"NOWLINE_TZ": "Europe/Paris"}

    assert result_of(*config)["time_zone"] == "Asia/Tokyo"
    assert result_of(*config, env=env)["time_zone"] == "Europe/Paris"
    assert result_of(*config, "--tz", "UTC", env=env)["time_zone"] == "UTC"


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        ('tz = "UTC"\n\nweek_strat = "monday"', "week_start"),
        ('tz = "UTC"\n\nrecent_days = -1', "1 to 3660"),
        ('tz = "UTC"\n[terms]\nsprint = "whenever"', "whenever"),
        ('tz = "UTC"\n\nversion = 2', "version 1"),
        ('tz = "UTC"\n\nlocale = ', "not TOML"),
    ],
)
def test_a_mistake_in_the_settings_names_its_line(content, advice, tmp_path):
    (tmp_path / "nowline.toml").write_text(content)
    done = nowline("now", "--config", tmp_path / "nowline.toml")

    assert done.returncode == 2
    assert "line 3" in done.stderr
    assert advice in done.stderr


def test_settings_as_windows_saves_them(tmp_path):
    text = 'tz = "Asia/Shanghai"\r\n[terms]\r\n"大促" = "2026-06-01 to 2026-06-18"\r\n'
    (tmp_path / "nowline.toml").write_bytes(text.encode("utf-8-sig"))

    result = result_of("resolve", "大促", "--config", tmp_path / "nowline.toml")
    assert result["instants"]["from"] == "2026-06-01T00:00:00+08:00"


def test_a_bad_batch_line_does_not_stop_the_rest():
    lines = [
        b'\xef\xbb\xbf{"op": "now"}\r',
        b"{not json",
        b'{"op": "divine"}',
        b'{"op": "resolve"}',
        b'{"op": "resolve", "text": 5}',
        b'{"op": "now", "timezone": "UTC"}',
        b'{"op": "scan", "text": "\xff"}',
        b'{"op": "stamp", "arguments": ' + b'{"a":' * 9000 + b"1" + b"}" * 9001,
        b'{"op": "now", "id": 9}',
    ]
    done = nowline("batch", stdin=b"\n".join(lines))
    first, *refused, last = map(json.loads, done.stdout.splitlines())

    assert "weekday" in first
    assert [reply["error"]["message"][:7] for reply in refused] == [
        f"Line {n}:" for n in range(2, 9)
    ]
    assert "time_zone" in refused[4]["error"]["message"]
    assert last["id"] == 9


def test_a_long_batch_keeps_its_order_and_each_line_sees_those_before_it():
    def word(number):
        return f"Item x{number}x sold best."

    lines = []
    for number in range(200):
        lines += [
            {"op": "resolve", "text": f"in {number + 1} days", "as_of": "2026-01-01T00:00:00Z"},
            {
                "op": "remember",
                "conversation": "c",
                "values": {"last_key_conclusion": word(number)},
            },
            {"op": "recall", "conversation": "c"},
            {"op": "scan"},
        ]

    done = nowline("batch", "--tz=UTC", stdin="\n".join(map(json.dumps, lines)).encode())

    replies = [json.loads(line) for line in done.stdout.splitlines()]
    for number in range(200):
        resolved, _, recalled, refused = replies[4 * number : 4 * number + 4]
        assert resolved["range"]["start"] == str(date(2026, 1, 2) + timedelta(number))
        assert word(number) in recalled["prompt"]
        assert refused["error"]["message"].startswith(f"Line {4 * number + 4}: ")


def test_batch_answers_each_line_before_the_next_is_written():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([PROGRAM, "batch"], bufsize=0, **pipes) as process:
        for number in range(3):
            process.stdin.write(b'{"op": "now", "id": %d}\n' % number)
            assert json.loads(process.stdout.readline())["id"] == number


def test_stamp_adds_the_as_of_and_keeps_the_other_bytes():
    done = nowline("stamp", '{"n": 1.50, "as_of": "2020-01-01"}', *REFERENCE)

    assert (
        done.stdout
        == '{"n": 1.50, "as_of": "2026-03-22T16:30:00.000Z","time_zone":"Asia/Shanghai"}\n'
    )


def test_spans_are_in_code_points():
    (mention,) = operation("scan", text="🎉好 tomorrow")["mentions"]

    assert mention["span"] == [3, 11]


def test_prepare_and_check_keep_a_conversation_with_no_server():
    context = {"time_zone": "Asia/Shanghai", "as_of": "2026-03-22T23:58:00+08:00"}
    messages = [{"role": "user", "content": "What shipped this week?"}]
    first = operation("prepare", protocol="openai-chat", body={"messages": messages}, **context)
    checked = operation("check", id=first["id"], text="It shipped on 2024-03-05.")

    messages += [{"role": "assistant", "content": "It shipped on 2024-03-05."}, messages[0]]
    context["as_of"] = "2026-03-23T00:02:00+08:00"
    second = operation("prepare", protocol="openai-chat", body={"messages": messages}, **context)

    assert (checked["ok"], checked["findings"][0]["found"]["start"]) == (False, "2024-03-05")
    assert second["body"]["messages"][:2] == first["body"]["messages"]
    assert "2026-03-23 Mon to 2026-03-29 Sun" in second["body"]["messages"][-1]["content"]
    assert operation("audit", id=first["id"])["records"][0]["verdict"] == "model_error"


def test_check_against_a_given_range():
    week = {"start": "2026-03-23", "end": "2026-03-29"}
    result = operation("check", text="2026-03-24 and 2026-04-01", range=week)

    assert result["dates"] == ["2026-03-24", "2026-04-01"]
    assert [one["found"]["start"] for one in result["findings"]] == ["2026-04-01"]


def test_convert_moves_a_time_between_zones():
    fields = {"from": "America/New_York", "to": "Asia/Kathmandu"}
    moved, skipped, undated = batch(
        {"op": "convert", "text": text, **fields}
        for text in ("2026-03-09 8pm", "2026-03-08 2:30am", "2026-03-09")
    )

    assert (moved["target"]["datetime"], moved["offset_change"]) == (
        "2026-03-10T05:45:00+05:45",
        "+09:45",
    )
    assert (skipped["status"], undated["status"]) == ("invalid", "unsupported")


@pytest.mark.parametrize(
    ("start", "end", "fields", "expected"),
    [
        ("2026-03-06", "2026-03-09", {"time_zone": "America/New_York"}, (3, 1, "PT71H")),
        ("2026-07-06", "2026-07-02", {"locale": "en-US"}, (-4, -1, "-PT96H")),
        ("2026-07-02", "2026-07-06", {}, (4, None, "PT96H")),
        ("2026年2月13日", "2026年2月24日", {}, (11, 2, "PT264H")),
    ],
)
def test_between_counts_days_business_days_and_hours(start, end, fields, expected):
    result = operation("between", "--tz", "UTC", **{"from": start, "to": end}, **fields)

    assert (result["days"], result["business_days"], result["duration"]) == expected


@pytest.mark.parametrize(
    ("text", "anchored"),
    [
        ("I moved yesterday", "I moved yesterday (2023-05-07)"),
        (
            "Tomorrow's call, **last week**",
            "Tomorrow's (2023-05-09) call, **last week** (2023-05-01 to 2023-05-07)",
        ),
        ("我上周五搬家了", "我上周五（2023-05-05）搬家了"),
        ("See you Friday", "See you Friday (2023-05-12)"),
        ("Friday, or 2023-06-01, every Monday", None),
        ("Run `date -d yesterday`, as Ann said:\n> do it tomorrow", None),
        ("Get the latest numpy. I love Christmas.", None),
    ],
)
def test_anchor_writes_dates_once(text, anchored):
    once = operation("anchor", text=text, as_of="2023-05-08T12:00:00Z", time_zone="UTC")["text"]

    assert once == (anchored or text)
    assert operation("anchor", text=once, as_of="2026-01-01T00:00:00Z")["text"] == once
