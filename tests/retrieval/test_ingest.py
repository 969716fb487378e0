import json
import time
from email.utils import formatdate

import pytest

from policies import call, found, ingest, search
from program import nowline, operation, result_of


def documents():
    return call("documents", collection="shop")["documents"]


@pytest.mark.parametrize(
    "saved",
    [
        "2026-03-23",
        "23 March 2026",
        "2026年3月23日",
        "2026/3/23",
        "3/23/26",
        20260323,
        1774195200,
        "1774195200000",
        1774195200.0,
        "2026-03-22T16:00:00Z",
        "2026-03-23 00:00:00",
        "Sun, 22 Mar 2026 16:00:00 GMT",
    ],
)
def test_a_date_is_read_as_it_was_saved(saved):
    ingest([{"id": 1, "text": "a", "created_at": saved}])

    assert documents()[0]["created_at"] == "2026-03-22T16:00:00.000Z"


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"created_at": "03/04/2026"}, "locale"),
        ({"created_at": None}, "no created_at"),
        ({"created_at": "yesterday"}, "whole date"),
        ({"created_at": "March 5"}, "whole date"),
        ({"created_at": 46104}, "spreadsheet"),
        ({"validUntil": "2027-01-01"}, "Name it valid_until"),
        ({"valid_from": "2026-05-01", "valid_until": "2026-04-30"}, "reversed"),
        ({"valid_until": "2025-12-30"}, "before created_at"),
        ({"id": "a"}, "also that of f.jsonl:1"),
        ({"text": " "}, "no text"),
    ],
)
def test_a_bad_row_is_named_and_its_file_is_not_stored(fields, cause, tmp_path):
    good = {"id": "a", "text": "tea", "created_at": "2026-01-01"}
    (tmp_path / "f.jsonl").write_text(
        f"{json.dumps(good)}\n\n{json.dumps(good | {'id': 'b'} | fields)}\n"
    )
    (tmp_path / "g.jsonl").write_text(json.dumps(good | {"id": "c"}))

    done = nowline("ingest", "shop", "f.jsonl", "g.jsonl", cwd=tmp_path)

    assert (done.returncode, "f.jsonl:3: " in done.stderr, cause in done.stderr) == (2, True, True)
    assert [one["id"] for one in documents()] == ["c"]


@pytest.mark.parametrize(
    "saved",
    [
        'id,text,created_at,region\na,"Tea, ""hot""\nor cold",2026-01-01,EU\n',
        '\ufeffPrice list\r\n\r\nID;Text;Created At;Region\r\na;"Tea, ""hot""\r\nor cold";2026-01-01;EU\r\n;;;\r\n',
        'id\ttext\tcreated_at\tregion\t\na\t"Tea, ""hot""\nor cold"\t2026-01-01\tEU\t',
        'id,text,created_at,region\ra,"Tea, ""hot""\nor cold",2026-01-01,EU\r',
    ],
)
def test_csv_as_spreadsheets_save_it(saved, tmp_path):
    (tmp_path / "f.csv").write_bytes(saved.encode())
    nowline("ingest", "shop", tmp_path / "f.csv")

    assert [(one["text"], one["metadata"]) for one in documents()] == [
        ('Tea, "hot"\nor cold', {"region": "EU"})
    ]


def test_a_json_array_is_read_as_its_lines_would_be(tmp_path):
    rows = [{"id": name, "text": "tea", "created_at": "2026-01-01"} for name in "ab"]
    (tmp_path / "f.json").write_text(json.dumps(rows, indent=2))
    (tmp_path / "g.json").write_text(json.dumps([rows[0], {"id": "c", "text": "tea"}]))
    done = nowline("ingest", "shop", "f.json", "g.json", cwd=tmp_path)

    assert [one["id"] for one in documents()] == ["a", "b"]
    assert "g.json[1]: It has no created_at" in done.stderr


def test_a_csv_row_is_reported_by_its_first_line(tmp_path):
    (tmp_path / "f.csv").write_text(
        'id,text,created_at\na,"x\ny",2026-01-01\nb,"x\ny",soon\nc,x,y,2026-01-01\n'
    )

    assert [
        one["place"]
        for one in result_of("ingest", "shop", "f.csv", cwd=tmp_path)["error"]["findings"]
    ] == ["f.csv:4", "f.csv:6"]


