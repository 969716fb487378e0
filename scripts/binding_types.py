"""Writes the bindings' typed operations from the OpenAPI document. Run it when an operation changes.

With --check it writes nothing, and fails if a file is out of date.
"""

import json
import keyword
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
NOTICE = "Written by scripts/binding_types.py from the operation list."
CONTEXT = ("as_of", "time_zone", "locale", "policy")

Schema = dict[str, Any]


def camel(name: str) -> str:
    return re.sub("_(.)", lambda match: match[1].upper(), name)


def python_name(name: str) -> str:
    return name + "_" * keyword.iskeyword(name)


def result_name(operation: str) -> str:
    return camel(f"_{operation}_result")


def python_type(schema: Schema, given: bool = False) -> str:
    if "anyOf" in schema:
        return " | ".join(python_type(one, given) for one in schema["anyOf"])
    if "$ref" in schema:
        return str(schema["$ref"].split("/")[-1])
    if "format" in schema:
        return {"date": "date", "date-time": "datetime", "time-zone": "tzinfo"}[schema["format"]]
    if schema.get("type") == "array":
        return "Sequence[Any]" if given else f"list[{python_type(schema['items'])}]"
    if schema.get("type") == "object":
        return (
            "Mapping[str, Any]"
            if given
            else f"dict[str, {python_type(schema.get('additionalProperties', {}))}]"
        )
    return {
        "string": "str",
        "integer": "int",
        "number": "float",
        "boolean": "bool",
        "null": "None",
    }.get(schema.get("type", ""), "Any")


def script_type(schema: Schema) -> str:
    if "anyOf" in schema:
        return " | ".join(map(script_type, schema["anyOf"]))
    if "$ref" in schema:
        return str(schema["$ref"].split("/")[-1])
    if schema.get("type") == "array":
        return f"Array<{script_type(schema.get('items', {}))}>"
    if schema.get("type") == "object":
        return f"Record<string, {script_type(schema.get('additionalProperties', {}))}>"
    kind = "Date" if schema.get("format") == "date-time" else schema.get("type", "any")
    return "number" if kind == "integer" else str(kind)


def shape_of(schema: Schema) -> Any:
    """What index.cjs must convert in a value, or None."""
    if "anyOf" in schema:
        return shape_of(schema["anyOf"][0])
    if "$ref" in schema:
        return schema["$ref"].split("/")[-1]
    for key, kind in (("items", "list"), ("additionalProperties", "map")):
        if inner := key in schema and shape_of(schema[key]):
            return {kind: inner}
    return "Date" if schema.get("format") == "date-time" else None


class Api:
    def __init__(self, document: Schema):
        posts = {one["post"]["operationId"]: one["post"] for one in document["paths"].values()}
        self.summaries = {name: post["summary"] for name, post in posts.items()}
        self.requests = {
            name: post["requestBody"]["content"]["application/json"]["schema"]
            for name, post in posts.items()
        }
        self.types = {
            name: schema
            for name, schema in document["components"]["schemas"].items()
            if name not in ("Context", "Cause", "Failure")
        }
        self.types |= {
            result_name(name): post["responses"]["200"]["content"]["application/json"]["schema"]
            for name, post in posts.items()
        }

    def parameters(self, operation: str) -> tuple[Schema, Schema]:
        """Those that go by place, which are the required and the text to check, and the others."""
        request = self.requests[operation]
        by_place = ["text"] if operation == "check" else request.get("required", [])
        required = {name: one for name, one in request["properties"].items() if name in by_place}
        return required, {
            n: one
            for n, one in request["properties"].items()
            if n not in required and n not in CONTEXT
        }

    def in_order_of_use(self) -> list[str]:
        order: dict[str, None] = {}

        def visit(name: str) -> None:
            for used in re.findall(r"schemas/(\w+)", json.dumps(self.types[name])):
                visit(used)
            order[name] = None

        for name in self.types:
            visit(name)
        return list(order)


def python_results(api: Api) -> str:
    text = f'"""{NOTICE}"""\n\nfrom datetime import date, datetime, tzinfo\nfrom typing import Any, Literal\n\nfrom ._record import Record\n\n'
    for name in api.in_order_of_use():
        schema = api.types[name]
        if "enum" in schema:
            text += f"{name} = Literal{schema['enum']}\n"
            continue
        text += f"class {name}(Record):\n"
        for field, one in schema["properties"].items():
            kind = python_type(one)
            text += f"    {python_name(field)}: {kind}{'' if field in schema['required'] or kind.endswith('None') else ' | None'}\n"
    return text


