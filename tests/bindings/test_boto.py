"""A boto3 client in process. The scripted provider verifies each signature."""

import pytest

import nowline
from cloud_chats import Converse, InvokedNova, bedrock
from gateway import AFTER_MIDNIGHT, LAST_MINUTES, records
from replies import RIGHT, WRONG, Say
from rules import AWS_SECRET
from upstream import notes_in


@pytest.fixture(params=[Converse, InvokedNova])
def chat(request, streamed, upstream):
    roles = iter(range(9))

    def connect(headers):
        client = bedrock(
            upstream.url.removesuffix("/v1"),
            aws_access_key_id=f"ASIA{next(roles)}",
            aws_secret_access_key=AWS_SECRET,
            aws_session_token="session",
        )
        engine = nowline.Nowline(clock=nowline.FixedClock(headers["x-nowline-as-of"]))
        return engine.wrap(client, time_zone="Asia/Shanghai", check="block")

    return request.param(None, streamed, connect=connect)


def test_notes_are_signed_and_outlast_a_change_of_role(chat, upstream):
    chat.say("What is due today?", LAST_MINUTES)
    chat.say("And today?", AFTER_MIDNIGHT)

    first, second = (notes_in(one.body["messages"]) for one in upstream.requests)
    assert [one[:15] for one in second] == ["Now: 2026-03-22", "Now: 2026-03-23"]
    assert second[:1] == first
    assert all(one.headers["authorization"].startswith("AWS4-") for one in upstream.requests)


@pytest.mark.parametrize(("second", "state"), [(RIGHT, "mended"), (WRONG, "withheld")])
def test_a_wrong_call_is_asked_again_with_a_new_signature(second, state, chat, upstream):
    upstream.will(Say("Booking.", calls=[WRONG]), Say("", calls=[second]))

    heard = chat.say("Book lunch with Sam on Friday at 1pm.")

    assert [call[1:] for call in heard.calls] == ([RIGHT] if state == "mended" else [])
    assert [one["state"] for one in records()] == [state]
