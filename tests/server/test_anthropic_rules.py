"""What Anthropic's clients do that a gateway could break. The scripted provider enforces each rule."""

import anthropic
import pytest

from chats import Anthropic
from gateway import AFTER_MIDNIGHT, BEFORE_MIDNIGHT, WEDNESDAY, asking, records
from replies import Say, anthropic_events, anthropic_reply, event

ATTRIBUTION = "x-anthropic-billing-header: cc_version=2.1.358; cch={};"
REFUSAL = {
    "stop_reason": "refusal",
    "stop_details": {"type": "refusal", "fallback_credit_token": "t1"},
}
LATER = "2026-03-23T00:03:00+08:00"


@pytest.mark.parametrize(
    "rest", [[], ["You are an agent."], None], ids=["alone", "first", "string"]
)
def test_the_attribution_block_stays_first_and_unchanged(rest, gateway, upstream):
    chat = Anthropic(gateway)
    for number, at in enumerate([BEFORE_MIDNIGHT, AFTER_MIDNIGHT]):
        lead = ATTRIBUTION.format(number)
        chat.system = (
            lead if rest is None else [{"type": "text", "text": one} for one in [lead, *rest]]
        )
        chat.say("What is due?", at)
        first, guard, *others = upstream.last.prompt[0]["content"]
        assert (first, guard[:15], others) == (lead, "The <time_note>", rest or [])

    assert upstream.last.prompt[1] == upstream.requests[0].prompt[1]


def test_a_result_for_code_goes_alone(streamed, gateway, upstream):
    chat = Anthropic(gateway, streamed=streamed, headers={"x-nowline-check": "retry"})
    call = anthropic_reply(Say("", calls=[("sales", {"region": "EU"})]), 1)["content"][0]
    call["caller"] = {"type": "code_execution_20260120", "tool_id": "srvtoolu_1"}
    upstream.will(Say(extra={"content": [call], "stop_reason": "tool_use"}), "It was February 30.")
    chat.say("Sum the sales.", BEFORE_MIDNIGHT)
    chat.return_from_tools('{"at": "2026-03-20T18:30:00Z"}', AFTER_MIDNIGHT)
    chat.say("Thanks.", LATER)

    _, result, thanks = upstream.requests
    assert (len(result.notes), len(thanks.notes)) == (1, 2)
    assert thanks.extends(result)


@pytest.mark.parametrize("appended", [False, True])
@pytest.mark.parametrize("token", ["t1", {"token": "t1"}])
def test_a_fallback_repeats_the_refused_request(token, appended, streamed, gateway, upstream):
    chat, twin = Anthropic(gateway, streamed=streamed), Anthropic(gateway)
    chat.say("Hello.", BEFORE_MIDNIGHT)
    twin.history = list(chat.history)
    upstream.will(Say("I would", extra=REFUSAL))
    chat.say("What is due tomorrow?", "2026-03-22T23:59:00+08:00")
    upstream.will(Say("I would", extra={"stop_reason": "refusal"}))
    twin.say("What is due tomorrow?", AFTER_MIDNIGHT)

    chat.history = chat.history if appended else chat.history[:-1]
    chat.send(LATER, extra_body={"fallback_credit_token": token})
    chat.say("And the day after?", LATER)

    assert upstream.last.extends(upstream.requests[1])


def signed_without_the_ledger(serve, tmp_path):
    """A conversation whose reasoning is signed over a note that the next gateway does not have."""
    chat = Anthropic(serve("--data-dir", tmp_path / "lost"))
    chat.say("What is due tomorrow?", thinking={"type": "adaptive"})
    chat.gateway = serve()
    return chat


@pytest.mark.parametrize(
    ("thinking", "requests"),
    [("adaptive", 1), (None, 1), ("between_tools", 2), ("disabled", 2)],
)
def test_a_lost_ledger_costs_no_request(thinking, requests, streamed, serve, upstream, tmp_path):
    chat = signed_without_the_ledger(serve, tmp_path)
    chat.streamed = streamed

    assert (
        chat.say("Go on.", extra_body={"thinking": {"type": thinking}} if thinking else {})
        == "Noted."
    )
    assert len(upstream.requests) == 1 + requests
    assert len(upstream.take_refusals()) == requests - 1
    assert upstream.requests[1].body["messages"][:2] == chat.history[:2]
    assert len(upstream.last.notes) == 1


def test_a_model_that_cannot_think_by_default_is_asked_again(serve, upstream, tmp_path):
    chat = signed_without_the_ledger(serve, tmp_path)
    upstream.will(lambda handler: handler.respond(400, {"error": {"message": "Not adaptive."}}))

    assert chat.say("Go on.") == "Noted."
    assert "thinking" not in upstream.last.raw.decode()
    assert "without its signed reasoning" in records()[0]["warnings"][0]


def test_a_clients_own_choice_of_binding_stands(serve, upstream, tmp_path):
    chat = signed_without_the_ledger(serve, tmp_path)
    thinking = {"type": "adaptive", "block_binding": {"prefix_mismatch_behavior": "error"}}

    with pytest.raises(anthropic.BadRequestError):
        chat.say("Go on.", extra_body={"thinking": thinking})
    assert [one.body["thinking"] for one in upstream.requests[1:]] == 2 * [thinking]
    assert len(upstream.take_refusals()) == 2


@pytest.mark.parametrize("betas", [{}, {"anthropic_beta": ["other"]}])
def test_bedrock_gets_the_beta_in_the_body(betas, serve, upstream, tmp_path):
    chat = signed_without_the_ledger(serve, tmp_path)
    platform = {"anthropic_version": "bedrock-2023-05-31"} | betas

    assert chat.say("Go on.", thinking={"type": "adaptive"}, extra_body=platform) == "Noted."
    assert upstream.last.body["anthropic_beta"][:-1] == betas.get("anthropic_beta", [])
    assert "anthropic-beta" not in upstream.last.headers


@pytest.mark.parametrize(
    ("usage", "counted"),
    [
        ({"input_tokens": 500, "cache_read_input_tokens": 70, "output_tokens": 9}, (570, 70, 9)),
        ({"input_tokens": None, "cache_creation_input_tokens": 5}, (105, 64, 10)),
    ],
)
def test_a_later_count_revises_an_earlier(usage, counted, gateway, upstream):
    events = list(anthropic_events(anthropic_reply(Say(), 1)))
    events[-2] = event(
        {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": usage}
    )
    upstream.will(lambda handler: handler.stream(events, False))
    gateway.send("/v1/messages", asking(stream=True))

    assert (
        tuple(records()[0][f"{kind}_tokens"] for kind in ("input", "cached", "output")) == counted
    )


def test_system_messages_within_a_conversation_are_read(gateway, upstream):
    chat = Anthropic(gateway)

    def stale_after(text, **fields):
        chat.history.append({"role": "user", "content": "Go on."})
        chat.history.append({"role": "system", "content": text} | fields)
        chat.send(WEDNESDAY)
        return records()[0]["stale_today_in_prompt"]

    assert stale_after("Today is 2026-03-01.", clear_at="next_user_message") == "2026-03-01"
    assert stale_after("Be brief.") is None
    assert stale_after("Today's date is 2026-03-24.") == "2026-03-24"
    assert stale_after("The date has changed. Today's date is now 2026-03-25.") is None
    assert upstream.last.extends(upstream.requests[-2])
