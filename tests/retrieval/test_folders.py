"""Sites, office files and exports, as they are kept."""

import json
import os
import pty
import sqlite3
import subprocess
from contextlib import closing

import pytest

from policies import call, found, search
from program import PROGRAM, nowline, result_of


@pytest.fixture
def site(tmp_path):
    class Site:
        root = tmp_path / "site"

        def write(self, files):
            for name, content in files.items():
                (self.root / name).parent.mkdir(parents=True, exist_ok=True)
                (self.root / name).write_bytes(
                    content if isinstance(content, bytes) else content.encode()
                )
            return self

        def ingest(self, *flags, **options):
            return result_of("ingest", "shop", self.root, "--tz=Asia/Shanghai", *flags, **options)

    return Site()


def documents(**fields):
    return {
        one["id"]: one
        for one in call("documents", collection="shop", **fields).get("documents", [])
    }


def reasons(result):
    return {
        os.path.basename(one["file"]): one["reason"]
        for one in result["failures"] + result["skipped"]
    }


@pytest.mark.parametrize(
    ("name", "content", "source"),
    [
        ("a.md", "+++\ndate = 2024-03-05T09:00:00+08:00\n+++\nTea", "front matter: date"),
        ("a.md", '+++\npath = "2024/03/05/tea"\n+++\nTea', "front matter: path"),
        ("a.md", '{\n"date": "2024-03-05"\n}\nTea', "front matter: date"),
        ("a.md", "---\npublishDate: 2024-03-05\n---\nTea", "front matter: publishdate"),
        ("a.md", "---\ndate: 2024-03-05 09:00:00 +0800 CST\n---\nTea", "front matter: date"),
        ("a.md", "---\ncreated: [[2024-03-05]]\n---\nTea", "front matter: created"),
        ("a.md", "---\n发布日期: 2024年3月5日\n---\n茶", "front matter: 发布日期"),
        ("a.mdx", "---\nlast_update:\n  date: 2024-03-05\n---\nTea", "front matter: last_update"),
        ("_posts/2024-03-05-tea.md", "---\npublished: true\n---\nTea", "file name"),
        ("2024-03-05-tea.md", "---\nlastmod: 2025-01-01\n---\nTea", "file name"),
        ("202403051230 Idea.md", "Tea", "file name"),
        (
            "a.md",
            "---\ndate: 0001-01-01T00:00:00Z\nlastmod: 2024-03-05\n---\nTea",
            "front matter: lastmod",
        ),
        ("notes_20240305.txt", "Tea", "file name"),
        ("5 March 2024.md", "Tea", "file name"),
        ("2024年3月5日会议.md", "茶", "file name"),
        ("blog/2024/03/05/tea/index.md", "Tea", "path"),
        ("2024/02/a.md", "# Tea\n\n**Last updated:** March 5, 2024\n\nTea", "line: Last updated"),
        ("a.md", "# Tea\n\nBy Ann · Published on 5 March 2024 · 3 min\n\nTea", "line: Published"),
        ("a.md", "| Owner | Ann |\n| Date | 2024-03-05 |\n\nTea", "line: Date"),
        ("a.txt", "茶叶管理办法\n来源：行政部 发布日期：2024年3月5日\n茶", "line: 发布"),
        (
            "a.md",
            "# Tee\n\nZuletzt aktualisiert: 5. März 2024\n\nTee",
            "line: Zuletzt aktualisiert",
        ),
        ("a.md", "# Té\n\nPublicado el 5 de marzo de 2024\n\nTé", "line: Publicado"),
        ("a.txt", "お茶の規程\n更新日：令和6年3月5日\nお茶", "line: 更新"),
        ("a.txt", "Tea policy\nEffective date\n5 March 2024\nTea", "line: Effective date"),
        (
            "a.html",
            '<meta property="article:published_time" content="2024-03-05">Tea',
            "HTML: article:published_time",
        ),
        (
            "a.html",
            '<script type="application/ld+json">{"@graph": [{"datePublished": "2024-03-05"}]}</script>Tea',
            "HTML: datePublished",
        ),
        ("a.html", '<h1>Tea</h1><time datetime="2024-03-05">Tuesday</time><p>Tea', "HTML: time"),
    ],
)
def test_a_page_is_dated_and_says_by_what(name, content, source, site):
    result = site.write({name: content}).ingest()
    page = documents()[name]

    assert (page["written_on"], page["dated_by"]["created_at"]) == ("2024-03-05", source)
    assert result["dated_by"] == {source: 1}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "We met on March 5, 2024."),
        ("a.md", "Effective March 5, 2024, prices go up by a tenth."),
        ("a.md", "Last updated: yesterday"),
        ("a.html", '<p>Tea<div class="comments"><time datetime="2024-03-05">Then</time></div>'),
        ("release-1.10.2.md", "Tea"),
        ("order-20241399.md", "Tea"),
    ],
)
def test_a_date_that_is_not_the_pages_own_is_not_taken(name, content, site):
    result = site.write({name: content, "2024-01-01.md": "Tea"}).ingest()

    assert (reasons(result), list(documents())) == ({name: "undated"}, ["2024-01-01.md"])


