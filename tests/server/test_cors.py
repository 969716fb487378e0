"""A page of another origin calls the gateway, in a real browser."""

import pytest

from gateway import asking
from program import nowline
from replies import Say, chat_reply
from upstream import Upstream

FETCH = """async ([url, body]) => {
  const headers = { authorization: "Bearer key", "content-type": "application/json", "x-nowline-time-zone": "Asia/Tokyo" };
  try {
    const reply = await fetch(url, { method: "POST", headers, body: JSON.stringify(body) });
    await reply.text();
    return [reply.status, reply.headers.get("x-nowline-check")];
  } catch {
    return "blocked";
  }
}"""


@pytest.fixture
def origin(page):
    with Upstream() as site:
        site.will(lambda handler: handler.respond(200, b"<p>Shop", {"Content-Type": "text/html"}))
        page.goto(site.url)
        yield site.url.removesuffix("/v1")


def test_an_allowed_page_reads_replies_and_errors(origin, page, serve, upstream):
    gateway = serve("--allowed-origins", f"https://app.example.com, {origin}/")
    own_answer = {"Access-Control-Allow-Origin": "*"}
    upstream.will(lambda handler: handler.respond(200, chat_reply(Say(), 1), own_answer))

    def fetch(path, body):
        return page.evaluate(FETCH, [gateway.url + path, body])

    assert fetch("/v1/chat/completions", asking()) == [200, "ok"]
    assert fetch("/v1/chat/completions", asking(stream=True)) == [200, "pending"]
    assert fetch("/p/none/v1/chat/completions", asking()) == [404, None]
    # The server's own data still needs the token.
    assert fetch("/nowline/v1/audit", {}) == [403, None]
    assert [one.method for one in upstream.requests] == ["POST", "POST"]


@pytest.mark.parametrize("flags", [[], ["--allowed-origins=https://app.example.com"]])
def test_any_other_page_is_blocked(flags, origin, page, serve, upstream):
    upstream.will(lambda handler: handler.respond(404, {}))
    url = serve(*flags).url

    assert page.evaluate(FETCH, [f"{url}/v1/chat/completions", asking()]) == "blocked"
    assert "POST" not in [one.method for one in upstream.requests]


def test_the_setting_takes_origins_and_nothing_else(serve, tmp_path):
    (tmp_path / "nowline.toml").write_text(
        'allowed_origins = ["https://a.example", "https://b.example"]'
    )
    reply = serve("--config", tmp_path / "nowline.toml").chat(
        asking(), {"Origin": "https://a.example"}
    )

    assert reply.headers["access-control-allow-origin"] == "https://a.example"
    assert "not an origin" in nowline("serve", "--allowed-origins=a.example").stderr
