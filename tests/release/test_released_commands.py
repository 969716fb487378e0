import json
import re
import shlex
import subprocess

import pytest
from recording import RECORDED, RECORDING, assert_kept, masked, masked_text, save
from released_requests import LAST_ID, MESSAGES, with_system

from gateway import WEDNESDAY, asking, records
from program import PROGRAM, nowline

FROZEN = ("--now", WEDNESDAY, "--tz", "Asia/Shanghai")
FILES = {
    "nowline.toml": """
        calendar = ["cn.toml"]
        template_file = ["mine.toml"]
        fiscal_year_start = 4
        [terms]
        "大促期间" = "2026-06-01 to 2026-06-18"
        "last sprint" = { start = 2026-01-05, days = 14, offset = -1 }
        [lifetimes]
        contract = "lasting"
        [intents]
        refund = ["refund"]
        [models."old*"]
        knowledge_cutoff = "2023-10"
    """,
    "cn.toml": """
        version = 1
        region = "CN"
        years = [2027]
        holidays = [{ name = "春节", from = 2027-02-05, to = 2027-02-12, work = [2027-02-20] }]
    """,
    "mine.toml": """
        version = 1
        summary = "Mine"
        [en]
        system = "You sell {{goods}}."
        user = "{{question}}"
        defaults = { question = "Why?" }
        presets = { tea = { goods = "tea" } }
    """,
    "scenarios.toml": """
        version = 1
        [[scenarios]]
        name = "delivery"
        zones = ["Europe/London"]
        turns = [{ at = "2026-03-28 23:58", en = "When is delivery?", dates = "tomorrow" }]
    """,
    "prompts/system.j2": "You are an analyst. It is {{ now() }}.\n",
    "prompts/app.py": 'SYSTEM = "You are a helpful assistant. Today is May 1, 2024."\n',
    "first.json": json.dumps(with_system("Time: 2026-03-25 09:59:58.")),
    "second.json": json.dumps(with_system("Time: 2026-03-25 10:00:00.")),
    "app.yml": """
        kind: app
        app: {mode: advanced-chat, name: Faulty}
        workflow:
          graph:
            nodes:
            - {id: '1', data: {title: Clock, type: tool, tool_name: current_time}}
    """,
    "a.csv": "id,text,created_at,valid_until,tier\nold,Refunds take 30 days.,2023-01-10,2030-01-31,gold\n",
    "b.jsonl": '{"id": "new", "text": "Refunds take 14 days.", "created_at": 1748736000}\n',
    "c.json": '[{"id": "tea", "text": "Tea is free.", "created_at": "2026-03-01"}]',
    "pages/park.md": "---\ndate: 2026-03-18\ntitle: Parking\n---\nThe car park is closed.\n",
    "questions.jsonl": "".join(
        json.dumps({"text": f"what is the {kind} of item {n}", "time_dependent": kind == "price"})
        + "\n"
        for n in range(60)
        for kind in ("price", "colour")
    ),
}
COMMANDS = f"""
now
now --locale '!'
resolve 'next week'
resolve Friday
resolve Friday --prefer past
resolve 'February 30'
resolve 'last sprint' --config nowline.toml
resolve 2027年2月19日后的第一个工作日 --calendar cn.toml
resolve --no-such-flag
scan '大促期间 and tomorrow at 3' --config nowline.toml
anchor 'I moved yesterday'
convert 'tomorrow at 9am' --from Europe/Paris --to Asia/Tokyo
between today 'the end of the quarter' --region US
stamp '{{"q": "refunds"}}'
prepare {shlex.quote(json.dumps(asking("What shipped this week?")))} --conversation chat
audit --conversation chat
check 'It shipped on 2024-03-05.' --id '{LAST_ID}'
check 'Due 2026-03-25.' --range 2026-03-23..2026-03-29
replay '{LAST_ID}'
timeline '{LAST_ID}'
audit --verdict stale_prompt
prepare {shlex.quote(json.dumps(asking("Plan the last sprint.")))} --config nowline.toml
replay --id '{LAST_ID}'
traffic --period '2000-01-01 to 9000-01-01'
remember chat '{{"contract": "It ends next Friday."}}' --config nowline.toml
remember chat '{{"last_key_conclusion": "Today is March 25."}}'
recall chat
forget chat --keys '["contract"]'
intent 'I want a refund' --config nowline.toml
history {shlex.quote(json.dumps(MESSAGES[1:3]))}
lint prompts
lint --text 'Be brief.' --gateway
inspect first.json second.json
inspect app.yml
template --config nowline.toml
template mine --preset tea --template-file mine.toml
ingest shop a.csv b.jsonl c.json pages
ingest shop missing.csv
search shop 'How do refunds work?' --k 2
collections
documents shop
delete shop --ids '["tea"]'
rerank '[{{"id": "a", "similarity": 0.8, "created_at": "2026-01-05"}}]'
filter --text 'What changed last week?'
route 'Who won in 2018?' --model old-1 --config nowline.toml
route 'what is the colour of item 99' --router calibrated --router-file released-router.txt
route-train questions.jsonl --recall 0.9 --output router.txt
tools --format anthropic
call_tool resolve_time --arguments '{{"expression": "next Friday"}}'
boundaries --year 2026
""".strip().splitlines()
SUBCOMMANDS = sorted(
    {line.split()[0] for line in COMMANDS} | {"serve", "openapi", "probe", "demo", "mcp", "batch"}
)