def python_operations(api: Api) -> str:
    text = f'"""{NOTICE}"""\n\nfrom collections.abc import Mapping, Sequence\nfrom typing import Any, Unpack\n\n'
    text += (
        "from . import results\nfrom ._caller import Caller, Context\n\nclass Operations(Caller):\n"
    )
    for name, summary in api.summaries.items():
        required, optional = api.parameters(name)
        default = " | None = None" if name == "check" else ""
        parts = [
            "self",
            *(
                f"{python_name(n)}: {python_type(one, True)}{default}"
                for n, one in required.items()
            ),
            *["*"] * bool(optional),
        ]
        parts += [
            f"{python_name(n)}: {python_type(one, True)} | None = None"
            for n, one in optional.items()
        ]
        fields = ", ".join(f'"{n}": {python_name(n)}' for n in required | optional)
        result = f"results.{result_name(name)}"
        text += f'    def {name}({", ".join(parts)}, **context: Unpack[Context]) -> {result}:\n        """{summary}."""\n'
        text += f'        return self._run("{name}", {result}, {{{fields}}}, context)\n\n'
    return text


def python_functions(api: Api) -> str:
    names = [*api.summaries, "stamped", "wrap"]
    text = f'"""{NOTICE}"""\n\nfrom ._nowline import Nowline\n\n__all__ = {sorted(names)}\n\n_usual = Nowline()\n\n'
    return text + "".join(f"{name} = _usual.{name}\n" for name in names)


def script_name(operation: str) -> str:
    return "remove" if operation == "delete" else camel(operation)


def script_declarations(api: Api) -> str:
    text = f'// {NOTICE}\n\nimport type {{ Context }} from "./index.cjs";\n'
    for name, schema in api.types.items():
        if "enum" in schema:
            text += f"\nexport type {name} = {' | '.join(map(json.dumps, schema['enum']))};\n"
            continue
        fields = (
            f"  {camel(n)}{'' if n in schema['required'] else '?'}: {script_type(one)};\n"
            for n, one in schema["properties"].items()
        )
        text += f"\nexport interface {name} {{\n{''.join(fields)}}}\n"

    text += "\nexport class Operations {\n"
    for name, summary in api.summaries.items():
        required, optional = api.parameters(name)
        own = "".join(f"    {camel(n)}?: {script_type(one)};\n" for n, one in optional.items())
        parts = [
            f"{'values' if n == 'arguments' else camel(n)}: {script_type(one)}"
            for n, one in required.items()
        ]
        parts.append("options?: Context" + (f" & {{\n{own}  }}" if own else ""))
        text += f"  /** {summary}. */\n  {script_name(name)}({', '.join(parts)}): {result_name(name)};\n"
        if name == "check":
            text += f"  {script_name(name)}({parts[-1]}): {result_name(name)};\n"
    return (
        text
        + "}\n\n"
        + "".join(
            f'export const {n}: Operations["{n}"];\n' for n in map(script_name, api.summaries)
        )
    )


def script_shapes(api: Api) -> str:
    operations = {
        script_name(n): {
            "name": n,
            "required": list(api.parameters(n)[0]),
            "result": result_name(n),
        }
        for n in api.summaries
    }
    types = {
        name: {n: shape_of(one) for n, one in schema["properties"].items()}
        for name, schema in api.types.items()
        if "properties" in schema
    }

    def lines(table: Schema) -> str:
        return ",\n".join(
            f"    {json.dumps(name)}: {json.dumps(one)}" for name, one in table.items()
        )

    return f'{{\n  "notice": "{NOTICE}",\n  "operations": {{\n{lines(operations)}\n  }},\n  "types": {{\n{lines(types)}\n  }}\n}}\n'


def script_module(api: Api) -> str:
    names = [
        "Nowline",
        "NowlineError",
        "SystemClock",
        "FixedClock",
        "ManualClock",
        "wrapFetch",
        *map(script_name, api.summaries),
    ]
    return (
        f'// {NOTICE}\n\nimport nowline from "./index.cjs";\n\nexport default nowline;\nexport const {{\n'
        + "".join(f"  {n},\n" for n in names)
        + "} = nowline;\n"
    )


def formatted(source: str) -> str:
    command = [
        sys.executable,
        "-m",
        "ruff",
        "format",
        "--stdin-filename",
        str(ROOT / "generated.py"),
    ]
    return subprocess.check_output(command, input=source, text=True)


if __name__ == "__main__":
    api = Api(json.loads(subprocess.check_output([ROOT / "build/nowline", "openapi"])))
    files = {
        "python/nowline/results.py": formatted(python_results(api)),
        "python/nowline/operations.py": formatted(python_operations(api)),
        "python/nowline/_functions.py": formatted(python_functions(api)),
        "node/lib/operations.d.cts": script_declarations(api),
        "node/lib/shapes.json": script_shapes(api),
        "node/lib/index.mjs": script_module(api),
    }
    for name, text in files.items():
        file = ROOT / "bindings" / name
        if sys.argv[1:] != ["--check"]:
            file.write_text(text)
        elif file.read_text() != text:
            raise SystemExit(f"{file} is out of date. Run scripts/binding_types.py.")
