import json

import pytest

from program import node
from replies import Say, chat_events, chat_reply


def test_the_package():
    assert "# fail 0" in node("--test", "--test-reporter=tap", "package.test.mjs")


@pytest.mark.parametrize("mode", ["plain", "streamed"])
@pytest.mark.parametrize("client", ["openai", "anthropic", "vercel", "gemini"])
def test_a_wrapped_fetch_keeps_the_prefix_over_midnight(client, mode, upstream):
    upstream.will("Today is May 1, 2024.")

    assert "Date check" in node("wrapped.mjs", upstream.url, client, mode, "annotate")
    assert [note[:15] for note in upstream.last.notes] == ["Now: 2026-03-22", "Now: 2026-03-23"]
    assert upstream.last.extends(upstream.requests[0])


def test_a_wrapped_fetch_retries(upstream):
    upstream.will("Today is May 1, 2024.", "It is Sunday.")

    assert node("wrapped.mjs", upstream.url, "openai", "plain", "retry") == "It is Sunday.\n"


@pytest.mark.parametrize("protocol", ["chat", "responses"])
@pytest.mark.parametrize("hour", ["13", "02", None], ids=["mended", "withheld", "retry fails"])
def test_a_wrapped_fetch_holds_a_streamed_call(protocol, hour, upstream):
    upstream.will(
        Say("Sure.", calls=[("book", {"start": "2099-03-27T01:00"})]),
        Say(
            "Sure.",
            [("book", {"start": f"2099-03-27T{hour}:00"})],
            midway=None if hour else "breaks off",
        ),
    )
    text, starts = json.loads(node("held.mjs", upstream.url, protocol))

    assert starts == (["2099-03-27T13:00"] if hour == "13" else [])
    assert text.startswith("Sure." if starts else "Sure.\n\nNothing was done")


def test_a_wrapped_fetch_reads_a_stream_with_no_type(upstream):
    events = chat_events(chat_reply(Say("Today is May 1, 2024."), 1))
    upstream.will(lambda handler: handler.stream_without_type(events))

    assert "Date check" in node("wrapped.mjs", upstream.url, "openai", "streamed", "annotate")
