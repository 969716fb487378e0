import json

import pytest

from gateway import MONDAY
from program import batch, nowline, operation, result_of


def faults(text, **fields):
    findings = operation("lint", text=text, as_of="2026-03-25T10:00:00Z", **fields)["findings"]
    return [(one["code"], text[slice(*one["span"])]) for one in findings]


@pytest.mark.parametrize(
    "placeholder",
    [
        "{{ now() }}",
        "{{current_time}}",
        "{datetime.now():%Y-%m-%d %H:%M}",
        "{timestamp}",
        "${new Date().toISOString()}",
        "${Date.now()}",
        "{{#sys.timestamp#}}",
        "{{CURRENT_DATETIME}}",
        "{{ ctx.currentTime }}",
        "{% now 'utc' %}",
        "{{当前时间}}",
    ],
)
def test_a_time_variable_is_found_in_a_system_prompt_only(placeholder):
    assert faults(f"😀 Be brief. {placeholder}") == [("time_variable", placeholder)]
    assert faults(f"Be brief.\n[user]\n{placeholder}") == faults(placeholder, role="user") == []


@pytest.mark.parametrize(
    "placeholder",
    [
        "{{CURRENT_DATE}}",
        "{today}",
        "{{ now().strftime('%Y-%m-%d') }}",
        "{date.today()}",
        "${new Date().toISOString().slice(0, 10)}",
    ],
)
def test_a_date_belongs_in_the_first_line(placeholder):
    assert faults(f"Date: {placeholder}\nPlan this week.") == []
    assert faults(f"Plan this week.\nDate: {placeholder}") == [("date_not_first", placeholder)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Today is March 5, 2024.", [("hard_coded_today", "March 5, 2024")]),
        ("今天是2024年3月5日。", [("hard_coded_today", "2024年3月5日")]),
        ("Current date: 2026-03-25 (UTC)\nPlan this week.", []),
        ("Current time: 2026-03-25 10:00", [("clock_time", "2026-03-25 10:00")]),
        ("Current time: {{#1747.text#}}", [("time_variable", "{{#1747.text#}}")]),
        ("Cite recent papers.", [("vague_word", "recent")]),
        ('Cite recent papers. "Recent" means the past 90 days.', []),
        ("总结最近的订单。", [("vague_word", "最近")]),
        ("List what is due this week.", [("no_date", "this week")]),
        ("We open at 9:00 every day. Founded on 2001-05-01. Ask: how can I help you today?", []),
        ('Use {{order.date}}, {delivery_time}, {{CURRENT_TIMEZONE}} and reply {"time": 1}.', []),
    ],
)
def test_prompts(text, expected):
    assert faults(text) == expected


@pytest.mark.parametrize("space", ["\u00a0", "\u202f"])
@pytest.mark.parametrize("lead", ["Today is", "Today’s date is"])
def test_typeset_text_is_read_as_plain_text_is(lead, space):
    text = f"{lead} March 22, 2026.".replace(" ", space)

    assert [code for code, _ in faults(text)] == ["hard_coded_today"]
    assert operation("check", text=text)["findings"][0]["code"] == "wrong_today"


@pytest.mark.parametrize(
    "wording",
    [
        "It's now {}.",
        "It is {} now.",
        "The time is {}",
        "Be brief.\nTime: {}\nBe kind.",
        "Local time (UTC): {}",
        '{{"current_time": "{}"}}',
        "现在是{}。",
        "时间：{}",
    ],
)
def test_a_clock_time_is_found_at_every_minute(wording):
    texts = [wording.format(f"{hour:02}:{minute:02}") for hour in range(24) for minute in range(60)]
    replies = batch({"op": "lint", "text": text, "gateway": True} for text in texts)

    assert [
        text
        for text, reply in zip(texts, replies, strict=True)
        if [one["code"] for one in reply["findings"]] != ["clock_time"]
    ] == []


@pytest.mark.parametrize(
    "text",
    [
        "We are open 10:00-18:00.",
        "Opening time: 10:30",
        "Time: 09:00 to 17:00",
        "The cut-off time is 11:15.",
        "If it's 11:00, offer lunch.",
        "Write times like this, e.g. It is 10:16.",
        "Booking details:\nName: Ann\nTime: 10:30",
        "We now open at 10:30.",
        "营业时间：10:00至22:00",
        "退房时间是12:00。",
    ],
)
def test_other_times_of_day_are_left_alone(text):
    assert faults(text, gateway=True) == []


def test_the_gateway_and_inspect_find_what_lint_does(gateway):
    body = {
        "model": "m",
        "messages": [
            {"role": "system", "content": "It's now 10:16."},
            {"role": "user", "content": "Hi"},
        ],
    }
    gateway.chat(body)

    assert gateway.call("audit")["records"][0]["clock_in_prompt"]
    assert "10:16" in nowline("inspect", stdin=json.dumps(body)).stdout


def test_words_that_are_no_times_need_no_date():
    assert faults("Call `today()` and rename the column `last week`.") == []


def test_the_gateway_supplies_windows_and_a_date():
    assert faults("List recent orders due this week.", gateway=True) == []


def test_a_folder_is_read_whatever_its_line_ends_and_past_an_unreadable_file(tmp_path):
    text = "Be brief.\n你好 {{ now }}\n"
    (tmp_path / "a.txt").write_bytes(text.encode("utf-16"))
    (tmp_path / "b.txt").write_text(text)
    (tmp_path / "c.md").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    (tmp_path / "d.py").write_text('# due today\nrow = {now}\nSYSTEM = f"It is about {now}"\n')

    done = nowline("lint", ".", cwd=tmp_path)

    places = [line.split(": ")[0] for line in done.stdout.splitlines() if "time_variable" in line]
    assert places == ["./b.txt:2:4", "./c.md:2:4", "./d.py:3:24"]
    assert (done.returncode, "a.txt: The text is not valid UTF-8" in done.stderr) == (2, True)
    assert nowline("lint", tmp_path / "b.txt").returncode == 1


def test_every_template_passes_lint_and_keeps_its_volatile_part_last():
    for template in operation("template")["templates"]:
        for preset in template["presets"] or [None]:
            for locale in ("en", "zh"):
                one, later = (
                    operation(
                        "template", name=template["name"], preset=preset, locale=locale, as_of=at
                    )
                    for at in (MONDAY, "2027-01-01T12:00:00Z")
                )

                assert one["system"] == later["system"]
                assert (
                    one["text"].split("<time_note>")[:-1] == later["text"].split("<time_note>")[:-1]
                )
                assert one["text"].endswith("</time_note>")
                assert faults(one["system"]) == []
                assert operation("lint", text=one["text"], as_of=MONDAY)["findings"] == []


def test_a_template_of_ones_own_names_what_it_lacks(tmp_path):
    file = tmp_path / "greet.toml"
    file.write_text('version = 1\n[en]\nsystem = "You serve {{shop}}."\n')
    command = ("template", "greet", "--template-file", file, "--gateway")

    assert '"shop" has no value' in result_of(*command)["error"]["message"]
    assert (
        result_of(*command, "--values", json.dumps({"shop": "{{shop}}"}))["text"]
        == "You serve {{shop}}."
    )


def test_the_currency_rule_and_the_endpoint_are_parameters():
    def system(**values):
        return operation("template", name="product_recommend", preset="purchasing", values=values)[
            "system"
        ]

    assert ("yuan" in system(), "endpoint" in system()) == (True, False)
    assert "yuan" not in system(currency="Amounts are in cents.")
    assert "endpoint: https://shop.example/stats" in system(endpoint="https://shop.example/stats")
