"""Scripted answers as Bedrock, Gemini's Interactions and Ollama send them, and what those refuse."""

import json
import struct
import zlib
from base64 import b64encode
from itertools import pairwise

import replies
from replies import pieces

AWS_STREAM = "application/vnd.amazon.eventstream"


def aws_message(kind, payload, of="event"):
    """As the Smithy specification of event streams lays one out."""
    headers = b""
    for name, value in (
        (f":{of}-type", kind),
        (":content-type", "application/json"),
        (":message-type", of),
    ):
        headers += struct.pack(">B", len(name)) + name.encode()
        headers += struct.pack(">BH", 7, len(value)) + value.encode()
    body = json.dumps(payload | {"p": "abcdef"}).encode()
    message = struct.pack(">II", 16 + len(headers) + len(body), len(headers))
    message += struct.pack(">I", zlib.crc32(message)) + headers + body
    return message + struct.pack(">I", zlib.crc32(message))


def aws_chunks(events):
    for event in events:
        yield aws_message("chunk", {"bytes": b64encode(event.encode()).decode()})


def converse_reply(say, number):
    content = [{"text": say.text}] if say.text else []
    content += [
        {"toolUse": {"toolUseId": f"use_{number}_{index}", "name": name, "input": arguments}}
        for index, (name, arguments) in enumerate(say.calls)
    ]
    return {
        "output": {"message": {"role": "assistant", "content": content}},
        "stopReason": "tool_use" if say.calls else "end_turn",
        "usage": {"inputTokens": 36, "cacheReadInputTokens": 64, "outputTokens": 10},
        "metrics": {"latencyMs": 1},
    }


def converse_events(reply):
    yield "messageStart", {"role": "assistant"}
    for index, block in enumerate(reply["output"]["message"]["content"]):
        place = {"contentBlockIndex": index}
        if use := block.get("toolUse"):
            named = {key: use[key] for key in ("toolUseId", "name")}
            yield "contentBlockStart", place | {"start": {"toolUse": named}}
            deltas = [{"toolUse": {"input": one}} for one in pieces(json.dumps(use["input"]))]
        else:
            deltas = [{"text": one} for one in pieces(block["text"])]
        yield from (("contentBlockDelta", place | {"delta": one}) for one in deltas)
        yield "contentBlockStop", place
    yield "messageStop", {"stopReason": reply["stopReason"]}
    yield "metadata", {key: reply[key] for key in ("usage", "metrics")}


def refusal_of_converse(body):
    roles = [one["role"] for one in body["messages"]]
    if any(one == other for one, other in pairwise(roles)):
        return "A conversation must alternate between user and assistant roles."
    for message in body["messages"]:
        if {"toolResult", "text"} <= {key for block in message["content"] for key in block}:
            return "Text and tool results cannot be provided in the same turn."
    return None


def interaction_reply(say, number):
    steps = [{"type": "thought", "signature": b64encode(b"signed %d" % number).decode()}]
    said = {"type": "model_output", "content": [{"type": "text", "text": say.text}]}
    steps += [said] if say.text else []
    steps += [
        {"type": "function_call", "id": f"call_{number}_{index}", "name": name, "arguments": given}
        for index, (name, given) in enumerate(say.calls)
    ]
    return {
        "id": f"interaction_{number}",
        "status": "requires_action" if say.calls else "completed",
        "steps": steps,
        "usage": {"total_input_tokens": 100, "total_cached_tokens": 64, "total_output_tokens": 10},
    }


def interaction_events(reply):
    def event(kind, **fields):
        return f"event: {kind}\ndata: {json.dumps({'event_type': kind} | fields)}\n\n"

    yield event("interaction.created", interaction={"id": reply["id"], "status": "in_progress"})
    for index, step in enumerate(reply["steps"]):
        if step["type"] == "thought":
            start = {"type": "thought"}
            deltas = [{"type": "thought_signature", "signature": step["signature"]}]
        elif step["type"] == "model_output":
            start = {"type": "model_output"}
            deltas = [{"type": "text", "text": one} for one in pieces(step["content"][0]["text"])]
        else:
            start = step | {"arguments": {}}
            spelled = pieces(json.dumps(step["arguments"]))
            deltas = [{"type": "arguments_delta", "arguments": one} for one in spelled]
        yield event("step.start", index=index, step=start)
        yield from (event("step.delta", index=index, delta=one) for one in deltas)
        yield event("step.stop", index=index)
    ending = {key: reply[key] for key in ("id", "status", "usage")}
    yield event("interaction.completed", interaction=ending)
    yield "event: done\ndata: [DONE]\n\n"


def refusal_of_interaction(body, held):
    earlier = held.get(body.get("previous_interaction_id"), {}).get("steps", [])
    steps = earlier + (body["input"] if isinstance(body["input"], list) else [])
    made = {one["id"] for one in steps if one["type"] == "function_call"}
    if made != {one["call_id"] for one in steps if one["type"] == "function_result"}:
        return "Each function call needs its result."
    return None


def ollama_reply(say, number):
    calls = [
        {"id": f"call_{number}", "function": {"index": index, "name": name, "arguments": given}}
        for index, (name, given) in enumerate(say.calls)
    ]
    message = {"role": "assistant", "content": say.text} | ({"tool_calls": calls} if calls else {})
    counts = {"prompt_eval_count": 100, "eval_count": 10}
    return {"model": "scripted", "message": message, "done": True, "done_reason": "stop"} | counts


def ollama_lines(reply):
    empty = {"role": "assistant", "content": ""}
    parts = [{"content": one} for one in pieces(reply["message"]["content"])]
    parts += [{"tool_calls": [one]} for one in reply["message"].get("tool_calls", [])]
    for part in parts:
        yield json.dumps({"model": "scripted", "message": empty | part, "done": False}) + "\n"
    yield json.dumps(reply | {"message": empty}) + "\n"


def answer(request, route, say, number, held):
    """A refusal's reason, the whole reply, and its stream if one is asked for with the stream's type."""
    if route.endswith("/interactions"):
        reply = interaction_reply(say, number)
        events = interaction_events(reply) if request.body.get("stream") else None
        return refusal_of_interaction(request.body, held), reply, events, "text/event-stream"
    if route == "/api/chat":
        reply = ollama_reply(say, number)
        lines = ollama_lines(reply) if request.body.get("stream", True) else None
        return None, reply, lines, "application/x-ndjson"

    reason = None
    if "/converse" in route or "amazon.nova" in route:
        reason, reply = refusal_of_converse(request.body), converse_reply(say, number)
        events = converse_events(reply)
        messages = (
            (aws_message(*one) for one in events)
            if "/converse" in route
            else aws_chunks(json.dumps({kind: payload}) for kind, payload in events)
        )
    else:
        reply = replies.anthropic_reply(say, number)
        messages = aws_chunks(one.split("data: ", 1)[1] for one in replies.anthropic_events(reply))
    return reason, reply, messages if route.endswith("stream") else None, AWS_STREAM
