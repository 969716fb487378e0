import pytest

from gateway import WEDNESDAY, asking, records
from policies import ingest
from program import nowline
from upstream import Upstream

CHAT = "/v1/chat/completions"
AT = {"x-nowline-as-of": WEDNESDAY}
SETTINGS = """
anthropic_upstream = "{usual}"
terms = {{ payday = "the last day of this month" }}

[profiles.shop]
upstream = "{own}"
tz = "America/New_York"
locale = "en-US"
week_start = "sunday"
check = "annotate"
terms = {{ "sale week" = "next week" }}

[profiles.plain]
notes = "clock"

[profiles.help]
collection = "shop"
"""


@pytest.fixture
def shop():
    with Upstream() as own:
        yield own


@pytest.fixture
def start(serve, upstream, shop, tmp_path):
    (tmp_path / "nowline.toml").write_text(SETTINGS.format(usual=upstream.url, own=shop.url))
    return lambda *more: serve("--config", tmp_path / "nowline.toml", "--tz=Asia/Shanghai", *more)


@pytest.mark.parametrize(
    ("path", "headers"),
    [(f"/p/shop{CHAT}", {}), (CHAT, {"x-nowline-profile": "shop"}), ("/p/shop/v1/messages", {})],
)
def test_a_profile_has_its_own_settings_over_the_rest(path, headers, start, upstream, shop):
    shop.will("It is February 30.")
    gateway = start()
    reply = gateway.send(path, asking("What is due in sale week, and on payday?"), AT | headers)

    assert shop.last.notes[0].splitlines() == [
        "Now: 2026-03-24 Tuesday 22:00 America/New_York",
        '"sale week" = 2026-03-29 Sun to 2026-04-04 Sat',
        '"payday" = 2026-03-31 Tue',
    ]
    assert b"Date check" in reply.raw
    assert upstream.requests == []
    assert gateway.call("replay", id=reply.headers["x-nowline-id"])["same"]
    gateway.chat(asking("What is due in sale week?"), AT)
    assert upstream.last.notes == ["Now: 2026-03-25 Wednesday 10:00 Asia/Shanghai"]


@pytest.mark.parametrize("prefix", ["/p/plain/tz/Europe/Paris", "/tz/Europe/Paris/p/plain"])
def test_it_combines_with_a_zone(prefix, start, upstream):
    start().send(prefix + CHAT, asking("What is due tomorrow?"), AT)

    assert upstream.last.notes == ["Now: 2026-03-25 Wednesday 03:00 Europe/Paris"]


def test_conversations_never_cross_profiles(start, upstream):
    gateway = start()
    gateway.send(f"/p/plain{CHAT}", asking(), AT)
    gateway.send(
        "/p/plain/nowline/v1/remember",
        {"conversation": "c", "values": {"last_intent": "data_review"}},
    )
    history = [
        *asking()["messages"],
        {"role": "assistant", "content": "Noted."},
        *asking()["messages"],
    ]

    for prefix, is_own in (("", False), ("/p/help", False), ("/p/plain", True)):
        gateway.send(prefix + CHAT, asking(messages=history), AT)
        recalled = gateway.send(f"{prefix}/nowline/v1/recall", {"conversation": "c"}).json()
        assert (len(upstream.last.notes), len(recalled["values"])) == (1 + is_own, int(is_own))


def test_the_audit_and_the_metrics_tell_them_apart(start):
    gateway = start()
    for prefix in ("", "/p/shop", "/p/shop", "/p/plain"):
        gateway.send(prefix + CHAT, asking())

    def traffic(**only):
        return sum(one["requests"] for one in gateway.call("traffic", **only)["buckets"])

    assert [one["profile"] for one in records("--profile", "shop")] == ["shop", "shop"]
    assert len(gateway.send("/p/plain/nowline/v1/audit", {}).json()["records"]) == 1
    assert (traffic(), traffic(profile="shop")) == (4, 2)
    assert gateway.metric('requests_total{protocol="openai-chat",profile="shop"}') == 2
    assert gateway.metric('requests_total{protocol="openai-chat"}') == 1


def test_a_profiles_collection_still_needs_the_token(start, upstream):
    ingest()
    gateway = start("--token=secret")
    question = asking("How do refunds work?")

    assert gateway.send(f"/p/help{CHAT}", question, AT).status == 401
    assert upstream.requests == []
    gateway.send(f"/p/help{CHAT}", question, AT | {"x-nowline-token": "secret"})
    assert "The refund policy now allows two weeks." in upstream.last.notes[0]


def test_an_unknown_profile_goes_nowhere(start, upstream):
    gateway = start()
    for reply in (gateway.send(f"/p/shpo{CHAT}", asking()), gateway.send("/p/shpo/v1/models")):
        assert (reply.status, reply.json()["error"]["code"]) == (404, "unknown_profile")
    assert upstream.requests == []


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('[profiles.a]\nlisten = "0.0.0.0:1"', "listen"),
        ('[profiles."a b"]\ntz = "UTC"', "letters, digits"),
        ('[profiles.a]\ntz = "CST"', "abbreviation"),
        ('[profiles.a]\nupstream = "api.example.com"', "of the profile a"),
    ],
)
def test_a_bad_profile_stops_the_server_at_its_start(text, complaint, tmp_path):
    (tmp_path / "bad.toml").write_text(text)
    done = nowline("serve", "--config", tmp_path / "bad.toml", "--upstream=none")

    assert (done.returncode, complaint in done.stderr) == (2, True)
