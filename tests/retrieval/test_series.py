"""The latest of a series, the days that a document speaks of, and follow-ups."""

import pytest

from chats import OpenAiChat
from policies import found, ingest, search

POSTS = {
    "1.0": (
        "2012-02-01",
        "Announcing Heron 1.0",
        "Our first release is the latest word in queues.",
    ),
    "1.1": ("2013-05-01", "Heron 1.1 released", "This release is faster."),
    "2.0": ("2015-01-10", "Heron 2.0: a new engine", "It is out."),
    "2.1b": ("2015-06-01", "Heron 2.1 beta 1", "Please try this release."),
    "cli": ("2015-07-01", "Announcing Egret 0.3", "A release of our tool for Heron."),
    "how": (
        "2016-01-01",
        "How we make a release",
        "Each Heron release, and the latest most of all, is tested.",
    ),
    "n1": ("2014-01-01", "This month in Heron #1", "Our newsletter."),
    "n2": ("2014-02-01", "This month in Heron #2", "Our newsletter has more to say."),
    "z1": ("2014-03-01", "白鹭办公 1.0 正式发布", "最新版本带来了日历。"),
    "z2": ("2015-03-01", "白鹭办公 2.0 上线", "带来了会议。"),
}


def store(rows):
    ingest([{"id": id_, "created_at": day, "text": text} for id_, (day, text) in rows.items()])


@pytest.fixture
def posts():
    ingest(
        [
            {"id": id_, "created_at": day, "title": title, "text": f"{title}\n\n{text}"}
            for id_, (day, title, text) in POSTS.items()
        ]
    )


@pytest.mark.parametrize(
    ("question", "first"),
    [
        ("What is the latest release?", "2.0"),
        ("current version of Heron", "2.0"),
        ("What was the first Heron release?", "1.0"),
        ("the latest Heron release as of 2014", "1.1"),
        ("newest Heron beta", "2.1b"),
        ("latest Egret release", "cli"),
        ("the most recent newsletter", "n2"),
        ("白鹭办公的最新版本是什么时候发布的？", "z2"),
        ("How do you make a release?", "how"),
    ],
)
@pytest.mark.usefixtures("posts")
def test_an_end_of_a_series_comes_first_however_old(question, first):
    assert found(question)[0] == first


@pytest.mark.usefixtures("posts")
def test_a_series_is_in_order_and_says_so():
    reply = search("latest Heron release", k=3)

    assert [(hit["id"], hit["superseded_by"]) for hit in reply["hits"]] == [
        ("2.0", None),
        ("1.1", "2.0"),
        ("1.0", "2.0"),
    ]
    assert reply["query"]["order"] == "latest"


@pytest.mark.parametrize("question", ["the flood five years ago", "五年前的洪水"])
def test_years_ago_is_about_that_year(question):
    store({"then": ("2021-08-01", "A flood. 洪水。"), "now": ("2026-03-01", "A flood. 洪水。")})

    assert found(question) == ["then"]


@pytest.mark.parametrize(
    ("question", "first"),
    [
        ("the outage on March 9, 2026", "next day"),
        ("the outage in June 2019", "looking back"),
        ("2026年3月9日的故障", "次日"),
        ("the outage next week", "planned"),
    ],
)
def test_a_window_finds_what_speaks_of_it(question, first):
    store(
        {
            "next day": ("2026-03-10", "The outage yesterday took an hour."),
            "次日": ("2026-03-10", "昨天的故障持续了一小时。"),
            "looking back": ("2025-01-01", "We had an outage on 4 June 2019."),
            "planned": ("2026-03-01", "An outage is planned for April 1."),
            "other": ("2026-03-24", "An outage."),
        }
    )

    assert found(question) == [first]


ORDERS = {
    "us 2025": ("2025-05-01", "Refunds of US orders rose."),
    "eu 2025": ("2025-05-01", "Refunds of EU orders fell."),
    "us 2026": ("2026-02-01", "Refunds of US orders were flat."),
    "eu 2026": ("2026-02-01", "Refunds of EU orders doubled."),
    "parking": ("2025-06-01", "Parking is free."),
}


@pytest.mark.parametrize(
    ("question", "first"),
    [
        ("And last year?", "us 2025"),
        ("What about EU orders?", "eu 2026"),
        ("Where is the parking for visitors?", "parking"),
    ],
)
def test_a_follow_up_takes_what_it_lacks_from_the_turn_before(question, first):
    store(ORDERS)
    before = [
        {"role": "user", "content": "How did refunds of US orders go this year?"},
        {"role": "assistant", "content": "They were flat."},
    ]

    assert found(question, messages=before)[0] == first


def test_the_gateway_follows_up_and_gives_what_to_cite(gateway, upstream):
    ingest(
        [
            {
                "id": id_,
                "created_at": day,
                "text": text,
                "title": "Report",
                "url": f"https://x.example/{day}",
            }
            for id_, (day, text) in ORDERS.items()
        ]
    )
    chat = OpenAiChat(gateway, headers={"x-nowline-collection": "shop"})
    chat.say("How did refunds of US orders go this year?")
    chat.say("And last year?")

    assert (
        '{"id":"us 2025","title":"Report","url":"https://x.example/2025-05-01","written":"2025-05-01"'
        in upstream.last.body["messages"][-1]["content"]
    )


def test_a_fix_to_an_old_line_replaces_nothing_and_a_line_may_be_asked_for():
    days = {
        "1.9.0": "2020-01-01",
        "2.0.0": "2021-01-01",
        "2.1.0": "2022-01-01",
        "1.10.0": "2023-01-01",
    }
    store(
        {
            number: (day, f"Heron {number} released\n\nGet it while it is hot.")
            for number, day in days.items()
        }
    )

    assert {hit["id"]: hit["superseded_by"] for hit in search("latest Heron release")["hits"]} == {
        "1.10.0": None,
        "2.1.0": None,
        "2.0.0": None,
        "1.9.0": "1.10.0",
    }
    assert found("first Heron 2.x release")[0] == found("Heron 2.0.0 release")[0] == "2.0.0"
