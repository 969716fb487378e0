"""Gemini's own protocol, through google-genai. It is Wednesday, March 25, 2026, in Shanghai."""

import json

import pytest
from google.genai import errors, types

from chats import Gemini, gemini_client
from gateway import AFTER_MIDNIGHT, BEFORE_MIDNIGHT, WEDNESDAY, records
from program import nowline
from replies import RIGHT, WRONG, Say, gemini_events, gemini_reply

PATH = "/v1beta/models/scripted:"
HEADERS = {"x-nowline-as-of": WEDNESDAY, "x-nowline-time-zone": "Asia/Shanghai"}
REQUEST = "Book lunch with Sam on Friday at 1pm."
TIMELESS = ("find_contact", {"name": "Sam"})


def asking(text, **fields):
    return {"contents": [{"role": "user", "parts": [{"text": text}]}], **fields}


def checking(gateway, mode, streamed):
    return Gemini(gateway, streamed=streamed, headers={"x-nowline-check": mode})


@pytest.mark.parametrize("system", ["Be brief.", None])
def test_the_prefix_survives_midnight(system, streamed, gateway, upstream):
    chat = Gemini(gateway, streamed=streamed, system=system)
    upstream.will("Nothing is due then.")
    assert chat.say("What is due tomorrow?", BEFORE_MIDNIGHT) == "Nothing is due then."
    chat.say("And tomorrow?", AFTER_MIDNIGHT)

    first, second = upstream.requests
    assert second.extends(first)
    assert [note.splitlines()[-1] for note in second.notes] == [
        '"tomorrow" = 2026-03-23 Mon',
        '"tomorrow" = 2026-03-24 Tue',
    ]
    assert second.prompt[0]["content"][0].startswith("The <time_note>")
    assert "/models/scripted:" in second.path
    assert second.headers["x-goog-api-key"] == "key"
    wanted = {"protocol": "gemini", "model": "scripted", "streamed": streamed, "check": "ok"}
    wanted |= {"input_tokens": 100, "cached_tokens": 64, "output_tokens": 10}
    assert records()[0].items() >= wanted.items()


@pytest.mark.parametrize("place", ["header", "query"])
def test_keys_keep_conversations_apart(place, gateway, upstream):
    def send(key, body):
        query, headers = (f"?key={key}", {}) if place == "query" else ("", {"x-goog-api-key": key})
        gateway.send(f"{PATH}generateContent{query}", body, HEADERS | headers)

    send("secret-one", first := asking("Hello"))
    answer = {"role": "model", "parts": [{"text": "Noted."}]}
    for key, notes in (("secret-two", 1), ("secret-one", 2)):
        send(key, {"contents": [*first["contents"], answer, *first["contents"]]})
        assert len(upstream.last.notes) == notes
    assert "secret" not in json.dumps(records()) + "".join(gateway.lines)


def test_a_note_after_results_adds_no_part(streamed, gateway, upstream):
    upstream.will(Say("", calls=[TIMELESS, ("last_meeting", {})]))
    chat = Gemini(gateway, streamed=streamed)
    chat.say("When did I last meet Sam?")
    chat.return_from_tools({"started_at": "2026-03-20T18:30:00Z"})
    chat.say("Thanks.")

    _, results, thanks = upstream.requests
    assert "2026-03-21 Sat 02:30" in results.notes[1]
    assert thanks.extends(results)


def test_a_wrong_date_gets_a_notice(streamed, gateway, upstream):
    upstream.will("Today is May 1, 2024.")
    chat = checking(gateway, "annotate", streamed)

    assert chat.say("What day is it?").startswith("Today is May 1, 2024.\n\nDate check")
    chat.say("Really?")
    assert upstream.last.extends(upstream.requests[0])


@pytest.mark.parametrize("text", ["", "One moment."])
def test_a_wrong_call_is_replaced_and_keeps_its_signature(text, streamed, gateway, upstream):
    upstream.will(Say(text, calls=[TIMELESS, WRONG]), Say(text, calls=[TIMELESS, RIGHT]))
    chat = checking(gateway, "retry", streamed)

    assert chat.say(REQUEST) == text
    assert chat.calls == [TIMELESS, RIGHT]
    assert chat.replies[-1].usage_metadata.total_token_count == 220
    chat.return_from_tools({"output": "done"})
    first, retry, following = upstream.requests
    assert retry.extends(first)
    assert following.extends(retry)


@pytest.mark.parametrize("text", ["", "One moment."])
def test_a_call_that_is_still_wrong_is_withheld(text, streamed, gateway, upstream):
    upstream.will(*2 * [Say(text, calls=[WRONG, TIMELESS])])
    chat = checking(gateway, "block", streamed)

    assert chat.say(REQUEST).removeprefix(text).strip().startswith("Nothing was done")
    assert chat.calls == []
    assert records()[0]["withheld"] == ["create_event", "find_contact"]
    chat.say("At 1pm, my time.")
    assert upstream.last.extends(upstream.requests[1])


