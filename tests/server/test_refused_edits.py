"""Our edit is never why a request fails, and no request to a model goes unread in silence."""

import gzip
import json

import pytest

from chats import OpenAiChat
from gateway import WEDNESDAY, asking, records
from replies import Say
from turns import ROUTES, at, body_for, times, user


def refusing(status):
    return lambda handler: handler.respond(status, {"error": {"message": "No."}})


def refuses_system_role(handler):
    request = handler.server.last
    if request.prompt[0]["role"] == "system":
        return handler.respond(400, {"error": {"message": "System role not supported"}})
    handler.answer(request, Say(f"Answer {len(request.prompt)}."))


@pytest.mark.parametrize("status", [400, 422])
def test_a_refused_request_goes_once_more_as_the_client_sent_it(
    status, sdk, streamed, gateway, upstream
):
    upstream.will(refusing(status), "Fine.")

    assert sdk(gateway, streamed=streamed).say("What is due today?") == "Fine."
    assert [len(one.notes) for one in upstream.requests] == [1, 0]
    (record,) = records()
    assert (record["edit_refused"], record["status"], record["verdict"], record["note"]) == (
        status,
        200,
        "time_missing",
        "",
    )
    assert gateway.metric('unedited_total{cause="edit_refused"}') == 1


@pytest.mark.parametrize("route", ROUTES)
def test_those_are_its_own_bytes_and_encoding(route, gateway, upstream):
    body = gzip.compress(json.dumps(body_for(route, [user("Hello")]), indent=3).encode())
    for _ in range(2):
        upstream.will(refusing(400))
        response = gateway.send(route, body, {"Content-Encoding": "gzip"})

    assert (response.status, response.headers["x-nowline-warning"]) == (200, "sent_unedited")
    assert (upstream.last.raw, upstream.last.headers["content-encoding"]) == (body, "gzip")
    gateway.stop()
    assert len(gateway.events("edit_refused")) == 1


def test_a_request_that_is_itself_wrong_gets_its_own_error(gateway, upstream):
    upstream.will(refusing(400), refusing(422))

    assert gateway.chat(asking()).status == 422
    assert (len(upstream.requests), records()[0]["verdict"]) == (2, "upstream_failed")
    assert gateway.metric('unedited_total{cause="edit_refused"}') == 0


@pytest.mark.parametrize(
    ("status", "headers"), [(401, {}), (429, {}), (500, {}), (400, {"x-nowline-enabled": "false"})]
)
def test_nothing_else_goes_twice(status, headers, gateway, upstream):
    upstream.will(refusing(status))

    assert (gateway.chat(asking(), headers).status, len(upstream.requests)) == (status, 1)


def test_a_model_that_refuses_a_system_role_gets_the_guard_in_its_next_note(
    streamed, gateway, upstream
):
    upstream.will(*4 * [refuses_system_role])
    chat = OpenAiChat(gateway, streamed=streamed, system=None)
    for hour in (1, 2, 3):
        chat.say(f"Question {hour}", at(hour))

    _, first, second, third = upstream.requests
    assert second.extends(first)
    assert third.extends(second)
    assert times(third) == ["02:00", "03:00"]
    assert "only basis" in third.notes[0]


def test_block_still_holds_for_a_request_that_went_unedited(gateway, upstream):
    wrong = Say("", calls=[("book", {"start": "2026-03-28T13:00"})])
    upstream.will(refusing(400), wrong, wrong)
    headers = {
        "x-nowline-check": "block",
        "x-nowline-as-of": WEDNESDAY,
        "x-nowline-time-zone": "UTC",
    }
    reply = gateway.chat(asking("Book lunch tomorrow at 1pm."), headers).json()

    assert "tool_calls" not in reply["choices"][0]["message"]


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/v1/completions", {"model": "m", "prompt": "What day is it?"}),
        ("/v1/agents/run?key=sesame", {"messages": [user("Hello")]}),
        ("/v1/chat/completions", b"messages=hello"),
        ("/v1/responses", {"model": "m", "prompt": {"id": "p"}}),
    ],
)
def test_a_model_call_that_cannot_be_read_is_recorded_counted_and_logged_once(
    path, body, gateway, upstream
):
    for _ in range(2):
        upstream.will(lambda handler: handler.respond(200, {"text": "Monday"}))
        assert gateway.send(path, body).json() == {"text": "Monday"}

    found = records("--state=unread")
    assert [(one["verdict"], one["status"]) for one in found] == 2 * [("time_missing", 200)]
    assert gateway.metric('unedited_total{cause="unread"}') == 2
    gateway.stop()
    assert len(gateway.events("request_unread")) == 1
    assert "sesame" not in json.dumps(found) + "".join(gateway.lines)


@pytest.mark.parametrize("path", ["/v1/embeddings", "/v1/moderations", "/v1/images/generations"])
def test_other_work_is_no_model_call(path, gateway):
    assert gateway.send(path, {"model": "m", "input": "tea", "prompt": "tea"}).status == 200
    assert records() == []
