"""What a provider sends for a scripted answer, in each protocol, plain and streamed."""

import json
from base64 import b64encode
from dataclasses import dataclass, field

# Calls for "Friday at 1pm" in Shanghai, as of the week of March 23, 2026.
RIGHT = ("create_event", {"start": "2026-03-27T13:00:00+08:00"})
WRONG = ("create_event", {"start": "2026-03-27T13:00:00Z"})


@dataclass
class Say:
    text: str = "Noted."
    # Pairs of a tool's name and its arguments.
    calls: list = field(default_factory=list)
    more_choices: list = field(default_factory=list)
    gzip: bool = False
    # Half way through the reply, the upstream "breaks off", or "stalls" until it is hung up on.
    midway: str | None = None
    # For the reply's ids, which otherwise differ from request to request.
    number: int | None = None
    # Fields to add to the reply.
    extra: dict = field(default_factory=dict)


def pieces(text):
    return [text[start : start + 7] for start in range(0, len(text), 7)]


def event(data, named=True):
    name = f"event: {data['type']}\n" if named else ""
    return f"{name}data: {json.dumps(data, ensure_ascii=False)}\n\n"


def chat_reply(say, number):
    calls = [
        {
            "id": f"call_{number}_{index}",
            "type": "function",
            "function": {"name": name, "arguments": json.dumps(arguments)},
        }
        for index, (name, arguments) in enumerate(say.calls)
    ]
    choices = [
        {
            "index": index,
            "message": {"role": "assistant", "content": text or None}
            | ({"tool_calls": calls} if calls else {}),
            "finish_reason": "tool_calls" if calls else "stop",
        }
        for index, text in enumerate([say.text, *say.more_choices])
    ]
    usage = {
        "prompt_tokens": 100,
        "completion_tokens": 10,
        "total_tokens": 110,
        "prompt_tokens_details": {"cached_tokens": 64},
    }
    head = {"id": f"chat_{number}", "object": "chat.completion", "created": 1, "model": "scripted"}
    return head | {"choices": choices, "usage": usage}


def chat_events(reply):
    def chunk(**fields):
        head = {**reply, "object": "chat.completion.chunk", "choices": [], "usage": None}
        return event(head | fields, named=False)

    for choice in reply["choices"]:
        deltas = [{"role": "assistant"}]
        deltas += [{"content": piece} for piece in pieces(choice["message"]["content"] or "")]
        for index, call in enumerate(choice["message"].get("tool_calls", [])):
            opening = {**call, "index": index, "function": {**call["function"], "arguments": ""}}
            deltas.append({"tool_calls": [opening]})
            deltas += [
                {"tool_calls": [{"index": index, "function": {"arguments": piece}}]}
                for piece in pieces(call["function"]["arguments"])
            ]
        for delta in deltas:
            yield chunk(choices=[{"index": choice["index"], "delta": delta, "finish_reason": None}])
        last = {"index": choice["index"], "delta": {}, "finish_reason": choice["finish_reason"]}
        yield chunk(choices=[last])
    yield chunk(usage=reply["usage"])
    yield "data: [DONE]\n\n"


def responses_reply(say, number):
    part = {"type": "output_text", "text": say.text, "annotations": []}
    message = {"type": "message", "id": f"msg_{number}", "role": "assistant", "content": [part]}
    output = [message | {"status": "completed"}] if say.text else []
    output += [
        {
            "type": "function_call",
            "id": f"fc_{number}_{index}",
            "call_id": f"call_{number}_{index}",
            "name": name,
            "arguments": json.dumps(arguments),
            "status": "completed",
        }
        for index, (name, arguments) in enumerate(say.calls)
    ]
    usage = {
        "input_tokens": 100,
        "output_tokens": 10,
        "total_tokens": 110,
        "input_tokens_details": {"cached_tokens": 64},
    }
    head = {"id": f"resp_{number}", "object": "response", "created_at": 1, "model": "scripted"}
    return head | {"status": "completed", "output": output, "usage": usage}


def responses_item_events(item, place):
    if item["type"] == "function_call":
        yield "output_item.added", {"item": item | {"arguments": ""}}
        for piece in pieces(item["arguments"]):
            yield "function_call_arguments.delta", place | {"delta": piece}
    elif item["type"] != "message":
        yield "output_item.added", {"item": item}
    else:
        part = item["content"][0]
        place |= {"content_index": 0}
        yield "output_item.added", {"item": item | {"content": []}}
        yield "content_part.added", place | {"part": part | {"text": ""}}
        for piece in pieces(part["text"]):
            yield "output_text.delta", place | {"delta": piece, "logprobs": []}
        yield "output_text.done", place | {"text": part["text"], "logprobs": []}
        yield "content_part.done", place | {"part": part}
    yield "output_item.done", {"item": item}


