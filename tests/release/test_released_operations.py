import json
from functools import partial
from itertools import starmap

import pytest
from recording import assert_kept, differences, masked
from released_requests import JSON_ONLY, TABLE, replayed

from program import batch, nowline


def test_by_batch():
    results = replayed(TABLE + JSON_ONLY, lambda some: batch({"op": op} | one for op, one in some))

    assert_kept("operations.jsonl", masked(results))


def test_by_http(gateway):
    statuses = []

    def post(op, fields):
        reply = gateway.send(f"/nowline/v1/{op}", fields)
        statuses.append(f"{reply.status} {reply.headers.get_content_type()}")
        return reply.json()

    results = replayed(TABLE + JSON_ONLY, partial(starmap, post))

    assert_kept("operations.jsonl", masked(results), record=False)
    assert_kept("statuses.jsonl", dict(zip(results, statuses, strict=True)))


def outline(schema, is_request):
    """A schema without its prose. What may grow is a dict, so that additions pass."""
    if not isinstance(schema, dict):
        return schema
    kept = {key: schema[key] for key in ("$ref", "type", "format") if key in schema}
    for key in schema.keys() & {"items", "additionalProperties"}:
        kept[key] = outline(schema[key], is_request)
    if "anyOf" in schema:
        kept["anyOf"] = [outline(one, is_request) for one in schema["anyOf"]]
    if "enum" in schema:
        kept["enum"] = dict.fromkeys(schema["enum"], 1)
    if "properties" in schema:
        kept["properties"] = {k: outline(v, is_request) for k, v in schema["properties"].items()}
        # A result may promise more, but a request may not demand more.
        required = sorted(schema.get("required", []))
        kept["required"] = required if is_request else dict.fromkeys(required, 1)
    return kept


def outline_of_operation(post):
    def schema_of(part):
        return part["content"]["application/json"]["schema"]

    return {
        "id": post["operationId"],
        "request": outline(schema_of(post["requestBody"]), True),
        **{code: outline(schema_of(one), False) for code, one in post["responses"].items()},
    }


def test_the_openapi_document(gateway):
    served = gateway.send("/nowline/v1/openapi.json").json()
    printed = json.loads(nowline("openapi", "http://nowline.internal:8787").stdout)
    components = served["components"]

    assert (printed["paths"], printed["components"]) == (served["paths"], components)
    assert_kept(
        "openapi.jsonl",
        {"openapi": served["openapi"][:3], "security": served["security"]}
        | {"servers": [server["url"] for server in printed["servers"]]}
        | {"schemes": {k: v["scheme"] for k, v in components["securitySchemes"].items()}}
        | {path: outline_of_operation(one["post"]) for path, one in served["paths"].items()}
        | {name: outline(schema, False) for name, schema in components["schemas"].items()},
    )


NOTE = "Hi\n\n<time_note>Now: Monday\nMore</time_note>"


@pytest.mark.parametrize(
    ("recorded", "actual", "is_kept"),
    [
        ({"a": 1, "b": [{"c": None}]}, {"b": [{"c": None, "new": 2}], "a": 1}, True),
        ({"a": None}, {}, False),
        ({"a": {}}, {"a": None}, False),
        ([1], [1, 2], False),
        ([1, 2], [2, 1], False),
        (0.5, 0.5000001, True),
        (0.5, 0.50001, False),
        (1, True, False),
        (1, 1.0, False),
        ({"earlier_turn": 1}, {"earlier_turn": 2}, True),
        ({"earlier_turn": 1}, {"earlier_turn": "1"}, False),
        ({"error": {"code": "a", "message": "b"}}, {"error": {"code": "a", "message": "c"}}, True),
        ({"error": {"code": "a", "message": "b"}}, {"error": {"code": "c", "message": "b"}}, False),
        ({"error": {"code": "a", "message": "b"}}, {"error": {"code": "a"}}, False),
        (NOTE, NOTE.replace("More", "Other"), True),
        (NOTE, NOTE.replace("Monday", "Sunday"), False),
        (NOTE, NOTE.replace("\n\n", "\n"), False),
    ],
)
def test_the_comparison_can_fail(recorded, actual, is_kept):
    assert (not list(differences(masked(recorded), masked(actual)))) == is_kept
