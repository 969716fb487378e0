"""Where the paths of Azure and Gemini go."""

import openai
import pytest

from chats import Azure
from gateway import AFTER_MIDNIGHT, BEFORE_MIDNIGHT, asking, records
from upstream import Upstream

DEPLOYMENT = "/openai/deployments/prod/chat/completions?api-version=2024-10-21"
GENERATE = "/v1beta/models/m:generateContent"
BODY = asking() | {"contents": [{"parts": [{"text": "Hello"}]}], "input": "Hello"}
KEY = {"api-key": "key"}


def test_azures_client_keeps_its_prefix(streamed, gateway, upstream):
    chat = Azure(gateway, streamed=streamed)
    chat.say("What is due tomorrow?", BEFORE_MIDNIGHT)
    chat.say("And now?", AFTER_MIDNIGHT)

    first, second = upstream.requests
    assert second.extends(first)
    assert len(second.notes) == 2
    assert second.headers["api-key"] == "key"
    assert (
        second.path
        == "/openai/deployments/scripted/chat/completions?api-version=2025-04-01-preview"
    )


def test_azures_responses(gateway, upstream):
    options = {"api_key": "key", "max_retries": 0}
    for client in (
        openai.AzureOpenAI(azure_endpoint=gateway.url, api_version="preview", **options),
        openai.OpenAI(base_url=f"{gateway.url}/tz/Asia/Tokyo/openai/v1/", **options),
    ):
        assert client.responses.create(model="prod", input="Hello").output_text == "Noted."

    old, new = upstream.requests
    assert (old.path, new.path) == ("/openai/responses?api-version=preview", "/openai/v1/responses")
    assert (len(old.notes), "Asia/Tokyo" in new.notes[0]) == (1, True)


def test_a_deployment_stands_for_the_model(gateway):
    gateway.send(DEPLOYMENT, {"messages": asking()["messages"]}, KEY)

    assert records()[0]["model"] == "prod"


@pytest.mark.parametrize(
    "base", ["", "/", "/v1", "/openai", "/openai/v1/", "/v1beta", "/v1beta/openai"]
)
def test_a_path_is_kept_however_the_upstream_ends(base, serve, upstream):
    gateway = serve("--upstream", upstream.url.replace("/v1", f"/team{base}"))
    paths = [
        DEPLOYMENT,
        GENERATE,
        "/v1/models/m:generateContent",
        "/v1beta/openai/chat/completions",
    ]
    for path in paths:
        gateway.send(
            path, {key: BODY[key] for key in BODY if (key == "contents") == (":" in path)}, KEY
        )
        assert (upstream.last.path, len(upstream.last.notes)) == (f"/team{path}", 1)


def test_each_provider_may_have_an_upstream_of_its_own(serve, upstream):
    with Upstream() as azure, Upstream() as gemini:
        gateway = serve("--azure-upstream", azure.url, "--gemini-upstream", gemini.url)
        for path in (
            DEPLOYMENT,
            "/openai/v1/embeddings",
            GENERATE,
            "/upload/v1beta/files",
            "/v1/responses",
        ):
            gateway.send(path, BODY, KEY)

    assert [one.path for one in azure.requests] == [DEPLOYMENT, "/openai/v1/embeddings"]
    assert [one.path for one in gemini.requests] == [GENERATE, "/upload/v1beta/files"]
    assert [one.path for one in upstream.requests] == ["/v1/responses"]


def test_no_path_climbs_out_of_its_mount(gateway, upstream):
    assert gateway.send("/openai/%2e%2e/admin").status == 400
    assert upstream.requests == []