def responses_events(reply):
    events = [("created", {"response": reply | {"status": "in_progress", "output": []}})]
    for index, item in enumerate(reply["output"]):
        for kind, fields in responses_item_events(item, {"item_id": item["id"]}):
            events.append((kind, fields | {"output_index": index}))
    events.append(("completed", {"response": reply}))
    for number, (kind, fields) in enumerate(events):
        yield event({"type": f"response.{kind}", "sequence_number": number} | fields)


def anthropic_reply(say, number, signature=None):
    content = (
        [{"type": "thinking", "thinking": "Hmm.", "signature": signature}] if signature else []
    )
    content += [{"type": "text", "text": say.text}] if say.text else []
    content += [
        {"type": "tool_use", "id": f"toolu_{number}_{index}", "name": name, "input": arguments}
        for index, (name, arguments) in enumerate(say.calls)
    ]
    return {
        "id": f"msg_{number}",
        "type": "message",
        "role": "assistant",
        "model": "scripted",
        "content": content,
        "stop_reason": "tool_use" if say.calls else "end_turn",
        "usage": {"input_tokens": 36, "cache_read_input_tokens": 64, "output_tokens": 10},
    }


def anthropic_block_events(block):
    if block["type"] == "thinking":
        empty = {"thinking": "", "signature": ""}
        deltas = [
            {"type": "thinking_delta", "thinking": block["thinking"]},
            {"type": "signature_delta", "signature": block["signature"]},
        ]
    elif block["type"] == "text":
        empty = {"text": ""}
        deltas = [{"type": "text_delta", "text": piece} for piece in pieces(block["text"])]
    elif "input" not in block:
        empty, deltas = {}, []
    else:
        empty = {"input": {}}
        spelled = pieces(json.dumps(block["input"]))
        deltas = [{"type": "input_json_delta", "partial_json": piece} for piece in spelled]
    yield {"type": "content_block_start", "content_block": block | empty}
    yield from ({"type": "content_block_delta", "delta": delta} for delta in deltas)
    yield {"type": "content_block_stop"}


def anthropic_events(reply):
    yield event({"type": "message_start", "message": reply | {"content": [], "stop_reason": None}})
    yield event({"type": "ping"})
    for index, block in enumerate(reply["content"]):
        yield from (event(data | {"index": index}) for data in anthropic_block_events(block))
    ending = {
        "delta": {key: reply[key] for key in reply if key.startswith("stop_")},
        "usage": {"output_tokens": 10},
    }
    yield event({"type": "message_delta"} | ending)
    yield event({"type": "message_stop"})


def gemini_reply(say, number):
    def parts(text):
        calls = [{"functionCall": {"name": name, "args": given}} for name, given in say.calls]
        every = [{"text": "Hmm.", "thought": True}] + ([{"text": text}] if text else []) + calls
        # The first call is signed or, with none, the last part.
        (calls or every[-1:])[0]["thoughtSignature"] = b64encode(b"\xfb\xff%d" % number).decode()
        return every

    candidates = [
        {"content": {"role": "model", "parts": parts(text)}, "finishReason": "STOP", "index": index}
        for index, text in enumerate([say.text, *say.more_choices])
    ]
    usage = {
        "promptTokenCount": 100,
        "cachedContentTokenCount": 64,
        "candidatesTokenCount": 6,
        "thoughtsTokenCount": 4,
        "totalTokenCount": 110,
    }
    return {"candidates": candidates, "usageMetadata": usage, "responseId": f"gem_{number}"}


def gemini_chunks(reply):
    for candidate in reply["candidates"]:
        parts = []
        for part in candidate["content"]["parts"]:
            if "text" in part and "thought" not in part:
                parts += [{"text": piece} for piece in pieces(part["text"])]
                parts += [part | {"text": ""}] if "thoughtSignature" in part else []
            else:
                parts.append(part)
        for part in parts:
            own = candidate if part is parts[-1] else {"index": candidate["index"]}
            yield reply | {"candidates": [own | {"content": {"role": "model", "parts": [part]}}]}


def gemini_events(reply):
    for chunk in gemini_chunks(reply):
        yield event(chunk, named=False).replace("\n", "\r\n")
