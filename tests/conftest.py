import os

import pytest

from chats import Anthropic, OpenAiChat, OpenAiResponses
from gateway import Gateway
from upstream import Upstream


@pytest.fixture(autouse=True)
def no_settings_of_the_machine(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.startswith(("NOWLINE_", "OTEL_")) or name.lower() in (
            "https_proxy",
            "http_proxy",
            "no_proxy",
        ):
            monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


@pytest.fixture
def upstream():
    with Upstream() as server:
        yield server
    # The gateway would send a refused request again without its edits, and so hide the fault.
    assert server.refusals == []


@pytest.fixture
def serve(upstream):
    """Starts a gateway before the scripted upstream. All of a test's gateways share one store."""
    started = []

    def start(*arguments, env=None, **options):
        usual = {"NOWLINE_UPSTREAM": upstream.url, "NOWLINE_ALLOW_AS_OF": "true"}
        started.append(Gateway(*arguments, env=usual | (env or {}), **options))
        return started[-1]

    yield start
    for one in started:
        one.stop()


@pytest.fixture
def gateway(serve):
    return serve()


@pytest.fixture(params=[OpenAiChat, OpenAiResponses, Anthropic])
def sdk(request):
    return request.param


@pytest.fixture(params=[False, True], ids=["plain", "streamed"])
def streamed(request):
    return request.param
