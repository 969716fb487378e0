"""Vertex AI, Bedrock, Gemini's Interactions and Ollama, each through its official SDK."""

import json

import pytest

import cloud_replies
from cloud_chats import (
    CLAUDE,
    ClaudeOnBedrock,
    ClaudeOnVertex,
    Converse,
    GeminiOnVertex,
    HeldInteractions,
    Interactions,
    InvokedNova,
    Ollama,
)
from gateway import AFTER_MIDNIGHT, LAST_MINUTES, asking, records
from replies import RIGHT, WRONG, Say
from upstream import notes_in

REQUEST = "Book lunch with Sam on Friday at 1pm."
RESENDING = [
    ClaudeOnVertex,
    GeminiOnVertex,
    ClaudeOnBedrock,
    Converse,
    InvokedNova,
    Interactions,
    Ollama,
]
EVERY = pytest.mark.parametrize("cloud", [*RESENDING, HeldInteractions])
TURN = {"messages": [{"role": "user", "content": [{"text": "Hello"}]}]}


def notes_of(request):
    """The guard explains the notes, and shows none whole."""
    return [one for one in notes_in(request.body) if one.startswith(("Now", "The time check"))]


def calls_of(heard):
    return [call[1:] for call in heard.calls]


@pytest.mark.parametrize("cloud", RESENDING)
def test_each_turn_gets_its_note_and_keeps_it_over_midnight(cloud, streamed, gateway, upstream):
    upstream.will("Nothing is.", Say("Looking.", calls=[("look", {"for": "rent"})]), "The rent.")
    chat = cloud(gateway.url, streamed)

    assert chat.say("What is due today?", LAST_MINUTES).text == "Nothing is."
    chat.say("And today?", AFTER_MIDNIGHT)
    chat.return_from_tools("One bill.", "2026-03-23T00:30:00+08:00")
    chat.say("Thanks.", "2026-03-23T00:31:00+08:00")

    notes = [notes_of(one) for one in upstream.requests]
    assert [one[:21] for one in notes[3]] == ["Now: 2026-03-22 Sunda"] + [
        "Now: 2026-03-23 Monda"
    ] * 3
    assert notes == [notes[3][:count] for count in (1, 2, 3, 4)]
    assert all(one.raw.count(b"only basis") == 1 for one in upstream.requests)
    assert {(one["state"], one["input_tokens"], one["streamed"]) for one in records()} == {
        ("ok", 100, streamed)
    }


@EVERY
def test_a_wrong_answer_gets_its_notice_and_keeps_its_note(cloud, streamed, gateway, upstream):
    upstream.will("The launch is on Friday, August 8, 2026.")
    chat = cloud(gateway.url, streamed, "annotate")

    said = chat.say("When is the launch?").text
    chat.say("Thanks.")

    assert said.startswith("The launch is on Friday, August 8, 2026.\n\n")
    assert "2026-08-08 Sat" in said
    assert records()[1]["findings"][0]["code"] == "wrong_weekday"
    assert len(notes_of(upstream.last)) == (1 if cloud is HeldInteractions else 2)


@EVERY
def test_a_wrong_call_is_mended_by_the_second_try(cloud, streamed, gateway, upstream):
    upstream.will(Say("Booking.", calls=[WRONG]), Say("Booking.", calls=[RIGHT]), "Booked.")
    chat = cloud(gateway.url, streamed, "block")

    heard = chat.say(REQUEST)
    after = chat.return_from_tools("Done.")

    assert (heard.text, calls_of(heard), after.text) == ("Booking.", [RIGHT], "Booked.")
    assert [one["state"] for one in records()] == ["ok", "mended"]
    assert b"wrong_zone" in upstream.requests[1].raw or b"wrong_offset" in upstream.requests[1].raw
    if cloud is not HeldInteractions:
        assert notes_in(upstream.last.body) == notes_in(upstream.requests[1].body)


