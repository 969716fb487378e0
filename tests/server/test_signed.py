"""SigV4 through the gateway. botocore signs what comes in, and the scripted provider verifies what goes out."""

import json

import anthropic
import botocore.exceptions
import pytest

from cloud_chats import CLAUDE, Converse, InvokedNova, bedrock
from gateway import AFTER_MIDNIGHT, LAST_MINUTES, records
from program import result_of
from replies import RIGHT, WRONG, Say
from rules import AWS_SECRET
from upstream import notes_in

KEY = {"aws_access_key_id": "AKIAONE", "aws_secret_access_key": AWS_SECRET}
TURN = {"messages": [{"role": "user", "content": [{"text": "Hello"}]}]}


@pytest.fixture
def signing(serve):
    return serve("--allow-as-of", env={name.upper(): value for name, value in KEY.items()})


def client_with(url, headers):
    client = bedrock(url, **KEY)
    client.meta.events.register(
        "before-call.bedrock-runtime", lambda params, **_: params["headers"].update(headers)
    )
    return client


@pytest.mark.parametrize("api", [Converse, InvokedNova])
def test_each_try_is_signed_again_and_notes_are_kept(api, streamed, signing, upstream):
    upstream.will("Hello.", Say("Booking.", calls=[WRONG]), Say("", calls=[RIGHT]))
    chat = api(None, streamed, "block", connect=lambda headers: client_with(signing.url, headers))

    chat.say("What is due today?", LAST_MINUTES)
    heard = chat.say("Book lunch with Sam on Friday at 1pm.", AFTER_MIDNIGHT)

    assert [call[1:] for call in heard.calls] == [RIGHT]
    notes = notes_in(upstream.requests[1].body["messages"])
    assert [one[:15] for one in notes] == ["Now: 2026-03-22", "Now: 2026-03-23"]
    assert all("Signature=" in one.headers["authorization"] for one in upstream.requests)
    assert AWS_SECRET not in json.dumps(records()) + "".join(signing.lines)


def test_anthropics_client_with_a_zone_in_the_path_and_a_tenants_token(signing, upstream):
    token = result_of("token", "create", "--tenant=acme")["token"]
    with anthropic.AnthropicBedrock(
        base_url=f"{signing.url}/tz/Asia/Tokyo",
        aws_region="us-east-1",
        aws_access_key=KEY["aws_access_key_id"],
        aws_secret_key=AWS_SECRET,
        aws_session_token="session",
        default_headers={"x-nowline-token": token, "x-spaced": "a  b"},
    ) as client:
        client.messages.create(
            model=CLAUDE, max_tokens=9, messages=[{"role": "user", "content": "Hello"}]
        )

    assert "Asia/Tokyo" in upstream.last.notes[0]
    assert "x-amz-security-token" in upstream.last.headers["authorization"]
    assert token not in str(upstream.last.headers)


def test_a_body_that_is_not_read_is_signed_as_it_is(signing, upstream):
    body = b'{"prompt": "What day is it?"}'
    upstream.will(lambda http: http.respond(200, {}))

    bedrock(signing.url, **KEY).invoke_model(modelId="meta.llama3-8b-instruct-v1:0", body=body)

    assert (upstream.last.raw, records()[0]["state"]) == (body, "unread")
    assert "Signature=" in upstream.last.headers["authorization"]


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        ({"aws_access_key_id": "AKIATWO"}, "does not have the key"),
        ({"aws_secret_access_key": "guessed"}, "does not match"),
    ],
)
def test_the_key_is_lent_to_nobody(other, cause, signing, upstream):
    with pytest.raises(botocore.exceptions.ClientError, match=cause):
        bedrock(signing.url, **KEY | other).converse(modelId=CLAUDE, **TURN)

    assert upstream.requests == []


def test_a_body_that_was_changed_on_its_way_is_not_signed(signing, upstream):
    def change(request, **_):
        request.body = request.body.replace(b"Hello", b"Howdy")

    client = bedrock(signing.url, **KEY)
    client.meta.events.register("before-send.bedrock-runtime", change)

    with pytest.raises(botocore.exceptions.ClientError, match="does not match"):
        client.converse(modelId=CLAUDE, **TURN)
    assert upstream.requests == []