def test_an_ambiguous_label_names_its_cause(site):
    result = site.write({"a.md": "Last updated: 03/04/2024\n\nTea"}).ingest()

    assert "locale" in result["error"]["message"]


@pytest.mark.parametrize(
    "content",
    [
        "---\ndate: 2024-03-05\npublishDate: 2024-04-01\nexpiryDate: 2024-06-30\n---\nTea",
        "---\ndate: 2024-03-05\n---\nEffective: 1 April 2024\nValid until: 30 June 2024\n\nTea",
        "Issued: 5 March 2024\nEffective: 1 April 2024\nValid until 30 June 2024\n\nTea",
        "发布日期：2024-03-05\n有效期：2024年4月1日至2024年6月30日\n\n茶",
    ],
)
def test_a_page_holds_between_its_dates_in_every_zone(content, site):
    site.write({"a.md": content}).ingest()

    for zone in ("Asia/Shanghai", "America/Los_Angeles"):
        page = documents(time_zone=zone)["a.md"]
        assert (page["written_on"], page["valid_days"]) == (
            "2024-03-05",
            {"start": "2024-04-01", "end": "2024-06-30"},
        )


def test_all_that_is_left_out_is_counted_with_its_reason(site):
    dated = "---\ndate: 2024-03-05\n{}---\nTea"
    site.write(
        {
            "hugo.toml": "",
            "public/index.html": "<p>Built",
            "themes/x/README.md": "A theme",
            "content/a.md": dated.format(""),
            "content/b.md": dated.format("draft: true\n"),
            "content/c.md": dated.format("published: false\n"),
            "content/_drafts/d.md": "Tea",
            "content/_index.md": "---\ntitle: Posts\n---\n",
            "content/e.md": "Tea",
            "content/f.md": "+++\ndate = \n+++\nTea",
        }
    )
    done = nowline("ingest", "shop", ".", cwd=site.root)

    assert (done.returncode, list(documents())) == (2, ["content/a.md"])
    assert done.stdout.replace("./content/", "").splitlines()[1:] == [
        "Dated 1 by front matter: date",
        "Skipped 3 (draft): _drafts/d.md, b.md, c.md",
        "Skipped 1 (no text): _index.md",
        "Skipped 1 (other type): ./hugo.toml",
        "Skipped 1 (refused): f.md",
        "Skipped 1 (undated): e.md",
    ]
    assert "not TOML at line 2" in done.stderr


def test_pages_with_one_id_are_all_kept(site):
    page = "---\nid: intro\ndate: 2024-03-05\n---\nTea"
    site.write({"docs/intro.md": page, "versioned_docs/1/intro.md": page}).ingest()

    assert list(documents()) == ["intro", "versioned_docs/1/intro.md"]


def test_an_obsidian_note_is_found_by_its_name(site):
    site.write(
        {
            ".obsidian/app.json": "{}",
            "Oolong.md": "---\ncreated: 2024-03-05\n---\n# Steps\nSteep it.",
        }
    ).ingest()

    assert [hit["title"] for hit in search("oolong")["hits"]] == ["Oolong"]


def test_html_is_read_as_a_reader_sees_it(site):
    site.write(
        {
            "a.html": """<title>Tea | Shop</title><link rel=canonical href="https://shop.example/tea">
            <meta name=date content=2024-03-05><style>p {}</style><nav>Home</nav><header>Shop</header>
            <main><h1>Tea</h1><p>Black   &amp; <b>green</b>.<script>x()</script>
            <table><tr><td>Cup<td>2</table></main><footer>Contact</footer>"""
        }
    ).ingest()
    (hit,) = search("green")["hits"]

    assert (hit["text"], hit["title"], hit["url"], hit["path"]) == (
        "Tea\n\nBlack & green.\n\nCup | 2",
        "Tea",
        "https://shop.example/tea",
        "a.html",
    )


