import pytest

from policies import call, found, ingest, search


@pytest.mark.parametrize(
    ("question", "ids"),
    [
        ("What is the refund policy?", ["refund-2025"]),
        ("the latest refund policy", ["refund-2025"]),
        ("The refund policy as of March 2024", ["refund-2023"]),
        ("What was the refund policy in March 2024?", ["refund-2023"]),
        ("What was the refund policy two years ago?", ["refund-2023"]),
        ("Was shipping free last week?", ["sale", "shipping"]),
        ("Was shipping free last year?", ["shipping"]),
        ("前年的 refund 规定是什么？", ["refund-2023"]),
        ("Was the car park closed last week?", ["parking"]),
        ("refunds as of 2027", ["refund-2025"]),
        ("refunds as of 2020", []),
        ("Is shipping free?", ["shipping"]),
        ("Is shipping free as of yesterday?", ["sale", "shipping"]),
        ("What changed last week?", ["parking"]),
        ("上周有什么变化？", ["parking"]),
        ("怎么开發票", ["发票"]),
        ("截至2023年底的发票规定", []),
        ("what is the weather", []),
    ],
)
def test_questions(question, ids):
    ingest()

    assert found(question) == ids


@pytest.mark.parametrize(
    ("old", "new", "other", "question", "then"),
    [
        ("Las devoluciones se aceptan durante 14 días.", "Las devoluciones se aceptan durante 30 días.", "La oficina es la más grande de la ciudad.", "¿Cuál es la última norma de devolución?", "¿Cuál era la norma de devolución en marzo de 2024?"),
        ("Die Rückgaben sind für 14 Tage möglich.", "Die Rückgaben sind für 30 Tage möglich.", "Das ist die Kantine der Firma.", "Was ist die neueste Regel für die Rückgabe?", "Was war die Regel für die Rückgabe im März 2024?"),
        ("このキャンセルポリシーは14日です。", "このキャンセルポリシーは30日です。", "食堂は三階です。", "最新のキャンセルについて教えて", "2024年3月時点のキャンセルについて教えて"),
    ],
)  # fmt: skip
def test_other_languages_have_their_own_stems_and_times(old, new, other, question, then):
    ingest(
        [
            {
                "id": "old",
                "valid_from": "2023-01-01",
                "valid_until": "2024-12-31",
                "created_at": "2023-01-01",
                "text": old,
            },
            {"id": "new", "created_at": "2025-01-01", "text": new},
            {"id": "other", "created_at": "2023-01-01", "text": other},
        ]
    )

    assert found(question) == ["new"]
    assert found(then) == ["old"]


def test_the_result_shows_the_time_that_was_used():
    ingest()

    assert search("refunds as of March 2024")["query"]["as_of"] == "2024-03-31T15:59:59.999Z"
    assert search("What changed last week?")["query"]["range"] == {
        "start": "2026-03-16",
        "end": "2026-03-22",
    }
    assert search("Was shipping free last week?")["query"]["as_of"] == "2026-03-22T15:59:59.999Z"
    assert "was not used" in search("refunds on 03/04/2026")["notice"]


def test_a_window_that_holds_nothing_says_so():
    ingest()
    result = search("Any refund changes last week?")

    assert [(hit["id"], hit["outside_window"]) for hit in result["hits"]] == [("refund-2025", True)]
    assert "holds nothing" in result["notice"]


def test_a_year_in_a_name_is_no_window():
    ingest(
        [
            {"id": "final", "created_at": "2021-01-01", "text": "France won the 2018 final."},
            {"id": "other", "created_at": "2018-05-01", "text": "The chess final was drawn."},
        ]
    )

    assert found("Who won the 2018 final?")[0] == "final"


def test_a_date_only_end_lasts_the_collections_whole_day():
    ingest()

    assert "sale" in found("shipping", as_of="2026-03-24T15:59:59Z", time_zone="America/New_York")
    assert "sale" not in found(
        "shipping", as_of="2026-03-24T16:00:00Z", time_zone="America/New_York"
    )


