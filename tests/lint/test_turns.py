"""Dify exports whose memory replays a turn changed. tests/dify runs such ones in Dify's engine."""

import pytest

from program import operation

EXPORT = """\
app: {mode: advanced-chat, name: 店铺助手}
workflow:
  graph:
    nodes:
    - id: '1'
      data:
        title: 分析师
        type: llm
        prompt_template:
        - {role: system, text: Dates in earlier turns are not today.}
        memory:
          query_prompt_template: TEMPLATE
    - id: '2'
      data: {title: Reply, type: answer, answer: '{{#1.text#}}'}
"""


def export(template):
    return EXPORT.replace("TEMPLATE", template)


def codes(text, **options):
    return [one["code"] for one in operation("inspect", input=text, **options)["findings"]]


@pytest.mark.parametrize(
    ("template", "alone", "behind_the_gateway"),
    [
        ("'{{#sys.query#}}'", [], []),
        ("null", [], []),
        ("[1]", [], []),
        ('"{{#sys.query#}}\\n"', ["query_adds_space"], ["query_adds_space"]),
        ("'问题：{{#sys.query#}}'", ["query_adds_text"], ["query_adds_text"]),
        ("'{{#rewrite.text#}}'", ["query_adds_variable"], ["query_adds_variable"]),
        ("'{{#sys.query#}} {{#sys.timestamp#}}'", [], ["query_adds_time"]),
        ("'{{#sys.query#}} {{#start.current_time#}}'", [], ["query_adds_time"]),
    ],
)
def test_a_query_template(template, alone, behind_the_gateway):
    assert codes(export(template)) == alone
    assert codes(export(template), gateway=True) == behind_the_gateway


def test_a_node_with_no_memory_replays_nothing():
    text = export("'Q: {{#sys.query#}}'").replace("'{{#1", "'A: {{#1")

    assert codes(text, gateway=True) == ["query_adds_text", "answer_adds_text"]
    assert codes(text.replace("memory:", "unused:"), gateway=True) == []


@pytest.mark.parametrize(("mark", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_lint_points_at_the_setting_and_names_the_node(mark, line_end):
    text = mark + export("'问题：{{#sys.query#}}'").replace("\n", line_end)
    (found,) = operation("lint", text=text, gateway=True)["findings"]

    assert (found["line"], found["column"]) == (12, 34)
    assert found["text"] == text[slice(*found["span"])] == "'问题：{{#sys.query#}}'"
    assert found["message"].startswith('Node "分析师": ')


@pytest.mark.parametrize("text", ["prompt_template: [", "Fill in the prompt_template."])
def test_lint_still_reads_what_is_no_export(text):
    found = operation("lint", text=f"{text} {{{{ now }}}}", gateway=True)["findings"]

    assert [one["code"] for one in found] == ["time_variable"]
