"""What the tools share. It is no base class, since the SDK allows a file only one kind of Tool."""

import json
from collections.abc import Generator, Mapping
from typing import Any

from dify_plugin import Tool
from dify_plugin.entities.tool import ToolInvokeMessage

from provider.server import NowlineError, call

Parameters = Mapping[str, Any]
Messages = Generator[ToolInvokeMessage, None, None]


def given(parameters: Parameters, *names: str) -> dict[str, Any]:
    """Dify sends a field that was left empty as null or as an empty string."""
    return {name: parameters[name] for name in names if parameters.get(name) not in (None, "")}


def parsed(parameters: Parameters, *names: str) -> dict[str, Any]:
    """Those that a node gives as JSON text."""
    fields = given(parameters, *names)
    for name, value in fields.items():
        try:
            fields[name] = json.loads(value) if isinstance(value, str) else value
        except ValueError as error:
            raise NowlineError(f"`{name}` is not JSON: {error}.") from None
    return fields


def conversation_of(tool: Tool, parameters: Parameters) -> str:
    name = parameters.get("conversation") or tool.session.conversation_id
    if not name:
        raise NowlineError("This run is in no conversation, so the tool needs `conversation`.")
    return str(name)


def run(tool: Tool, operation: str, parameters: Parameters, **fields: Any) -> Any:
    context = given(parameters, "time_zone", "locale", "as_of")
    return call(tool.runtime.credentials, operation, context | fields)


def outputs(tool: Tool, result: Any, text: str, **variables: Any) -> Messages:
    """A node's `text`, its `json`, and the variables of the tool's output_schema."""
    yield tool.create_text_message(text)
    yield tool.create_json_message(result)
    for name, value in variables.items():
        yield tool.create_variable_message(name, value)
