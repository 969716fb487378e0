"""What the gateway does about an answer's dates. They are asked on Wednesday, March 25, 2026."""

import json

import pytest

from chats import Anthropic, OpenAiChat, OpenAiResponses
from gateway import LAST_MINUTES, WEDNESDAY, asking, records
from replies import Say, chat_events, chat_reply

QUESTION = "What shipped this week?"
WRONG = "Version 2 shipped on March 5, 2024."
RIGHT = "Version 2 shipped on March 24, 2026."
NOTICE = (
    "\n\nDate check (today is 2026-03-25 Wed): "
    '"March 5, 2024" is outside the period asked about, 2026-03-23 Mon to 2026-03-29 Sun.'
)


def checking(mode):
    return {"x-nowline-check": mode}


def codes(record):
    return [finding["code"] for finding in record["findings"]]


@pytest.mark.parametrize(
    ("answer", "fields", "mode", "header"),
    [
        (RIGHT, {}, "flag", "ok"),
        (WRONG, {}, "flag", "flagged"),
        (WRONG, {}, "off", "skipped"),
        (WRONG, {"stream": True}, "flag", "pending"),
    ],
)
def test_the_header_tells_and_the_bytes_pass(answer, fields, mode, header, gateway, upstream):
    upstream.will(answer)
    headers = {"x-nowline-as-of": WEDNESDAY, **checking(mode)}
    response = gateway.chat(asking(QUESTION, **fields), headers)

    reply = chat_reply(Say(answer), 1)
    assert response.headers["x-nowline-check"] == header
    assert response.raw.decode() == ("".join(chat_events(reply)) if fields else json.dumps(reply))


def test_flag_records_the_finding_and_changes_nothing(sdk, streamed, gateway, upstream):
    upstream.will(WRONG)

    assert sdk(gateway, streamed=streamed).say(QUESTION) == WRONG
    (record,) = records()
    assert codes(record) == ["outside_window"]
    assert record["findings"][0]["found"]["start"] == "2024-03-05"
    assert (record["input_tokens"], record["cached_tokens"]) == (100, 64)
    assert gateway.metric('findings_total{code="outside_window"}') == 1


def test_a_tool_called_with_the_wrong_year_is_flagged(sdk, streamed, gateway, upstream):
    upstream.will(Say("", calls=[("releases", {"from": "2024-03-23", "to": "2024-03-29"})]))
    sdk(gateway, streamed=streamed).say(QUESTION)

    assert codes(records()[0]) == ["wrong_year", "wrong_year"]
    assert records()[0]["findings"][0]["tool"] == "releases"


def test_a_date_from_a_tool_is_no_invention(sdk, gateway, upstream):
    upstream.will(Say("", calls=[("releases", {})]), WRONG)
    chat = sdk(gateway)
    chat.say(QUESTION)
    chat.return_from_tools('{"version": 2, "date": "2024-03-05"}')

    assert records()[0]["check"] == "ok"


def test_the_window_of_a_tool_loop_is_that_of_its_question(gateway, upstream):
    upstream.will(Say("", calls=[("releases", {})]), "It shipped on March 17, 2026.")
    chat = OpenAiChat(gateway)
    chat.say(QUESTION, LAST_MINUTES)
    chat.return_from_tools("done", "2026-03-23T00:20:00+08:00")

    assert records()[0]["windows"] == [{"start": "2026-03-16", "end": "2026-03-22"}]
    assert records()[0]["check"] == "ok"


@pytest.mark.parametrize("keeps_notice", [True, False])
def test_annotate_appends_a_notice_and_keeps_the_prefix(
    sdk, streamed, keeps_notice, gateway, upstream
):
    upstream.will(WRONG)
    chat = sdk(gateway, streamed=streamed, headers=checking("annotate"))

    assert chat.say(QUESTION) == WRONG + NOTICE
    assert not streamed or chat.streamed_text == WRONG + NOTICE
    if not keeps_notice:
        chat.history[-1] = {"role": "assistant", "content": WRONG}
    assert chat.say("Thanks") == "Noted."
    assert upstream.last.extends(upstream.requests[0])


