"""Each protocol's own features, through its official SDK."""

import json
import subprocess

import anthropic
import openai
import pytest

from chats import Anthropic, OpenAiChat, OpenAiResponses
from gateway import AFTER_MIDNIGHT, BEFORE_MIDNIGHT, LAST_MINUTES, asking, records
from program import ROOT
from replies import Say
from upstream import Upstream

PICTURE = "data:image/png;base64,iVBORw0KGgo="


@pytest.mark.parametrize(
    ("sdk", "image"),
    [
        (OpenAiChat, {"type": "image_url", "image_url": {"url": PICTURE}}),
        (OpenAiResponses, {"type": "input_image", "image_url": PICTURE}),
        (Anthropic, {"type": "image", "source": {"type": "url", "url": "https://example.com/a"}}),
    ],
)
def test_an_image_passes_with_the_note_after_it(sdk, image, gateway, upstream):
    chat = sdk(gateway)
    chat.say([image], LAST_MINUTES)
    chat.say("And now?", AFTER_MIDNIGHT)

    sent, note = upstream.last.prompt[1]["content"]
    assert sent == image
    assert "23:58" in note
    assert upstream.last.extends(upstream.requests[0])


def test_any_of_several_choices_can_be_gone_on_from(streamed, gateway, upstream):
    upstream.will(Say("First.", more_choices=["Second."]))
    chat = OpenAiChat(gateway, streamed=streamed)
    chat.say("Two names, please", LAST_MINUTES, n=2)
    chat.history[-1] = {"role": "assistant", "content": chat.reply.choices[1].message.content}
    chat.say("That one", AFTER_MIDNIGHT)

    assert upstream.last.prompt[2]["content"] == ["Second."]
    assert upstream.last.extends(upstream.requests[0])


def test_reasoning_that_a_client_strips_does_not_hide_the_turn(gateway, upstream):
    upstream.will("<think>Let me see.</think>\n\nIt is late.")
    chat = OpenAiChat(gateway)
    chat.say("Hello", LAST_MINUTES)
    chat.history[-1]["content"] = "It is late."
    chat.say("Yes", AFTER_MIDNIGHT)

    assert len(upstream.last.notes) == 2


def test_a_system_message_in_mid_conversation_stays_where_it_is(gateway, upstream):
    chat = Anthropic(gateway)
    chat.say("Hello", LAST_MINUTES)
    chat.history += [{"role": "user", "content": "Go on"}, {"role": "system", "content": "Hurry."}]
    chat.send(AFTER_MIDNIGHT)

    assert upstream.last.body["messages"][-1] == {"role": "system", "content": "Hurry."}
    assert len(upstream.last.notes) == 2


@pytest.mark.parametrize("held_by", ["previous_response_id", "conversation"])
def test_a_conversation_that_openai_holds_is_known_by_its_id(held_by, streamed, gateway, upstream):
    chat = OpenAiResponses(gateway, streamed=streamed)
    in_place = {"conversation": "conv_1"} if held_by == "conversation" else {}
    chat.say("Hello", LAST_MINUTES, **in_place)
    chat.history = []
    chat.say("Today?", AFTER_MIDNIGHT, **(in_place or {held_by: chat.reply.id}))

    assert upstream.last.body["instructions"] == upstream.requests[0].body["instructions"]
    assert len(upstream.last.notes) == 1
    assert "The previous turn was 4 min ago" in upstream.last.notes[0]


def test_a_thread_that_anthropic_holds_gets_the_guard_once_in_a_note(gateway, upstream):
    chat = Anthropic(gateway, system=None)
    chat.say("Hello", LAST_MINUTES, extra_body={"thread": {}})
    chat.history = []
    thread = {"previous_message_id": chat.reply.id}
    chat.say("Today?", AFTER_MIDNIGHT, extra_body={"thread": thread})

    assert not any("system" in request.body for request in upstream.requests)
    assert ["only basis" in request.notes[0] for request in upstream.requests] == [True, False]


def test_counting_tokens_counts_what_would_be_sent_and_stores_nothing(gateway, upstream):
    with anthropic.Anthropic(base_url=gateway.url, api_key="key") as client:
        assert client.messages.count_tokens(**asking()).input_tokens == 7
    with openai.OpenAI(base_url=gateway.url + "/v1", api_key="key") as client:
        assert client.responses.input_tokens.count(model="m", input="Hello").input_tokens == 7

    assert [len(request.notes) for request in upstream.requests] == [1, 1]
    assert records() == []


def test_a_protocol_or_a_model_may_have_its_own_upstream(serve, upstream, tmp_path):
    with Upstream() as for_anthropic, Upstream() as for_local:
        (tmp_path / "nowline.toml").write_text(f'[models."local-*"]\nupstream = "{for_local.url}"')
        gateway = serve(
            "--config", tmp_path / "nowline.toml", "--anthropic-upstream", for_anthropic.url
        )

        Anthropic(gateway).say("Hello")
        gateway.chat(asking(model="local-7b"))
        gateway.chat(asking(model="another"))

    assert [request.path for request in for_anthropic.requests] == ["/v1/messages"]
    assert [request.body["model"] for request in for_local.requests] == ["local-7b"]
    assert [request.body["model"] for request in upstream.requests] == ["another"]


def test_the_node_sdks_hold_a_conversation_across_midnight(gateway, upstream):
    upstream.will(*[f"Answer {number}." for number in range(18)])
    done = subprocess.run(
        ["node", "conversations.mjs", gateway.url, BEFORE_MIDNIGHT, LAST_MINUTES, AFTER_MIDNIGHT],
        cwd=ROOT / "tests" / "node",
        stdout=subprocess.PIPE,
        check=True,
    )

    assert json.loads(done.stdout) == [f"Answer {number}." for number in range(18)]
    for first in range(0, 18, 3):
        one, two, three = upstream.requests[first : first + 3]
        assert two.extends(one)
        assert three.extends(two)
        assert three.notes[-1].startswith("Now: 2026-03-23 Monday 00:02")
