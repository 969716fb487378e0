"""How often each ranking puts the answer that held at the time first."""

import json
import tempfile
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from .processes import batch, print_table

NOW = datetime(2026, 3, 25, tzinfo=UTC)


def embed(texts: list[str]) -> Any:
    model = "Xenova/all-MiniLM-L6-v2"
    tokenizer = Tokenizer.from_file(hf_hub_download(model, "tokenizer.json"))
    session = onnxruntime.InferenceSession(hf_hub_download(model, "onnx/model.onnx"))

    def one(text: str) -> Any:
        ids = numpy.array(
            [[token for token in tokenizer.encode(text).ids if token]]
        )  # 0 is padding.
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        mean = session.run(None, inputs)[0][0].mean(axis=0)
        return mean / numpy.linalg.norm(mean)

    return numpy.array([one(text) for text in texts])


def with_nowline(documents: list[dict[str, Any]], searches: list[dict[str, Any]]) -> list[int]:
    requests = [
        {"op": "ingest", "documents": documents},
        *({"op": "search"} | one for one in searches),
    ]
    with tempfile.TemporaryDirectory() as data:
        replies = batch(
            (one | {"collection": "facts"} for one in requests),
            f"--data-dir={data}",
            f"--now={NOW.isoformat()}",
            "--tz=UTC",
        )[1:]
    late = sum(
        hit["created_at"] > reply["query"]["as_of"] for reply in replies for hit in reply["hits"]
    )
    if late:
        raise SystemExit(f"{late} hits were written after their search's as-of.")
    return [int(reply["hits"][0]["id"]) if reply["hits"] else -1 for reply in replies]


def with_langchain(
    documents: list[dict[str, Any]], questions: list[str], vectors: dict[str, Any]
) -> list[int]:
    from langchain_classic.retrievers import TimeWeightedVectorStoreRetriever
    from langchain_core.documents import Document
    from langchain_core.vectorstores import InMemoryVectorStore

    lookup: Any = type(
        "Lookup",
        (),
        {
            "embed_query": staticmethod(vectors.get),
            "embed_documents": staticmethod(lambda texts: map(vectors.get, texts)),
        },
    )
    store = InMemoryVectorStore(lookup())
    store._select_relevance_score_fn = lambda: float  # type: ignore[method-assign,unused-ignore]
    retriever = TimeWeightedVectorStoreRetriever(vectorstore=store, k=1)
    written = [datetime.fromisoformat(one["created_at"]) for one in documents]
    retriever.add_documents(
        [
            Document(one["text"], metadata={"last_accessed_at": at})
            for one, at in zip(documents, written, strict=True)
        ]
    )

    firsts = []
    for question in questions:
        firsts.append(retriever.invoke(question)[0].metadata["buffer_idx"])
        # It counts a hit as fresh from then on, which would spoil the later questions.
        retriever.memory_stream[firsts[-1]].metadata["last_accessed_at"] = written[firsts[-1]]
    return firsts


def compare(corpus: Path) -> None:
    documents: list[dict[str, Any]] = []
    current: list[tuple[str, int]] = []
    of_year: list[tuple[str, str, int]] = []
    for fact in map(json.loads, corpus.read_text().splitlines()):
        by_year = {}
        for answer in sorted(fact["answers"], key=lambda one: one["since"]):
            by_year[answer["since"][:4]] = len(documents)
            documents.append(
                {
                    "id": len(documents),
                    "text": f"{fact['question']}: {answer['text']}",
                    "created_at": answer["since"],
                }
            )
        current.append((fact["question"], len(documents) - 1))
        of_year += [(fact["question"], year, number) for year, number in by_year.items()]

    questions = [question for question, _ in current]
    texts = [one["text"] for one in documents]
    vectors = dict(zip(texts + questions, embed(texts + questions), strict=True))
    embedded = [one | {"vector": vectors[one["text"]].tolist()} for one in documents]
    cosines = (
        numpy.array([vectors[one] for one in questions])
        @ numpy.array([vectors[one] for one in texts]).T
    )

    def share(firsts: Any, wanted: list[int]) -> str:
        return f"{numpy.mean(numpy.array(firsts[: len(wanted)]) == wanted):.1%}"

    def row(name: str, stored: list[dict[str, Any]], **fields: Any) -> tuple[str, str, str]:
        asked = [(one, one) for one in questions] + [
            (one, f"{one} as of {year}") for one, year, _ in of_year
        ]
        searches = [
            {"text": text, **({"vector": vectors[one].tolist()} if stored is embedded else {})}
            | fields
            for one, text in asked
        ]
        firsts = with_nowline(stored, searches)
        return (
            name,
            share(firsts, right),
            ""
            if "text" in fields
            else share(firsts[len(questions) :], [one[2] for one in of_year]),
        )

    right = [number for _, number in current]
    print_table(
        [
            f"First of {len(documents)} documents",
            f"Current answer ({len(current)})",
            f"As of a year ({len(of_year)})",
        ],
        [
            row("nowline, BM25", documents),
            row("The plain formula, BM25", documents, plain=True),
            row("nowline, hybrid with MiniLM", embedded),
            row("nowline, MiniLM alone", embedded, text=""),
            row("The plain formula, MiniLM", embedded, text="", plain=True),
            ("Plain cosine, MiniLM", share(cosines.argmax(axis=1), right), ""),
            (
                "LangChain's time-weighted retriever, MiniLM",
                share(with_langchain(documents, questions, vectors), right),
                "",
            ),
        ],
    )
