import json

from jsonschema import Draft202012Validator
from openapi_spec_validator import validate

from gateway import asking
from program import ROOT


def test_real_requests_and_replies_fit_the_openapi_document(serve):
    gateway = serve("--keep-text")
    document = gateway.send("/nowline/v1/openapi.json").json()
    validate(document)

    def fits(value, part):
        schema = part["content"]["application/json"]["schema"] | {
            "components": document["components"]
        }
        Draft202012Validator(schema | {"unevaluatedProperties": False}).validate(value)

    record = gateway.chat(asking("Due today?", user="ann")).headers["x-nowline-id"]
    cases = [
        json.loads(line)["request"]
        for line in (ROOT / "tests/cases.jsonl").read_text().splitlines()
    ]
    answered = set()
    for fields in [
        *cases,
        {"op": "audit"},
        {"op": "conversations"},
        {"op": "stops"},
        {"op": "scenario", "id": record},
        {"op": "replay", "id": record},
        {"op": "timeline", "id": record},
        {"op": "prepare", "body": asking()},
        {"op": "export_user", "user": "ann"},
        {"op": "erase_user", "user": "ann"},
    ]:
        path = f"/nowline/v1/{fields.pop('op')}"
        described = document["paths"][path]["post"]
        reply = gateway.send(path, fields)

        fits(reply.json(), described["responses"]["200" if reply.status == 200 else "default"])
        if reply.status == 200:
            fits(fields, described["requestBody"])
            answered.add(path)

    assert answered == set(document["paths"])
