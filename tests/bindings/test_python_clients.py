import asyncio
import gc
import inspect
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import anthropic
import openai
import pytest

import nowline
from chats import gemini_client
from gateway import records
from replies import Say, chat_events, chat_reply

WRONG = Say("", calls=[("book", {"start": "2099-03-27T01:00"})])
RIGHT = Say("", calls=[("book", {"start": "2099-03-27T13:00"})])
HELLO = {"model": "scripted", "messages": [{"role": "user", "content": "Hello"}]}


async def replies_of(chat, text, streamed):
    replies = (chat.send_message_stream if streamed else chat.send_message)(text)
    replies = await replies if inspect.isawaitable(replies) else replies
    if hasattr(replies, "__aiter__"):
        return [one async for one in replies]
    return list(replies) if streamed else [replies]


@pytest.mark.parametrize("is_async", [False, True])
def test_gemini_gets_notes_and_held_calls(is_async, streamed, upstream, nowline_clock):
    url = upstream.url.removesuffix("/v1")
    client = nowline.Nowline().wrap(gemini_client(url), time_zone="UTC", check="block")
    gc.collect()
    chat = (client.aio if is_async else client).chats.create(model="scripted")
    upstream.will("Hello.", WRONG, RIGHT)

    async def converse():
        await replies_of(chat, "Hello.", streamed)
        nowline_clock.advance(timedelta(minutes=4))
        return await replies_of(chat, "Book lunch on March 27, 2099 at 1pm.", streamed)

    calls = [call for one in asyncio.run(converse()) for call in one.function_calls or []]
    assert [(call.name, call.args) for call in calls] == RIGHT.calls
    assert [note[:15] for note in upstream.last.notes[:2]] == ["Now: 2026-03-22", "Now: 2026-03-23"]
    assert upstream.last.extends(upstream.requests[0])
    assert records()[0]["protocol"] == "gemini"


def test_azure(upstream):
    url = upstream.url.removesuffix("/v1")
    client = openai.AzureOpenAI(azure_endpoint=url, api_key="key", api_version="2024-10-21")
    nowline.Nowline().wrap(client).chat.completions.create(**HELLO)

    assert upstream.last.path.startswith("/openai/deployments/scripted/")
    assert "unknown" in upstream.last.notes[0]


def test_a_stream_with_no_type_is_checked(upstream):
    events = chat_events(chat_reply(Say("It is February 30."), 1))
    upstream.will(lambda handler: handler.stream_without_type(events))
    client = nowline.Nowline().wrap(openai.OpenAI(base_url=upstream.url, api_key="key"))
    list(client.chat.completions.create(**HELLO, stream=True))

    assert records()[0]["check"] == "flagged"


def test_reasoning_that_is_refused_costs_no_stream(upstream):
    client = anthropic.Anthropic(base_url=upstream.url.removesuffix("/v1"), api_key="key")
    signed = [
        {"type": "thinking", "thinking": "", "signature": "x"},
        {"type": "text", "text": "Hi"},
    ]
    messages = [*HELLO["messages"], {"role": "assistant", "content": signed}, *HELLO["messages"]]
    options = {"model": "scripted", "max_tokens": 100, "thinking": {"type": "disabled"}}

    with nowline.Nowline().wrap(client).messages.stream(messages=messages, **options) as stream:
        assert stream.get_final_text() == "Noted."
    assert upstream.take_refusals() == ["The prefix has changed."]


def test_a_profile(upstream, tmp_path):
    (tmp_path / "nowline.toml").write_text('[profiles.jp]\ntz = "Asia/Tokyo"')
    client = openai.OpenAI(base_url=upstream.url, api_key="key")
    time = nowline.Nowline(config=tmp_path / "nowline.toml")
    time.wrap(client, profile="jp").chat.completions.create(**HELLO)

    assert "Asia/Tokyo" in upstream.last.notes[0]


def test_the_package_has_the_program():
    command = [Path(sys.executable).with_name("nowline"), "resolve", "Feb 2028"]

    assert "2028-02-29" in subprocess.check_output(command, text=True)


def test_a_background_reply_is_checked_when_it_is_collected(upstream):
    upstream.will(WRONG)
    plain = openai.OpenAI(base_url=upstream.url, api_key="key")
    responses = nowline.Nowline().wrap(plain, time_zone="UTC", check="block").responses
    queued = responses.create(model="m", input="Book March 27, 2099 at 1pm.", background=True)

    assert [item.type for item in responses.retrieve(queued.id).output] == ["message"]


def test_a_call_that_cannot_be_read_is_recorded(upstream):
    client = nowline.Nowline().wrap(openai.OpenAI(base_url=upstream.url, api_key="key"))
    client.completions.create(model="m", prompt="What day is it?")

    assert [one["state"] for one in records()] == ["unread"]


def test_a_time_keeps_its_offset_whatever_pythons_zone_data_says():
    winter = nowline.resolve("2027-01-15 at noon", time_zone="America/Vancouver").instants.from_

    assert (winter.hour, winter.utcoffset()) == (12, timedelta(hours=-7))