def test_a_sound_stream_passes_byte_for_byte(gateway, upstream):
    upstream.will(say := Say("One moment.", calls=[RIGHT]))
    headers = HEADERS | {"x-nowline-check": "block"}
    reply = gateway.send(f"{PATH}streamGenerateContent?alt=sse", asking(REQUEST), headers)

    assert reply.raw.decode() == "".join(gemini_events(gemini_reply(say, 1)))


def test_a_stream_that_is_one_list_is_checked_too(gateway, upstream):
    upstream.will(*2 * [Say("One moment.", calls=[WRONG])])
    headers = HEADERS | {"x-nowline-check": "block"}
    reply = gateway.send(f"{PATH}streamGenerateContent", asking(REQUEST), headers)

    parts = [part for one in reply.json() for part in one["candidates"][0]["content"]["parts"]]
    assert "functionCall" not in reply.raw.decode()
    assert "Nothing was done" in parts[-1]["text"]


@pytest.mark.parametrize("key", ["parameters", "parameters_json_schema"])
def test_a_declarations_schema_is_read(key, gateway, upstream):
    start = {"type": "string", "description": "The start, in UTC"}
    declared = {"name": "add", key: {"type": "object", "properties": {"start": start}}}
    for time, status in (("05:00", "ok"), ("13:00", "flagged")):
        upstream.will(Say("", calls=[("add", {"start": f"2026-03-27T{time}:00"})]))
        Gemini(gateway).say(REQUEST, tools=[types.Tool(function_declarations=[declared])])
        assert records()[0]["check"] == status


def test_the_sdk_calls_a_function_by_itself(gateway, upstream):
    booked = []

    def create_event(start: str) -> str:
        booked.append(start)
        return "Booked."

    upstream.will(Say("", calls=[WRONG]), Say("", calls=[RIGHT]), "Done.")

    assert checking(gateway, "block", False).say(REQUEST, tools=[create_event]) == "Done."
    assert booked == [RIGHT[1]["start"]]


def test_where_no_system_prompt_is_allowed_the_guard_is_in_the_note(gateway, upstream):
    with gemini_client(gateway.url) as client:
        assert client.models.count_tokens(model="scripted", contents="Hi").total_tokens == 7
        assert records() == []
        config = {"cached_content": "cachedContents/1"}
        client.models.generate_content(model="scripted", contents="Hi", config=config)

    assert all("only basis" in one.notes[0] for one in upstream.requests)


def test_the_spellings_of_the_rest_examples_are_read(gateway, upstream):
    body = {"system_instruction": {"parts": {"text": "Be brief."}}}
    body["contents"] = {"parts": {"text": "What is due tomorrow?"}}
    gateway.send(f"{PATH}generateContent", body, HEADERS)

    assert upstream.last.body["system_instruction"]["parts"]["text"].endswith("notes.\n\nBe brief.")
    assert upstream.last.notes[0].endswith("2026-03-26 Thu")


def test_a_text_to_be_spoken_gets_no_note(gateway, upstream):
    body = asking("Good morning!", generationConfig={"responseModalities": ["AUDIO"]})
    gateway.send(f"{PATH}generateContent", body, HEADERS)

    assert upstream.last.body == body


def test_a_continuation_repeats_the_note(gateway, upstream):
    cut = gemini_reply(Say("Once upon"), 1)
    cut["candidates"][0] |= {"finishReason": "CONTINUATION", "continuationToken": "+/+/"}
    upstream.will(lambda handler: handler.respond(200, cut))
    gateway.send(f"{PATH}generateContent", asking("Tell a story."), HEADERS)
    later = HEADERS | {"x-nowline-as-of": "2026-03-25T10:30:00+08:00"}
    gateway.send(f"{PATH}generateContent", asking("Tell a story.", continuationToken="-_-_"), later)

    assert upstream.last.prompt == upstream.requests[0].prompt


def test_our_own_errors_have_its_form(gateway):
    with pytest.raises(errors.ClientError, match="is not one of") as refused:
        checking(gateway, "loudly", False).say("Hi")

    assert refused.value.status == "INVALID_ARGUMENT"


def test_the_probe_speaks_it(upstream):
    url = upstream.url.removesuffix("/v1")
    nowline(
        "probe", "--url", url, "--model", "scripted", "--protocol", "gemini", "--language", "en"
    )

    assert {one.path for one in upstream.requests} == {f"{PATH}generateContent"}
    assert all(one.notes for one in upstream.requests)