@EVERY
def test_a_call_that_stays_wrong_is_withheld(cloud, streamed, gateway, upstream):
    upstream.will(Say("Booking.", calls=[WRONG]), Say("Booking.", calls=[WRONG]), "Very well.")
    chat = cloud(gateway.url, streamed, "block")

    heard = chat.say(REQUEST)
    after = chat.say("Never mind.")

    assert heard.calls == []
    assert heard.text.startswith("Booking.\n\nNothing was done, because the time needs checking.")
    assert after.text == "Very well."
    assert [one["state"] for one in records()] == ["ok", "withheld"]
    assert len(notes_of(upstream.last)) >= (1 if cloud is HeldInteractions else 2)


@pytest.mark.parametrize("check", ["flag", "block"])
def test_a_sound_binary_stream_comes_through_byte_for_byte(check, gateway, upstream):
    say = Say("Booking.", calls=[("find", {"name": "Sam"})], number=1)
    upstream.will(say)

    path = f"/model/{CLAUDE}/converse-stream"
    reply = gateway.send(path, TURN, {"x-nowline-check": check})

    events = cloud_replies.converse_events(cloud_replies.converse_reply(say, 1))
    assert reply.raw == b"".join(cloud_replies.aws_message(*one) for one in events)
    assert records()[0]["model"] == CLAUDE


@pytest.mark.parametrize(
    ("ending", "verdict"),
    [
        (
            cloud_replies.aws_message("throttlingException", {"message": "Slow"}, "exception"),
            "upstream_failed",
        ),
        (b"no message at all, but rather longer than a prelude", "upstream_failed"),
        (cloud_replies.aws_message("messageStop", {})[:-3], "upstream_failed"),
    ],
    ids=["exception", "noise", "cut"],
)
def test_a_stream_that_fails_reaches_the_client_as_it_was(ending, verdict, gateway, upstream):
    sent = cloud_replies.aws_message("messageStart", {"role": "assistant"}) + ending
    upstream.will(lambda http: http.respond(200, sent, {"Content-Type": cloud_replies.AWS_STREAM}))

    assert gateway.send("/model/any/converse-stream", TURN).raw == sent
    assert records()[0]["verdict"] == verdict


def test_the_system_prompt_of_an_ollama_model_is_not_replaced(gateway, upstream):
    gateway.send("/api/chat", asking())

    (message,) = upstream.last.body["messages"]
    assert "only basis" in message["content"]


@pytest.mark.parametrize(
    "given",
    ["Hello", {"type": "text", "text": "Hello"}, [{"type": "text", "text": "Hello"}]],
    ids=["text", "content", "contents"],
)
def test_every_form_of_an_interactions_input_is_the_same_turn(given, gateway, upstream):
    first = gateway.send("/v1beta/interactions", {"model": "m", "input": given}).json()
    note = notes_of(upstream.last)
    asked = {"type": "user_input", "content": [{"type": "text", "text": "Hello"}]}

    gateway.send("/v1beta/interactions", {"model": "m", "input": [asked, *first["steps"], asked]})

    assert len(note) == 1
    assert notes_of(upstream.last)[:1] == note
    assert len(notes_of(upstream.last)) == 2


@pytest.mark.parametrize(
    ("flag", "path"),
    [
        ("bedrock", "/model/any/converse"),
        ("ollama", "/api/chat"),
        ("vertex", "/v1beta1/projects/p/locations/l/publishers/google/models/m:generateContent"),
        ("vertex", "/v1/projects/p/locations/l/publishers/anthropic/models/m:rawPredict"),
        ("gemini", "/v1beta/interactions"),
    ],
)
def test_each_may_have_an_upstream_of_its_own(flag, path, serve, upstream):
    gateway = serve("--upstream=none", f"--{flag}-upstream={upstream.url.removesuffix('/v1')}")
    upstream.will(lambda http: http.respond(200, {}))

    assert json.loads(gateway.send(path, TURN).raw) == {}
    assert upstream.last.path == path
