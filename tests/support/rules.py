"""What providers refuse. Each function gives the reason, or nothing."""

import hashlib
import hmac
import json
from itertools import pairwise
from urllib.parse import quote

BINDING_BETA = "thinking-binding-controls-2026-08-01"
AWS_SECRET = "scripted-secret"
ATTRIBUTION = "x-anthropic-billing-header:"


def signature_of(prompt):
    return hashlib.sha256(json.dumps(prompt, sort_keys=True).encode()).hexdigest()


def blocks_of(message, kind):
    return [one for one in message["content"] if isinstance(one, dict) and one.get("type") == kind]


def of_binding(request):
    body = request.body
    thinking = body.get("thinking") or {}
    binding = thinking.get("block_binding") or {}
    on_bedrock = body.get("anthropic_version", "").startswith("bedrock")
    betas = body.get("anthropic_beta", []) if on_bedrock else request.headers["anthropic-beta"]
    if binding and (
        thinking["type"] not in ("enabled", "adaptive") or BINDING_BETA not in (betas or "")
    ):
        return "thinking.block_binding: Extra inputs are not permitted"
    prompt = request.prompt
    if binding.get("prefix_mismatch_behavior") != "drop_block" and any(
        block["signature"] != signature_of(prompt[:index])
        for index, message in enumerate(prompt)
        for block in blocks_of(message, "thinking")
    ):
        return "The prefix has changed."


def of_attribution(request):
    texts = [str(one) for message in request.prompt[:1] for one in message["content"]]
    for index, text in enumerate(texts):
        if ATTRIBUTION in text and (index > 0 or not text.startswith(ATTRIBUTION) or "\n" in text):
            return "The attribution block is not first and unchanged."


def of_calls_by_code(request):
    prompt = request.prompt
    answers = [index for index, message in enumerate(prompt) if message["role"] == "assistant"]
    calls = blocks_of(prompt[answers[-1]], "tool_use") if answers else []
    if any(call.get("caller", {"type": "direct"})["type"] != "direct" for call in calls) and any(
        blocks_of(message, "tool_result") != message["content"]
        for message in prompt[answers[-1] + 1 :]
    ):
        return "Only tool_result blocks may follow a pending programmatic call."


def of_unfinished_calls(request):
    unfinished = set()
    for message in request.prompt:
        blocks = [one for one in message["content"] if isinstance(one, dict)]
        if message["role"] == "assistant":
            own = blocks_of(message, "server_tool_use") + blocks_of(message, "mcp_tool_use")
            unfinished |= {one["id"] for one in own}
            unfinished -= {one.get("tool_use_id") for one in blocks}
        elif unfinished and blocks_of(message, "tool_result") != message["content"]:
            return "Only tool_result blocks may follow an unfinished call of a server tool."


def of_credit(request, refused):
    token = request.body.get("fallback_credit_token")
    token = token or request.body.get("resumption", {}).get("token")
    first = token and refused[token if isinstance(token, str) else token["token"]].prompt
    rest = [message["role"] for message in request.prompt[len(first or []) :]]
    if token and (request.prompt[: len(first)] != first or rest not in ([], ["assistant"])):
        return "The body is not that of the refused request."


def of_anthropic(request, refused):
    return (
        of_binding(request)
        or of_attribution(request)
        or of_calls_by_code(request)
        or of_unfinished_calls(request)
        or of_credit(request, refused)
    )


def is_json(text):
    try:
        json.loads(text)
    except (TypeError, ValueError):
        return False
    return True


def of_responses(request, held):
    """`held` has the replies so far, by id."""
    body = request.body
    items = body["input"] if isinstance(body.get("input"), list) else []
    lists = [body.get("tools", []), *(one.get("tools", []) for one in items)]
    tools = [tool for one in lists for tool in (one["add"] if isinstance(one, dict) else one)]
    typed = {tool["name"] for tool in tools if tool.get("output_schema")}
    earlier = held.get(body.get("previous_response_id"), {}).get("output", [])
    calls = {
        one["call_id"]: one
        for one in earlier + items
        if one.get("type", "").endswith("_call") and "call_id" in one
    }
    for result in (one for one in items if one.get("type", "").endswith("_call_output")):
        call = calls.get(result.get("call_id"), {})
        if call and result["type"] != call["type"] + "_output":
            return f"No {result['type']} can answer a {call['type']}."
        if (call.get("name") in typed or call.get("caller")) and not is_json(result["output"]):
            return "The output is not JSON."


def of_gemini(request):
    body = request.body
    if "systemInstruction" in body and ("cachedContent" in body or ":countTokens" in request.path):
        return "systemInstruction is not allowed here."
    if any(
        role not in ("system", "user", "model") for role in (one["role"] for one in request.prompt)
    ):
        return "Please use a valid role: user, model."
    calls = []
    for before, message in pairwise([{"role": ""}, *request.prompt]):
        if message["role"] == "model":
            calls = calls if before["role"] == "model" else []
            calls += [
                one for one in message["content"] if "functionCall" in one and isinstance(one, dict)
            ]
        elif before["role"] == "model" and calls:
            if "thoughtSignature" not in calls[0]:
                return "Function call is missing a thought_signature."
            if len(message["content"]) != len(calls):
                return "The number of function response parts must equal that of the calls."


def of_azure(request):
    if "/deployments/" in request.path and "api-version=" not in request.path:
        return "Missing api-version."
    if "api-key" not in request.headers and "authorization" not in request.headers:
        return "Access denied."


def of_signature(request):
    """SigV4, by AWS's own description, over the bytes that came."""
    given = request.headers.get("authorization", "")
    if not given.startswith("AWS4-"):
        return None
    fields = dict(one.strip().split("=") for one in given.split(" ", 1)[1].split(","))
    scope = fields["Credential"].split("/")[1:]
    names = fields["SignedHeaders"]
    headers = "".join(
        f"{name}:{' '.join(request.headers[name].split())}\n" for name in names.split(";")
    )
    payload = hashlib.sha256(request.raw).hexdigest()
    canonical = "\n".join(["POST", quote(request.path), "", headers, names, payload])
    digest = hashlib.sha256(canonical.encode()).hexdigest()
    signed = "\n".join(["AWS4-HMAC-SHA256", request.headers["x-amz-date"], "/".join(scope), digest])
    key = f"AWS4{AWS_SECRET}".encode()
    for part in [*scope, signed]:
        key = hmac.digest(key, part.encode(), "sha256")
    return None if key.hex() == fields["Signature"] else "The signature does not match."