def test_annotate_speaks_the_users_language_and_marks_only_the_wrong_choice(
    streamed, gateway, upstream
):
    upstream.will(Say("2026年3月24日上线。", more_choices=["2024年3月5日上线。"]))
    chat = OpenAiChat(gateway, streamed=streamed, headers=checking("annotate"))
    chat.say("本周上线了什么？", n=2)

    right, wrong = (choice.message.content for choice in chat.reply.choices)
    assert right == "2026年3月24日上线。"
    assert wrong.startswith("2024年3月5日上线。\n\n日期核对（今天是 2026-03-25 周三）")


@pytest.mark.parametrize(
    ("sdk", "structured"),
    [
        (OpenAiChat, {"response_format": {"type": "json_object"}}),
        (OpenAiChat, {}),
        (OpenAiResponses, {"text": {"format": {"type": "json_object"}}}),
        (Anthropic, {"output_config": {"format": {"type": "json_schema", "schema": {}}}}),
    ],
)
def test_structured_output_is_flagged_but_never_annotated(
    sdk, structured, streamed, gateway, upstream
):
    upstream.will('{"shipped": "2024-03-05"}')
    chat = sdk(gateway, streamed=streamed, headers=checking("annotate"))

    assert json.loads(chat.say(QUESTION, extra_body=structured)) == {"shipped": "2024-03-05"}
    assert records()[0]["check"] == "flagged"


def test_retry_asks_once_more_adds_up_the_usage_and_keeps_the_prefix(sdk, gateway, upstream):
    upstream.will(WRONG, RIGHT)
    chat = sdk(gateway, headers=checking("retry"))
    thinking = {"thinking": {"type": "enabled", "budget_tokens": 1024}} if sdk is Anthropic else {}

    assert chat.say(QUESTION, **thinking) == RIGHT
    usage = chat.reply.usage.model_dump()
    assert usage.get("completion_tokens", usage.get("output_tokens")) == 20
    finding = json.loads(upstream.last.notes[-1].split("\n", 1)[1])["findings"][0]
    assert finding["expected"] == {"start": "2026-03-23", "end": "2026-03-29"}
    assert (records()[0]["check"], records()[0]["input_tokens"]) == ("ok", 200)

    chat.say("Thanks", **thinking)
    first, retry, following = upstream.requests
    assert retry.extends(first)
    assert following.extends(retry)


def test_retry_stops_after_one_more_try(gateway, upstream):
    upstream.will(WRONG, WRONG)

    assert OpenAiChat(gateway, headers=checking("retry")).say(QUESTION) == WRONG
    assert len(upstream.requests) == 2
    assert records()[0]["check"] == "flagged"


def test_a_failed_retry_leaves_the_first_answer_with_a_notice(gateway, upstream):
    upstream.will(WRONG, lambda handler: handler.respond(429, {"error": {}}))
    chat = OpenAiChat(gateway, headers=checking("retry"))

    assert chat.say(QUESTION) == WRONG + NOTICE
    chat.say("Thanks")
    assert upstream.last.extends(upstream.requests[0])
    assert len(upstream.last.notes) == 2


@pytest.mark.parametrize(
    "second",
    [
        {"error": {"type": "server_error", "message": "Overloaded"}},
        {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}},
        {"status": "failed", "error": {"code": "server_error"}, "output": [], "choices": []},
        b"<html>Bad gateway</html>",
    ],
    ids=["error", "typed error", "failed", "html"],
)
def test_a_retry_that_fails_with_status_200_leaves_the_first_answer(second, sdk, gateway, upstream):
    upstream.will(WRONG, lambda handler: handler.respond(200, second))
    chat = sdk(gateway, headers=checking("retry"))

    assert chat.say(QUESTION) == WRONG + NOTICE
    assert records()[0]["check"] == "flagged"
    chat.say("Thanks")
    assert upstream.last.extends(upstream.requests[0])
    assert len(upstream.last.notes) == 2


def test_retry_on_a_stream_annotates(sdk, gateway, upstream):
    upstream.will(WRONG)

    assert sdk(gateway, streamed=True, headers=checking("retry")).say(QUESTION) == WRONG + NOTICE
    assert len(upstream.requests) == 1