def test_html_that_is_nested_without_end_is_refused(site):
    assert "nested" in site.write({"a.html": "<div>" * 100_000}).ingest()["error"]["message"]


def pdf_of(*lines):
    text = "".join(f"({line}) Tj 0 -20 Td " for line in lines)
    return f"""%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents 4 0 R
/Resources <</Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>>>>>>> endobj
4 0 obj <<>> stream
BT /F 12 Tf 50 700 Td {text} ET
endstream endobj
trailer <</Root 1 0 R>>"""


@pytest.fixture
def office(site):
    markdown = "# Travel\n\n生效日期：2024年3月5日\n\nTaxis cost $5."
    docx = subprocess.check_output(["pandoc", "--to=docx", "--output=-"], input=markdown.encode())
    return site.write(
        {
            "travel.docx": docx,
            "leave.pdf": pdf_of("Leave policy", "Last updated: 5 March 2024", "Ask first."),
            "scan.pdf": pdf_of(),
            "torn.pdf": "no PDF",
            "2024-01-01.md": "Tea",
        }
    )


def test_pdf_and_docx_are_read(office):
    assert reasons(office.ingest()) == {"scan.pdf": "no_text", "torn.pdf": "refused"}
    for word, title in (("taxis", "Travel"), ("ask", "Leave policy")):
        (hit,) = search(word)["hits"]
        assert (hit["title"], hit["written_on"]) == (title, "2024-03-05")


def test_a_missing_program_is_named(office):
    done = nowline("ingest", "shop", office.root, env={"PATH": ""})

    assert (done.returncode, list(documents())) == (0, ["2024-01-01.md"])
    assert "install pandoc" in done.stderr
    assert "install poppler-utils" in done.stderr


def test_a_default_date_is_used_only_when_asked_for(site):
    site.write({"中 文.md": "Tea", "old.md": "Tea"})
    git = ["git", "-C", site.root, "-c", "user.name=a", "-c", "user.email=a@example.com"]
    for words in (
        ["init"],
        ["add", "中 文.md"],
        ["commit", "-m.", "--date=2024-03-05T12:00:00+08:00"],
    ):
        subprocess.run([*git, *words], check=True, capture_output=True)
    os.utime(site.root / "old.md", (0, 1_600_000_000))

    assert "error" in site.ingest()
    assert reasons(site.ingest("--default-date=git")) == {"old.md": "undated"}
    assert documents()["中 文.md"]["written_on"] == "2024-03-05"
    site.ingest("--default-date=mtime")
    assert documents()["old.md"]["written_on"] == "2020-09-13"
    assert site.ingest("--default-date=2021-01-02")["dated_by"] == {"default": 2}
    assert "git, mtime or a date" in site.ingest("--default-date=soon")["error"]["message"]


def test_sync_removes_what_has_left_this_folder_and_no_more(site, tmp_path):
    rows = "id,text,created_at\nkept,Tea,2024-01-01\n"
    site.write(
        {f"2024-01-0{n}.md": "Tea" for n in range(1, 5)} | {"t.csv": rows + "gone,Tea,2024-01-01"}
    ).ingest()
    (tmp_path / "2020-01-01.md").write_text("Tea")
    nowline("ingest", "shop", tmp_path / "2020-01-01.md")
    before = documents()
    (site.root / "2024-01-01.md").unlink()
    site.write(
        {
            "2024-01-02.md": "---\ndraft: true\n---\nTea",
            "2024-01-03.md": b"\xff",
            "t.csv": rows,
            "2024-01-05.md": "New",
        }
    )
    gone = ["2024-01-01.md", "2024-01-02.md", "gone"]

    tried = site.ingest("--sync", "--dry-run")
    assert (tried["stored"], tried["unchanged"], tried["removed"], documents()) == (
        3,
        2,
        gone,
        before,
    )
    assert site.ingest("--sync")["removed"] == gone
    assert list(documents()) == [
        "2020-01-01.md",
        "2024-01-03.md",
        "2024-01-04.md",
        "2024-01-05.md",
        "kept",
    ]


