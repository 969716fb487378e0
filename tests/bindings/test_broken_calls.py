"""The bindings record how a call ended, as the gateway does."""

import asyncio
import inspect
import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import anthropic
import openai
import pytest

import nowline
from gateway import asking, eventually, records
from nowline import _core
from program import ROOT
from replies import Say, chat_reply

STORY = "Once upon a time there was a gateway. " * 8
# What the upstream does half way, whether the reply is streamed, and the status to record.
ENDINGS = {
    "whole stream": (None, True, 200),
    "broken stream": ("breaks off", True, 502),
    "broken reply": ("breaks off", False, 502),
    "reader stops": ("stalls", True, 499),
}


async def done(value):
    return await value if inspect.isawaitable(value) else value


async def read(reply, stops):
    if hasattr(reply, "__aiter__"):
        async for _ in reply:
            if stops:
                break
    else:
        for _ in reply:
            if stops:
                break
    await done(reply.close())


async def ask(kind, protocol, upstream, streamed, stops):
    url = upstream.url.removesuffix("/v1") if protocol == "anthropic" else upstream.url
    inner = kind(base_url=url, api_key="key", max_retries=0, timeout=30)
    client = nowline.Nowline().wrap(inner)
    messages = [{"role": "user", "content": "Tell a story"}]
    usual = {"model": "scripted", "stream": streamed}
    try:
        if protocol == "chat":
            reply = await done(client.chat.completions.create(messages=messages, **usual))
        elif protocol == "responses":
            reply = await done(client.responses.create(input=messages, **usual))
        else:
            reply = await done(client.messages.create(messages=messages, max_tokens=99, **usual))
        if streamed:
            await read(reply, stops)
    finally:
        await done(client.close())


def assert_recorded(status):
    (record,) = eventually(records)
    assert record["status"] == status
    if status != 499:
        assert bool(record.get("failures")) == (status == 502)


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize(
    ("kind", "protocol"),
    [
        *product([openai.OpenAI, openai.AsyncOpenAI], ["chat", "responses"]),
        *product([anthropic.Anthropic, anthropic.AsyncAnthropic], ["anthropic"]),
    ],
)
def test_in_python(kind, protocol, ending, upstream):
    midway, streamed, status = ENDINGS[ending]
    upstream.will(Say(STORY, midway=midway))
    reading = ask(kind, protocol, upstream, streamed, stops=status == 499)

    if status == 502:
        # The SDKs let their HTTP library's own error through.
        with pytest.raises(Exception, match="peer closed|Connection error"):
            asyncio.run(reading)
    else:
        asyncio.run(reading)
    assert_recorded(status)


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("protocol", ["chat", "anthropic"])
def test_in_node(protocol, ending, upstream):
    midway, streamed, status = ENDINGS[ending]
    upstream.will(Say(STORY, midway=midway))
    mode = "stopped" if status == 499 else "streamed" if streamed else "plain"
    command = ["node", ROOT / "tests/node/broken.mjs", upstream.url, protocol, mode]

    outcome = subprocess.check_output(command, text=True, timeout=120)
    assert outcome == ("failed\n" if status == 502 else "read\n")
    assert_recorded(status)


def test_a_call_may_be_abandoned_while_another_thread_finishes_it():
    engine = _core.Engine([])
    reply = json.dumps(chat_reply(Say("On February 30, 2026. " * 200), 1)).encode()
    with ThreadPoolExecutor(1) as pool:
        for _ in range(100):
            call = engine.begin("/v1/chat/completions", {}, json.dumps(asking()).encode())
            finishing = pool.submit(call.finish, 200, reply)
            call.abandon(499, "Cancelled.")
            finishing.result()

    assert len(records("--limit", "0")) == 100
