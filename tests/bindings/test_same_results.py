"""tests/cases.jsonl gives the same results by every way in."""

import json
import subprocess
from datetime import datetime

import pytest

import nowline as package
from program import ROOT, batch, result_of

CASES = [json.loads(line) for line in (ROOT / "tests/cases.jsonl").read_text().splitlines()]


def requests():
    return [dict(case["request"]) for case in CASES]


def by_command(_serve):
    names = {"as_of": "now", "time_zone": "tz"}
    for fields in requests():
        op = fields.pop("op")
        fields |= fields.pop("policy", {})
        flags = [
            f"--{names.get(k, k).replace('_', '-')}={v if isinstance(v, str) else json.dumps(v)}"
            for k, v in fields.items()
        ]
        yield result_of(op, *flags)


def by_http(serve):
    gateway = serve()
    return [gateway.call(**fields) for fields in requests()]


def by_python(_serve):
    engine = package.Nowline()
    for fields in requests():
        try:
            yield getattr(engine, fields.pop("op"))(
                **{k + "_" * (k == "from"): v for k, v in fields.items()}
            ).to_dict()
        except package.Error as error:
            yield {"error": {"code": error.code}}


def by_node(_serve):
    return json.loads(
        subprocess.check_output(
            ["node", ROOT / "tests/node/cases.mjs"], input=json.dumps(requests()), text=True
        )
    )


def comparable(value):
    """Errors by their code, and instants whatever their offset."""
    if isinstance(value, dict):
        return (
            {"error": {"code": value["error"]["code"]}}
            if "error" in value
            else {k: comparable(v) for k, v in value.items()}
        )
    if isinstance(value, list):
        return list(map(comparable, value))
    is_instant = isinstance(value, str) and value[:4].isdigit() and value[10:11] == "T"
    return datetime.fromisoformat(value) if is_instant else value


def part_of(value, expected):
    if isinstance(expected, dict):
        return {key: part_of(value[key], one) for key, one in expected.items()}
    if isinstance(expected, list):
        return [part_of(*pair) for pair in zip(value, expected, strict=True)]
    return value


@pytest.mark.parametrize("way", [by_command, by_http, by_python, by_node])
def test_each_way_in(way, serve, tmp_path):
    references = batch(requests(), f"--data-dir={tmp_path}/reference")

    for case, reference, result in zip(CASES, references, way(serve), strict=True):
        assert part_of(reference, case["expect"]) == case["expect"]
        assert comparable(result) == comparable(reference)