def test_only_what_changed_is_embedded(site, upstream):
    def answer(handler):
        count = len(upstream.last.body["input"])
        handler.respond(200, {"data": [{"index": n, "embedding": [1, n]} for n in range(count)]})

    upstream.will(answer, answer)
    flags = (f"--embeddings-url={upstream.url}", "--embeddings-model=one")
    site.write({"2024-01-01.md": "Tea", "2024-01-02.md": "Milk"}).ingest("--dry-run", *flags)
    site.ingest(*flags)
    site.ingest(*flags)
    site.write({"2024-01-02.md": "Cream"}).ingest(*flags)

    assert [one.body["input"] for one in upstream.requests] == [["Tea", "Milk"], ["Cream"]]


def test_a_terminal_gets_a_bar(site):
    site.write({"2024-01-01.md": "Tea"})
    ours, theirs = pty.openpty()
    subprocess.run([PROGRAM, "ingest", "shop", site.root], stderr=theirs, check=True)

    assert b"#] 1/1 files read" in os.read(ours, 1000)


@pytest.mark.parametrize(
    ("name", "content", "date"),
    [
        (
            "a.csv",
            "Link;Head Line;Body;Posted\nhttps://x.example/1;Tea;Green;2025060112\n",
            "Posted",
        ),
        (
            "a.jsonl",
            json.dumps(
                {
                    "link": "https://x.example/1",
                    "head_line": "Tea",
                    "body": "Green",
                    "meta": {"at": 2025060112},
                }
            ),
            "meta.at",
        ),
    ],
)
def test_flags_name_a_tables_own_columns(name, content, date, site):
    site.write({name: content}).ingest(
        "--id-field=Link",
        "--url-field=Link",
        "--title-field=Head Line",
        "--text-field=body",
        f"--created-at-field={date}",
    )
    (hit,) = search("green")["hits"]

    assert (hit["title"], hit["url"], hit["created_at"]) == (
        "Tea",
        "https://x.example/1",
        "2025-06-01T04:00:00.000Z",
    )
    assert found("green") == [hit["url"]]


def test_a_misspelt_column_is_refused(site):
    site.write({"a.csv": "id,text,created_at,Ends\na,Tea,2024-01-01,\n"})

    assert '"End"' in site.ingest("--valid-until-field=End")["error"]["message"]
    assert site.ingest("--valid-until-field=Ends")["stored"] == 1


def test_ingest_warns_of_what_it_hides_or_replaces(site):
    site.write({"a/2024-01-01.md": "Tea", "b/2024-01-01.md": "Milk", "b/2999-01-01.md": "Cream"})
    nowline("ingest", "shop", site.root / "a")
    result = result_of("ingest", "shop", site.root / "b")

    assert (result["taken_over"], result["still_to_come"]) == (1, 1)


def test_a_window_finds_a_page_that_was_updated_in_it(site):
    page = "---\ndate: 2020-01-01\nlastmod: {}\n---\nTea"
    site.write({"a.md": page.format("2026-03-20"), "b.md": page.format("2021-01-01")}).ingest()

    assert found("What changed last week?") == ["a.md"]


def as_the_first_release_stored_them(tmp_path):
    """The migration of its store gives every chunk these details."""
    with closing(sqlite3.connect(tmp_path / "data/nowline/nowline.db")) as database, database:
        database.execute("UPDATE nowline_chunks SET details = '{}'")


def test_sync_removes_a_page_that_the_first_release_stored_and_names_what_it_cannot_place(
    site, tmp_path
):
    site.write({f"2024-01-0{n}.md": "Tea" for n in range(1, 4)}).ingest()
    call(
        "ingest", collection="shop", documents=[{"id": "row", "text": "Tea", "created_at": "2024"}]
    )
    as_the_first_release_stored_them(tmp_path)
    (site.root / "2024-01-01.md").unlink()

    result = site.ingest("--sync")

    assert (result["removed"], result["of_unknown_path"]) == (["2024-01-01.md"], ["row"])


def test_sync_keeps_such_pages_where_they_may_be_another_folders(site, tmp_path):
    site.write({f"2024-01-0{n}.md": "Tea" for n in range(1, 4)}).ingest()
    as_the_first_release_stored_them(tmp_path)
    (tmp_path / "small").mkdir()
    (tmp_path / "small/2025-01-01.md").write_text("Tea")

    result = result_of("ingest", "shop", tmp_path / "small", "--sync")

    assert (result["removed"], len(result["of_unknown_path"])) == ([], 3)
