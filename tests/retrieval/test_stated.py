"""What documents say of themselves: when they hold, and of what kind they are."""

import json

import pytest

from policies import call, found, ingest
from program import nowline, result_of


@pytest.mark.parametrize(
    ("sentence", "days"),
    [
        ("第二十三条 本办法自2026年4月1日起施行。", ("2026-04-01", None)),
        (
            "**第九条**　本实施细则自二〇二六年四月一日起执行，原细则同时废止。",
            ("2026-04-01", None),
        ),
        ("五、本通知自2026年4月1日起实施，有效期至2027年3月31日。", ("2026-04-01", "2027-03-31")),
        ("自2026年4月1日起施行。", ("2026-04-01", None)),
        ("This policy is effective from 1 April 2026.", ("2026-04-01", None)),
        ("12. These Terms of Use shall take effect on April 1, 2026.", ("2026-04-01", None)),
        ("Section 4. This Refund Policy comes into force on 2026-04-01.", ("2026-04-01", None)),
        (
            "This price list is valid from 1 April 2026 to 30 June 2026.",
            ("2026-04-01", "2026-06-30"),
        ),
        ("Effective from 1 April 2026.", ("2026-04-01", None)),
        *(
            (one, ("2026-04-01", None))
            for one in [
                "These Rules may be cited as the Tea Rules and come into force on 1st April 2026.",
                "Effective April 1, 2026, this memorandum supersedes all guidance.",
                "Effective Date: April 1, 2026",
                "本指引于2026年3月2日印发，2026年4月1日起施行。",
                "《退款规定》已经常务会议通过，现予公布，自2026年4月1日起施行。",
            ]
        ),
        # Each of these is about something else, or settles nothing.
        ("新修订的《公司法》自2026年4月1日起施行。", None),
        ("国务院公布了条例，自2026年4月1日起施行。", None),
        ("本办法自发布之日起施行。", None),
        ("本办法所称新规，自2026年4月1日起施行。", None),
        ("Effective 1 April 2026, prices rise.", None),
        ("The new tax is effective from 1 April 2026.", None),
        ("This policy replaces the one effective from 1 April 2026.", None),
        ("This policy is not effective until 1 April 2026.", None),
        ("This policy was written on 1 April 2026.", None),
        ("This agreement takes effect on 1 April 2026, the companies said.", None),
        ("本文介绍新法。本法自2026年4月1日起施行。", None),
        ("This policy names a tax that was passed and takes effect on 1 April 2026.", None),
        ("This change takes effect on 1 April 2026.", None),
        ("This policy applies from 1 April 2026. This policy applies from 1 May 2026.", None),
    ],
)
def test_a_sentence_about_the_document_itself_sets_its_validity(sentence, days):
    text = "Refunds.\n\n" + "Tea may be returned.\n\n" * 200 + sentence

    ingest([{"id": "a", "created_at": "2026-03-01", "text": text}])

    (document,) = call("documents", collection="shop")["documents"]
    valid = document.get("valid_days") or {}
    assert (valid.get("start"), valid.get("end")) == (days or (None, None))
    assert found("tea") == [] if days else found("tea")[0] == "a"


def test_a_rows_title_is_searched():
    ingest(
        [{"id": "a", "created_at": "2026-03-01", "title": "Expired certificate", "text": "Oops."}]
    )

    assert found("certificate") == ["a"]


def test_a_given_date_comes_before_a_stated_one():
    text = "Tea. This policy is effective from 1 April 2026."

    ingest([{"id": "a", "created_at": "2026-03-01", "valid_from": "2026-03-02", "text": text}])

    assert found("tea") == ["a"]


def test_a_page_with_no_other_date_is_dated_by_it(tmp_path):
    (tmp_path / "办法.md").write_text(
        "# 退款办法\n\n" + "可以退款。\n" * 30 + "本办法自2025年4月1日起施行。"
    )

    assert result_of("ingest", "shop", tmp_path / "办法.md")["dated_by"] == {"sentence": 1}


ROWS = [{"id": name, "text": "Tea", "created_at": "2024-01-01"} for name in "ab"]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "export",
    [
        {"data": ROWS},
        {"count": 2, "errors": [], "results": ROWS, "links": [{"rel": "next"}]},
        {"response": {"docs": ROWS}},
    ],
)
def test_a_list_within_an_object_is_read(export, indent, tmp_path):
    (tmp_path / "rows.json").write_text(json.dumps(export, indent=indent))

    assert result_of("ingest", "shop", tmp_path / "rows.json")["stored"] == 2


def test_two_lists_are_named_and_one_document_is_no_wrapper(tmp_path):
    (tmp_path / "two.json").write_text(json.dumps({"old": ROWS, "new": ROWS}))
    (tmp_path / "one.json").write_text(json.dumps(ROWS[0] | {"replies": ROWS}))

    assert ".new, .old" in nowline("ingest", "shop", tmp_path / "two.json").stderr
    assert result_of("ingest", "shop", tmp_path / "one.json")["stored"] == 1


@pytest.mark.parametrize(
    ("question", "first"),
    [
        ("What is the latest security notice?", "a2"),
        ("the latest bulletin", "a2"),
        ("the first security alert", "a0"),
        ("newest digest", "n1"),
        ("最新的安全通告", "z1"),
    ],
)
def test_a_series_is_found_by_another_word_for_it(question, first):
    titles = {
        "a0": ("2019-01-01", "Security advisory for the parser"),
        "a1": ("2020-01-01", "Security advisory for the cache"),
        "a2": ("2021-01-01", "Security advisory for uploads"),
        "n0": ("2019-02-01", "Newsletter #1"),
        "n1": ("2019-03-01", "Newsletter #2"),
        "z0": ("2019-04-01", "安全公告：解析器漏洞"),
        "z1": ("2020-04-01", "安全公告：缓存漏洞"),
        "other": ("2026-01-01", "How we think about security"),
    }
    ingest(
        [
            {"id": name, "created_at": day, "title": title, "text": f"{title}\n\nPlease read on."}
            for name, (day, title) in titles.items()
        ]
    )

    assert found(question)[0] == first
