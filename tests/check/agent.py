"""An agent's turn, on Wednesday, August 5, 2026, at 08:00 in New York."""

import json

from program import batch

NOW = "2026-08-05T08:00:00-04:00"


def call(name, **arguments):
    function = {"name": name, "arguments": json.dumps(arguments, ensure_ascii=False)}
    return {"role": "assistant", "tool_calls": [{"id": name, "function": function}]}


def looked_up(name, result, **arguments):
    text = result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)
    return [call(name, **arguments), {"role": "tool", "tool_call_id": name, "content": text}]


def turn(question, *steps, system=None):
    opening = [{"role": "system", "content": system}] if system else []
    asked = {"role": "user", "content": question, "at": NOW}
    return [*opening, asked, *(message for step in steps for message in step)]


def run(request, *flags):
    (reply,) = batch([request], f"--now={NOW}", "--tz=America/New_York", *flags)
    return reply


def findings(messages, reply, *flags, **fields):
    last = {"role": "assistant", "content": reply} if isinstance(reply, str) else reply
    return run({"op": "check", "messages": [*messages, last], **fields}, *flags)["findings"]


def verdict(messages, reply, *flags, **fields):
    """The first finding's code with its right value, or else its right last day."""
    for one in findings(messages, reply, *flags, **fields):
        return f"{one['code']} {one.get('right') or (one['expected'] or {}).get('end', '')}".strip()
    return "ok"


def note_lines(messages):
    note = run({"op": "read", "messages": messages})["note"]
    return note.removesuffix("</time_note>").split("\n")[1:]
