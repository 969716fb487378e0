import ast
import inspect
import json
import subprocess
import types
import typing
from datetime import date, datetime, timedelta, tzinfo
from functools import partial
from itertools import starmap
from pathlib import Path

import openai
import pytest
from recording import assert_kept, masked
from released_requests import LAST_ID, TABLE, labelled, replayed

import nowline as package
import nowline.testing
from gateway import WEDNESDAY, asking
from program import ROOT, SANITIZED

pytestmark = pytest.mark.skipif(SANITIZED, reason="The interpreters have no sanitizer.")

# What the release takes by position, where that is not the text alone or nothing.
POSITIONAL = {
    "convert": ["text", "to"],
    "between": ["from", "to"],
    "stamp": ["arguments"],
    "prepare": ["body"],
    "remember": ["conversation", "values"],
    "history": ["messages"],
    "ingest": ["collection", "documents"],
    "search": ["collection", "text"],
    "rerank": ["candidates"],
    "call_tool": ["name"],
    **dict.fromkeys(["resolve", "scan", "anchor", "check", "intent", "lint", "route"], ["text"]),
    **dict.fromkeys(["replay", "timeline"], ["id"]),
    **dict.fromkeys(["recall", "forget"], ["conversation"]),
    **dict.fromkeys(["documents", "delete"], ["collection"]),
}


def public(thing):
    return [name for name in dir(thing) if not name.startswith("_")]


def signature_of(function):
    """What a caller relies on. More parameters may follow, if they are optional."""
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    named = [p for p in parameters if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)]
    return {
        "by position": {
            str(place): p.name for place, p in enumerate(named) if p.kind != p.KEYWORD_ONLY
        },
        "required": [p.name for p in named if p.default is p.empty],
        "defaults": {p.name: repr(p.default) for p in named if p.default is not p.empty},
    }


def type_outline(kind):
    if typing.get_origin(kind) is typing.Literal:
        return dict.fromkeys(typing.get_args(kind), 1)
    if typing.get_origin(kind) in (typing.Union, types.UnionType):
        return list(map(type_outline, typing.get_args(kind)))
    return kind.__name__ if isinstance(kind, type) else str(kind).replace("nowline.results.", "")


def outline(thing):
    if not inspect.isclass(thing):
        return signature_of(thing) if inspect.isroutine(thing) else "present"
    if issubclass(thing, package.results.Record):
        return {name: type_outline(kind) for name, kind in typing.get_type_hints(thing).items()}
    members = {name: getattr(thing, name) for name in ["__init__", *public(thing)]}
    return {"bases": {base.__name__: 1 for base in thing.__mro__ if is_public(base)}} | {
        name: signature_of(one) for name, one in members.items() if inspect.isfunction(one)
    }


def is_public(kind):
    return kind.__module__ == "builtins" or kind.__name__ in public(package)


def fields_in(module):
    """From the source, since importing either framework takes seconds."""
    tree = ast.parse(Path(package.__file__).with_name(f"{module}.py").read_text())
    return {
        kind.name: {
            field.target.id: "optional" if field.value else "required"
            for field in kind.body
            if isinstance(field, ast.AnnAssign)
        }
        for kind in tree.body
        if isinstance(kind, ast.ClassDef)
    }


def test_pythons_names_and_signatures():
    # These three are attributes only once something has imported them.
    names = set(public(package)) - {"testing", "langchain", "llama_index"}
    results = inspect.getmembers(
        package.results, lambda one: getattr(one, "__module__", "") == "nowline.results"
    )

    assert hasattr(nowline.testing, "nowline_clock")
    assert_kept(
        "python-names.jsonl.gz",
        {name: outline(getattr(package, name)) for name in sorted(names)}
        | {f"results.{name}": outline(kind) for name, kind in results}
        | {"testing.boundary_params": outline(nowline.testing.boundary_params)}
        | {module: fields_in(module) for module in ("langchain", "llama_index")},
    )


def described(value):
    """JSON that shows which Python type each value has."""
    if isinstance(value, package.results.Record):
        # A field that the result lacks is None, and a later release may fill it.
        names = [name for name in public(value) if name.rstrip("_") in value.to_dict()]
        return {"class": type(value).__name__} | {
            name: described(getattr(value, name)) for name in names
        }
    if isinstance(value, dict):
        return {key: described(one) for key, one in value.items()}
    if isinstance(value, list):
        return list(map(described, value))
    return repr(value) if isinstance(value, date | tzinfo) else value


def test_pythons_results():
    engine = package.Nowline()

    def call(op, fields):
        arguments = [fields.pop(name) for name in POSITIONAL.get(op, [])]
        named = {key + "_" * (key == "from"): value for key, value in fields.items()}
        try:
            result = getattr(engine, op)(*arguments, **named)
        except package.Error as error:
            cause = {"code": error.code, "findings": error.findings, "message": str(error)}
            return {"error": cause, "class": type(error).__name__}
        return described(result)

    assert_kept("python-results.jsonl.gz", masked(replayed(TABLE, partial(starmap, call))))


def test_pythons_clocks_and_wrappers(upstream, tmp_path):
    clock = package.ManualClock("2026-03-22T15:58:00Z")
    engine = package.Nowline(clock=clock, time_zone="Asia/Shanghai", data_dir=tmp_path)
    clock.advance(timedelta(minutes=4))
    stamped = engine.stamped(lambda who, as_of, time_zone: [who, as_of, time_zone])("ann")
    clock.set(datetime.fromisoformat(WEDNESDAY))
    with package.use_clock(package.FixedClock(WEDNESDAY)):
        by_module = package.resolve("today").to_dict()
    with openai.OpenAI(base_url=upstream.url, api_key="key") as client:
        wrapped = engine.wrap(client, time_zone="Europe/Paris", locale="en-GB", check="flag")
        reply = wrapped.chat.completions.with_raw_response.create(**asking())

    assert engine.resolve("today").candidates is None
    assert package.SystemClock().now().utcoffset() is not None
    assert_kept(
        "python-wrappers.jsonl",
        masked(
            {
                "stamped": described(stamped),
                "by the module": by_module,
                "sent": upstream.last.body,
                "headers": {k: v for k, v in reply.headers.items() if k.startswith("x-nowline")},
            }
        ),
    )


def node(script, given=None):
    command = ["node", ROOT / "tests/release" / script]
    return json.loads(subprocess.check_output(command, input=json.dumps(given), text=True))


def test_nodes_names_and_declarations():
    assert_kept("node-names.jsonl.gz", node("names.cjs"))


def test_nodes_results():
    given = {"requests": labelled(TABLE), "positional": POSITIONAL, "placeholder": LAST_ID}

    assert_kept("node-results.jsonl.gz", masked(node("results.mjs", given)))