@pytest.mark.parametrize(("preset", "recency"), [("news", 0.5), ("docs", 0.5 ** (7 / 90))])
def test_a_hit_explains_its_score(preset, recency):
    ingest(preset=preset)
    (hit,) = search("car park", as_of="2026-03-25T00:00:00+08:00")["hits"]

    assert (hit["similarity"], hit["age_days"]) == (1, 7)
    assert (hit["recency"], hit["score"]) == pytest.approx((recency, 0.7 + 0.3 * recency))


MAYORS = [
    {"id": "old", "created_at": "2001-01-01", "text": "The mayor of Oslo is Ann."},
    {"id": "new", "created_at": "2009-01-01", "text": "The mayor of Oslo is Bo van der Berg."},
    {"id": "elsewhere", "created_at": "2012-01-01", "text": "The mayor of Rome is Cy."},
]


def test_the_newer_of_near_identical_documents_wins_however_old():
    ingest(MAYORS)

    assert [(hit["id"], hit["superseded_by"]) for hit in search("mayor of Oslo")["hits"]] == [
        ("new", None),
        ("old", "new"),
        ("elsewhere", None),
    ]
    assert found("mayor of Oslo", plain=True)[0] == "old"


def test_a_version_stays_superseded_when_its_successor_expires():
    ingest([MAYORS[0] | {"key": "k"}, MAYORS[1] | {"key": "k", "valid_until": "2010"}])

    assert found("mayor") == []


def test_a_fresh_irrelevant_document_displaces_nothing():
    ingest(
        [
            {"id": "old", "created_at": "2015-01-01", "text": "a", "vector": [0.6, 0.8]},
            {"id": "fresh", "created_at": "2026-03-25", "text": "b", "vector": [0.28, -0.96]},
        ]
    )

    assert found("", vector=[1, 0]) == ["old", "fresh"]
    assert found("", vector=[1, 0], plain=True) == ["fresh", "old"]


@pytest.mark.parametrize(
    ("condition", "ids"),
    [
        ({"region": "EU"}, ["shipping"]),
        ({"region": ["US", "CN"]}, ["parking"]),
        ({"fee": {">=": 5, "<": 6}}, ["shipping"]),
        ({"region": {"is not": "US"}}, ["shipping"]),
        ({"$or": [{"fee": "5"}, {"region": "CN"}]}, ["shipping"]),
        ({"x": 1}, []),
    ],
)
def test_metadata_is_filtered_before_ranking(condition, ids):
    ingest()

    assert found("shipping park", filter=condition, k=1) == ids


def test_rerank_treats_given_candidates_alike():
    candidates = [
        one | {"score": score} for one, score in zip(MAYORS, (0.9, 0.8, 0.95), strict=True)
    ]
    candidates[2]["valid_until"] = "2020-01-01"

    assert [hit["id"] for hit in call("rerank", candidates=candidates, text="mayor")["hits"]] == [
        "new",
        "old",
    ]
    assert (
        "Candidate 1"
        in call("rerank", candidates=[MAYORS[0] | {"score": 12.5}])["error"]["message"]
    )


@pytest.mark.parametrize(
    ("question", "retrieve"),
    [
        ("Who runs the company?", True),
        ("Anything this week?", True),
        ("Who won in 2025?", True),
        ("Who won in 1998?", False),
        ("What was our policy in 1998?", True),
        ("Thanks!", False),
        ("你好", False),
        ("what is 2 + 2?", False),
        ("Translate: see you tomorrow", False),
        ("退款政策是什么", True),
    ],
)
def test_the_routers_rule(question, retrieve):
    assert call("route", "--knowledge-cutoff=2025-06", text=question)["retrieve"] == retrieve


def test_the_calibrated_router_leaves_other_languages_to_the_rule():
    questions = ["who is the president of france", "who wrote the song let it be", "谁写了红楼梦"]
    replies = [call("route", text=question, mode="calibrated") for question in questions]

    assert [(one["retrieve"], one["mode"]) for one in replies] == [
        (True, "calibrated"),
        (False, "calibrated"),
        (True, "rule"),
    ]
