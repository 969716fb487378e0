"""The examples in graphon, Dify's engine, with the plugin and the gateway, over midnight."""

import json
import subprocess
from pathlib import Path

import pytest
import yaml

from gateway import AFTER_MIDNIGHT, LAST_MINUTES
from program import ROOT, nowline, operation, result_of

LATER = "2026-03-23T00:05:00+08:00"
QUERY = "{{#sys.query#}}"
DATA = "orders: 410, returns: 12"
TEMPLATES = [
    ("data_review", "ecommerce", "Draw no conclusion without a baseline"),
    ("product_recommend", "purchasing", "LONG_TERM"),
]


@pytest.fixture(scope="module")
def graphon(dify_python, unpacked_plugin):
    with subprocess.Popen(
        [dify_python, Path(__file__).with_name("graphon_host.py"), unpacked_plugin],
        env={},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as host:

        def run(**turn):
            print(json.dumps(turn), file=host.stdin, flush=True)
            result = json.loads(host.stdout.readline())
            assert "error" not in result, result["error"]
            return result

        yield run


@pytest.fixture
def chat(graphon, serve):
    """Begins a conversation with an app. Only the server knows the time: each turn has a new one."""

    def begin(app):
        history = []

        def say(query, now):
            say.server = serve("--tz=Asia/Shanghai", f"--now={now}", env={"NOWLINE_TOKEN": "token"})
            result = graphon(
                export=yaml.safe_dump(app),
                url=say.server.url,
                token="token",
                query=query,
                inputs={"data": DATA},
                history=history,
            )
            say.server.stop()
            history.append((query, result["answer"]))
            return result

        return say

    return begin


def example(name, **environment):
    app = yaml.safe_load((ROOT / f"examples/dify/{name}.yml").read_bytes())
    for variable in app["workflow"]["environment_variables"]:
        variable["value"] = environment.get(variable["name"], variable["value"])
    return app


def node_of(app, name):
    return next(one["data"] for one in app["workflow"]["graph"]["nodes"] if one["id"] == name)


def saved(key):
    return operation("recall", conversation="chat-7")["values"][key]


def talk_over_midnight(say, upstream, opening="How are sales today?"):
    """Gives the three requests that the provider got."""
    upstream.will("Sales rose 8%.\nToday is March 22.", "It is quiet.", "Tea leads.")
    say(opening, LAST_MINUTES)
    say("And today?", AFTER_MIDNIGHT)
    say("And this week?", LATER)
    return upstream.requests[-3:]


def assert_nothing_is_lost(first, second, third):
    assert first.notes[0].startswith("Now: 2026-03-22 Sunday 23:58 Asia/Shanghai")
    assert second.notes[-1].startswith("Now: 2026-03-23 Monday 00:02 Asia/Shanghai")
    assert '"today" = 2026-03-23 Mon' in second.notes[-1]
    assert '"this week" = 2026-03-23 Mon to 2026-03-29 Sun' in third.notes[-1]
    assert third.notes[:-1] == second.notes == [*first.notes, second.notes[-1]]
    for earlier, later in ((first, second), (second, third)):
        assert later.body["messages"][:-2] == earlier.body["messages"]

    # Sunday's "today" comes back only as the answer to the turn that is dated Sunday.
    system, question, answer, *rest = third.body["messages"]
    assert "2026-03-22 Sunday" in question["content"]
    assert "Today is March 22." in answer["content"]
    assert "2026" not in system["content"]
    assert "March 22" not in json.dumps([system, rest])
    assert operation("inspect", input=third.body, as_of=LATER, time_zone="Asia/Shanghai")["ok"]


@pytest.mark.parametrize(
    ("opening", "intent", "role"),
    [
        ("How are sales today?", "data_review", "You lead operations"),
        ("What should we stock today?", "product_recommend", "You are a shop's strategist"),
    ],
)
def test_the_chat_flow(opening, intent, role, chat, upstream):
    requests = talk_over_midnight(chat(example("chatflow")), upstream, opening)

    assert_nothing_is_lost(*requests)
    assert role in requests[-1].body["messages"][0]["content"]
    assert saved("last_intent")["value"] == intent
    assert saved("last_key_conclusion")["value"] == "Tea leads."


def test_the_chat_flow_keeps_its_notes_from_one_branch_to_the_other(chat, upstream):
    say = chat(example("chatflow"))
    upstream.will("Sales rose 8%.", "Tea.")
    say("How are sales today?", LAST_MINUTES)

    assert "recommend" in say("What should we stock?", AFTER_MIDNIGHT)["succeeded"]
    assert upstream.last.body["messages"][1] == upstream.requests[0].body["messages"][1]


@pytest.mark.parametrize(
    "answer", ["Sales rose 8%.", "It is quiet.\nToday is March 22.", "Sales rose on March 23."]
)
def test_the_chat_flow_answers_but_stores_no_stale_or_dated_conclusion(answer, chat, upstream):
    say = chat(example("chatflow"))
    upstream.will("<think>\nLet me see.\n</think>\nSales rose 8%.\nDetails follow.", answer)
    say("How are sales?", LAST_MINUTES)

    assert say("And now?", AFTER_MIDNIGHT)["answer"] == answer
    assert saved("last_key_conclusion")["value"] == "Sales rose 8%."
    assert saved("last_key_conclusion")["updated_at"] == "2026-03-22T15:58:00.000Z"


@pytest.mark.parametrize(("template", "preset", "words"), TEMPLATES)
def test_a_template_with_difys_memory(template, preset, words, chat, upstream):
    app = example("template", template=template, preset=preset)
    requests = talk_over_midnight(chat(app), upstream)

    assert_nothing_is_lost(*requests)
    assert words in requests[0].body["messages"][0]["content"]
    assert DATA in requests[0].body["messages"][0]["content"]


@pytest.mark.parametrize(("template", "preset", "words"), TEMPLATES)
def test_a_template_with_variables(template, preset, words, chat, upstream):
    app = example("variables", template=template, preset=preset)
    requests = talk_over_midnight(chat(app), upstream)
    systems, turns = zip(*(one.body["messages"] for one in requests), strict=True)

    assert systems[0] == systems[1] == systems[2]
    assert words in systems[0]["content"]
    assert requests[1].notes[0].startswith("Now: 2026-03-23 Monday 00:02 Asia/Shanghai")
    assert '"today" = 2026-03-23 Mon' in requests[1].notes[0]
    assert '(updated_at 2026-03-22 Sun 23:58): "Sales rose 8%." STALE' in turns[1]["content"]
    assert "March 22" not in turns[1]["content"]
    assert '(updated_at 2026-03-23 Mon 00:02): "It is quiet."\n' in turns[2]["content"]


@pytest.mark.parametrize("name", ["chatflow", "template", "variables"])
@pytest.mark.parametrize("command", ["inspect", "lint"])
def test_the_examples_have_no_findings(command, name):
    assert result_of(command, "--gateway", ROOT / f"examples/dify/{name}.yml")["findings"] == []


def with_query_template(template):
    app = example("template")
    node_of(app, "analyst")["memory"]["query_prompt_template"] = template
    return app


def finding_in(app, folder):
    """The one finding, which `inspect` and `lint` must agree on."""
    export = folder / "app.yml"
    export.write_text(yaml.safe_dump(app))
    (inspected,) = result_of("inspect", "--gateway", export)["findings"]
    (linted,) = (
        one
        for one in result_of("lint", "--gateway", export)["findings"]
        # lint takes the whole file for a system prompt.
        if one["code"] != "time_variable"
    )
    assert (linted["code"], linted["fix"]) == (inspected["code"], inspected["fix"])
    assert linted["message"].lower().startswith(inspected["path"].split(", ")[1].lower())
    return inspected


def assert_it_is_sound(app, chat, upstream):
    assert nowline("inspect", "--gateway", stdin=yaml.safe_dump(app)).returncode == 0
    # A conversation of its own, which the ledger cannot take for the faulty one.
    assert_nothing_is_lost(*talk_over_midnight(chat(app), upstream, "Any orders today?"))


@pytest.mark.parametrize("template", [QUERY + "{{#sys.files#}}", ""])
def test_a_query_template_that_adds_nothing(template, chat, upstream):
    assert_it_is_sound(with_query_template(template), chat, upstream)


def test_difys_default_query_template_keeps_the_notes_but_not_the_prefix(chat, upstream, tmp_path):
    app = with_query_template(QUERY + "\n\n{{#sys.files#}}")
    first, second, _ = talk_over_midnight(chat(app), upstream)
    assert second.notes[:-1] == first.notes
    assert not second.extends(first)

    assert finding_in(app, tmp_path)["code"] == "query_adds_space"

    node_of(app, "analyst")["memory"]["query_prompt_template"] = QUERY
    assert_it_is_sound(app, chat, upstream)


@pytest.mark.parametrize(
    ("template", "code", "added"),
    [
        (QUERY + "\nAnswer in a table.", "query_adds_text", "Answer in a table."),
        ("Figures: {{#start.data#}}\n" + QUERY, "query_adds_variable", "Figures: {{#start.data#}}"),
    ],
)
def test_a_query_template_loses_the_notes_until_the_advice_is_taken(
    template, code, added, chat, upstream, tmp_path
):
    app = with_query_template(template)
    first, second, _ = talk_over_midnight(chat(app), upstream)
    assert [note[:15] for note in second.notes] == ["Now: 2026-03-23"]
    assert not second.extends(first)

    finding = finding_in(app, tmp_path)
    assert (finding["code"], finding["text"]) == (code, added)
    assert finding["path"].endswith('node "Analyst"')
    assert f"to {QUERY} alone, and move the rest to the end of its system prompt" in finding["fix"]

    node_of(app, "analyst")["memory"]["query_prompt_template"] = QUERY
    node_of(app, "analyst")["prompt_template"][0]["text"] += finding["text"]
    assert_it_is_sound(app, chat, upstream)


def test_the_time_in_a_query_template(chat, upstream, tmp_path):
    app = with_query_template(QUERY + "\n{{#clock.text#}}")
    graph = app["workflow"]["graph"]
    clock = node_of(app, "template") | {"tool_name": "now", "tool_configurations": {}}
    graph["nodes"].append({"id": "clock", "data": clock})
    graph["edges"][0]["source"] = "clock"
    graph["edges"].append({"id": "start-clock", "source": "start", "target": "clock"})
    _, second, _ = talk_over_midnight(chat(app), upstream)
    assert len(second.notes) == 1

    finding = finding_in(app, tmp_path)
    assert (finding["code"], finding["text"]) == ("query_adds_time", "{{#clock.text#}}")

    node_of(app, "analyst")["memory"]["query_prompt_template"] = QUERY
    assert_it_is_sound(app, chat, upstream)


def test_the_query_in_a_message_before_the_memory(chat, upstream, tmp_path):
    app = example("template")
    node_of(app, "analyst")["prompt_template"].append({"role": "user", "text": QUERY})
    first, second, _ = talk_over_midnight(chat(app), upstream)
    assert second.prompt[1] != first.prompt[1]

    assert finding_in(app, tmp_path)["code"] == "query_before_memory"

    node_of(app, "analyst")["prompt_template"].pop()
    assert_it_is_sound(app, chat, upstream)


def test_an_answer_node_with_words_before_the_models(chat, upstream, tmp_path):
    app = example("template")
    node_of(app, "answer")["answer"] = "By the shop's bot: {{#analyst.text#}}"
    _, second, _ = talk_over_midnight(chat(app), upstream)
    assert len(second.notes) == 1

    finding = finding_in(app, tmp_path)
    assert (finding["code"], finding["text"]) == ("answer_adds_text", "By the shop's bot:")
    assert finding["path"].endswith('node "Answer"')

    node_of(app, "answer")["answer"] = "{{#analyst.text#}}\nBy the shop's bot."
    assert_it_is_sound(app, chat, upstream)


def test_a_variable_that_changes_keeps_the_notes_in_the_system_prompt(chat, upstream):
    app = example("template")
    system = node_of(app, "analyst")["prompt_template"][0]
    say = chat(app)
    upstream.will("Sales rose 8%.", "It is quiet.")
    say("How are sales today?", LAST_MINUTES)
    system["text"] += "A passage that was found for this turn."
    say("And today?", AFTER_MIDNIGHT)

    first, second = upstream.requests
    assert second.body["messages"][1] == first.body["messages"][1]
    assert not second.extends(first)