@pytest.fixture
def folder(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    if RECORDING:
        nowline("route-train", "questions.jsonl", cwd=tmp_path)
        save("router.txt", (tmp_path / "router.txt").read_bytes())
    (tmp_path / "released-router.txt").symlink_to(RECORDED / "router.txt")
    return tmp_path


def values_in(text):
    """One JSON text, or JSON Lines."""
    try:
        return [json.loads(text)]
    except ValueError:
        return [json.loads(line) for line in text.splitlines()]


def shown(text):
    """JSON as values, so that it may gain fields. Of the check's sentences, only the code stays."""
    try:
        return masked(values_in(text))
    except ValueError:
        return re.sub(r"\b(outside_window|flagged): .+", r"\1: <str>", masked_text(text)).split(
            "\n"
        )


@pytest.mark.parametrize("flags", [[], ["--json"]], ids=["text", "json"])
def test_each_subcommand(flags, folder):
    results, last_id = {}, ""
    for line in COMMANDS:
        done = nowline(*shlex.split(line.replace(LAST_ID, last_id)), *FROZEN, *flags, cwd=folder)
        results[line] = [done.returncode, shown(done.stdout)]
        if line.startswith("prepare"):
            last_id = records("--limit=1")[0]["id"]

    assert_kept("commands-json.jsonl" if flags else "commands.jsonl", results)


def test_those_that_read_stdin_or_talk_to_a_model(folder, upstream):
    def run(*arguments, **options):
        done = nowline(*arguments, cwd=folder, **options)
        return [done.returncode, shown(done.stdout)]

    upstream.will("On 2026-03-29.", "On 2024-01-01.")
    probe = ("probe", "--url", upstream.url, "--model=scripted", "--only-own", *FROZEN)
    probe += ("--scenarios=scenarios.toml",)
    variables = {"NOWLINE_NOW": WEDNESDAY, "NOWLINE_TZ": "UTC", "NOWLINE_WEEK_START": "sunday"}
    results = {
        "stdin and variables": run("resolve", stdin="this week", env=variables),
        "batch": run("batch", *FROZEN, stdin='{\n{"op": "now"}\n'),
        "probe": run(*probe),
        "probe --json": run(*probe, "--json", "--junit=probe.xml"),
        "junit": re.findall(r"<(\w+)", (folder / "probe.xml").read_text()),
    }

    assert_kept("commands-other.jsonl", results)


def test_the_demo():
    command = [PROGRAM, "demo", "--listen=127.0.0.1:0", *FROZEN]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
        printed = ""
        for line in demo.stdout:
            printed += line
            if "http://" in line:
                demo.terminate()

    # It has since gained a scene.
    released, scenes = re.subn(
        r"\n00:08 .*?stopped: .*?asked again: [^\n]*\n", "", printed, flags=re.S
    )
    assert scenes == 1 or RECORDING
    assert_kept("demo.jsonl", {"demo": [demo.returncode, shown(released)]})


def usage_of(*subcommand):
    """Each flag, with whether it takes a value and whether it must be given."""
    text = nowline(*subcommand, "--help").stdout
    # The server takes the general flags too, wherever they are listed.
    general = nowline("--help").stdout if subcommand == ("serve",) and not RECORDING else ""
    flags = re.findall(r"^  ((?:-\w,)?--[\w-]+)( [A-Z]+)?( REQUIRED)?", text + general, flags=re.M)
    return {name: value != "" for names, value, _ in flags for name in names.split(",")} | {
        "required": [names for names, _, required in flags if required],
        "positionals": dict(
            zip("123", re.findall(r"^  (\w+) [A-Z]{4}\b", text, flags=re.M), strict=False)
        ),
    }


def test_every_flag_is_still_there():
    assert nowline("--version").returncode == 0
    assert_kept("flags.jsonl", {"": usage_of()} | {name: usage_of(name) for name in SUBCOMMANDS})