def test_a_folder_of_pages_is_chunked_updated_and_deleted(tmp_path):
    page = tmp_path / "docs" / "terms" / "long.md"
    page.parent.mkdir(parents=True)
    paragraphs = [f"Clause {n} is about topic{n}. " + "Filler words here. " * 40 for n in range(5)]
    page.write_bytes(
        "\r\n".join(
            [
                "---",
                "title: Terms",
                "date: 2026-01-01",
                "tags: [a]",
                "---",
                "\r\n\r\n".join(paragraphs),
            ]
        ).encode("utf-8-sig")
    )

    assert result_of("ingest", "shop", tmp_path / "docs")["collection"]["chunks"] == 5
    (hit,) = search("topic3")["hits"]
    assert (hit["id"], hit["chunk"], hit["text"], hit["metadata"]["tags"]) == (
        "terms/long.md",
        3,
        paragraphs[3].strip(),
        ["a"],
    )

    page.write_text("---\ncreated_at: 2026-01-02\n---\nShort now.")
    assert result_of("ingest", "shop", tmp_path / "docs")["collection"]["chunks"] == 1
    assert (found("topic3"), found("short")) == ([], ["terms/long.md"])
    assert result_of("delete", "shop", "--all")["deleted"] == 1
    assert search("short")["error"]["code"] == "not_found"


def embeddings(upstream):
    def answer(handler):
        texts = upstream.last.body["input"]
        data = [
            {"index": n, "embedding": [1, 0] if "car" in t or "vehicle" in t else [0, 1]}
            for n, t in enumerate(texts)
        ]
        handler.respond(200, {"data": data[::-1]})

    upstream.will(*[answer] * 5)
    return [f"--embeddings-url={upstream.url}", "--embeddings-key=secret"]


def test_an_endpoint_makes_the_search_hybrid(upstream, tmp_path):
    flags = [*embeddings(upstream), "--embeddings-model=one"]
    ingest(
        [{"id": t, "text": t, "created_at": "2020"} for t in ("red car", "blue car", "blue tea")],
        *flags,
    )

    assert found("vehicle", *flags)[2] == "blue tea"
    assert found("blue vehicle", *flags)[0] == "blue car"
    assert (upstream.last.path, upstream.last.headers["authorization"]) == (
        "/v1/embeddings",
        "Bearer secret",
    )
    assert b"secret" not in b"".join(
        file.read_bytes() for file in (tmp_path / "data").rglob("*.db*")
    )


@pytest.mark.parametrize("form", ["seconds", "date"])
def test_a_rate_limit_is_waited_out(form, upstream):
    asked_at = []

    def refuse(handler):
        asked_at.append(time.monotonic())
        later = "1" if form == "seconds" else formatdate(time.time() + 2, usegmt=True)
        handler.respond(429, {}, {"Retry-After": later})

    upstream.will(refuse)
    flags = [*embeddings(upstream)[1:], "--embeddings-model=one"]
    ingest(
        [{"id": "a", "text": "car", "created_at": "2020"}],
        *flags,
        f"--embeddings-url={upstream.url}/?api-version=1",
    )

    assert time.monotonic() - asked_at[0] >= 1
    assert [one.path for one in upstream.requests] == 2 * ["/v1/embeddings?api-version=1"]
    assert upstream.last.headers["api-key"] == "secret"


def test_a_wait_that_is_too_long_is_an_error(upstream):
    upstream.will(lambda handler: handler.respond(429, {}, {"Retry-After": "3600"}))
    flags = [f"--embeddings-url={upstream.url}", "--embeddings-model=one"]
    result = operation(
        "ingest",
        *flags,
        collection="c",
        documents=[{"id": "a", "text": "car", "created_at": "2020"}],
    )

    assert ("429" in result["error"]["message"], len(upstream.requests)) == (True, 1)


def test_a_change_of_model_or_dimension_is_refused(upstream):
    document = {"id": "a", "text": "car", "created_at": "2020"}
    flags = embeddings(upstream)
    ingest([document], *flags, "--embeddings-model=one")

    for reply in (
        ingest([document], *flags, "--embeddings-model=two"),
        search("car", *flags, "--embeddings-model=two"),
        ingest([document | {"vector": [1, 2, 3]}]),
        search("car", vector=[1, 2, 3]),
        ingest([document]),
    ):
        assert 'has vectors of 2 dimensions from "one"' in reply["error"]["message"]


def test_route_train_fits_a_router_of_ones_own(tmp_path):
    rows = [
        {"text": f"what is the {kind} of item {n}", "time_dependent": kind == "price"}
        for n in range(50)
        for kind in ("price", "colour")
    ]
    (tmp_path / "q.jsonl").write_text("\n".join(map(json.dumps, rows)))

    assert result_of("route-train", "q.jsonl", cwd=tmp_path)["saved"] == 0.5
    flags = ("--router=calibrated", f"--router-file={tmp_path}/router.txt")
    assert [
        call("route", *flags, text=f"what is the {kind} of item 99")["retrieve"]
        for kind in ("price", "colour")
    ] == [True, False]
