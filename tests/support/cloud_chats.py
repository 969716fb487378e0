"""One conversation through the SDKs of Vertex AI, Bedrock, Gemini's Interactions and Ollama."""

import json
import os
from contextlib import contextmanager
from dataclasses import dataclass, field
from unittest import mock
from urllib.parse import urlsplit

import anthropic
import boto3
import botocore.config
import ollama
from google import genai
from google.oauth2.credentials import Credentials

from chats import NO_TRUST
from gateway import WEDNESDAY
from tls_front import TlsFront

CLAUDE = "us.anthropic.claude-sonnet-4-5-20250929-v1:0"
SYSTEM = "Be brief."


@dataclass
class Heard:
    text: str = ""
    # Each has an id, a name and arguments.
    calls: list = field(default_factory=list)


def bedrock(url, **keys):
    config = botocore.config.Config(retries={"total_max_attempts": 1})
    options = {"endpoint_url": url, "region_name": "us-east-1", "config": config}
    return boto3.client("bedrock-runtime", **options, **keys)


class CloudChat:
    """`connect` may give a client of its own, in place of one that calls the gateway."""

    def __init__(self, url, streamed, check="flag", connect=None):
        self.url, self.streamed, self.connect = url, streamed, connect
        self.headers = {"x-nowline-time-zone": "Asia/Shanghai", "x-nowline-check": check}
        self.history = []

    def say(self, text, at=WEDNESDAY):
        self.history.append(self.question(text))
        return self.send(at)

    def return_from_tools(self, result, at=WEDNESDAY):
        self.history += [self.result(*call[:2], result) for call in self.heard.calls]
        return self.send(at)

    def send(self, at):
        self.headers["x-nowline-as-of"] = at
        self.heard = self.exchange()
        return self.heard

    def question(self, text):
        return {"role": "user", "content": text}


class ClaudeOnVertex(CloudChat):
    model = "claude-sonnet-4-5@20250929"

    def client(self, **options):
        account = {"region": "us-east5", "project_id": "shop", "access_token": "ya29.one"}
        return anthropic.AnthropicVertex(base_url=f"{self.url}/v1", **account, **options)

    def exchange(self):
        request = {"model": self.model, "max_tokens": 9, "system": SYSTEM, "messages": self.history}
        http = anthropic.DefaultHttpxClient(verify=NO_TRUST)
        with self.client(max_retries=0, default_headers=self.headers, http_client=http) as client:
            if self.streamed:
                with client.messages.stream(**request) as stream:
                    content = stream.get_final_message().content
            else:
                content = client.messages.create(**request).content
        blocks = [one.model_dump(exclude_none=True) for one in content]
        self.history.append({"role": "assistant", "content": blocks})
        return Heard(
            "".join(one.get("text", "") for one in blocks),
            [(one["id"], one["name"], one["input"]) for one in blocks if "input" in one],
        )

    def result(self, id_, name, text):
        block = {"type": "tool_result", "tool_use_id": id_, "content": text}
        return {"role": "user", "content": [block]}


class ClaudeOnBedrock(ClaudeOnVertex):
    model = CLAUDE

    def client(self, **options):
        account = {"aws_region": "us-east-1", "api_key": "ABSKone"}
        return anthropic.AnthropicBedrock(base_url=self.url, **account, **options)


class GeminiOnVertex(CloudChat):
    def question(self, text):
        return {"role": "user", "parts": [{"text": text}]}

    def exchange(self):
        client = genai.Client(
            vertexai=True,
            project="shop",
            location="us-central1",
            credentials=Credentials("ya29.one"),
            http_options={"base_url": self.url, "headers": self.headers},
        )
        request = {"model": "gemini-3", "contents": self.history}
        request["config"] = {"system_instruction": SYSTEM}
        models = client.models
        chunks = (
            models.generate_content_stream(**request)
            if self.streamed
            else [models.generate_content(**request)]
        )
        parts = [part for chunk in chunks for part in chunk.candidates[0].content.parts]
        self.history.append(genai.types.Content(role="model", parts=parts))
        calls = [one.function_call for one in parts if one.function_call]
        return Heard(
            "".join(one.text or "" for one in parts if not one.thought),
            [(None, one.name, one.args) for one in calls],
        )

    def result(self, id_, name, text):
        part = {"function_response": {"name": name, "response": {"output": text}}}
        return {"role": "user", "parts": [part]}


class Interactions(CloudChat):
    """It sends all its steps each time."""

    def question(self, text):
        return {"type": "user_input", "content": [{"type": "text", "text": text}]}

    def input(self):
        return {"input": self.history, "store": False}

    def exchange(self):
        client = genai.Client(
            api_key="key", http_options={"base_url": self.url, "headers": self.headers}
        )
        request = {"model": "gemini-3", "system_instruction": SYSTEM, **self.input()}
        if self.streamed:
            steps = self.steps_of(client.interactions.create(**request, stream=True))
        else:
            reply = client.interactions.create(**request)
            self.id, self.status = reply.id, reply.status
            steps = [one.model_dump(exclude_none=True) for one in reply.steps]
        self.history += steps
        calls = [(one["id"], one["name"], one["arguments"]) for one in steps if "name" in one]
        assert self.status == ("requires_action" if calls else "completed")
        return Heard(
            "".join(part["text"] for one in steps for part in one.get("content", [])), calls
        )

    def steps_of(self, events):
        steps, spelled = [], ""
        for event in events:
            if event.event_type == "step.start":
                assert event.index == len(steps)
                steps.append(event.step.model_dump(exclude_none=True))
                spelled = ""
            elif event.event_type == "step.delta" and event.delta.type == "thought_signature":
                steps[event.index]["signature"] = event.delta.signature
            elif event.event_type == "step.delta":
                spelled += getattr(event.delta, "text", None) or event.delta.arguments
            elif event.event_type == "step.stop" and spelled and "name" in steps[event.index]:
                steps[event.index]["arguments"] = json.loads(spelled)
            elif event.event_type == "step.stop" and spelled:
                steps[event.index]["content"] = [{"type": "text", "text": spelled}]
            elif event.event_type == "interaction.completed":
                self.id, self.status = event.interaction.id, event.interaction.status
        return steps

    def result(self, id_, name, text):
        return {"type": "function_result", "call_id": id_, "name": name, "result": text}


class HeldInteractions(Interactions):
    """The provider has the steps so far."""

    id = None

    def input(self):
        last = self.history[-1]
        new = last["content"][0]["text"] if last["type"] == "user_input" else [last]
        return {"input": new} | ({"previous_interaction_id": self.id} if self.id else {})


class Converse(CloudChat):
    def question(self, text):
        return {"role": "user", "content": [{"text": text}]}

    @contextmanager
    def client(self):
        if self.connect:
            yield self.connect(self.headers)
            return

        def add_headers(params, **_):
            params["headers"].update(self.headers)

        # botocore sends a bearer key over nothing else.
        with TlsFront(urlsplit(self.url).port) as front, front.authority.cert_pem.tempfile() as pem:
            client = bedrock(front.url, verify=pem)
            client.meta.events.register("before-call.bedrock-runtime", add_headers)
            yield client

    def ask(self, client, request):
        if self.streamed:
            return client.converse_stream(modelId=CLAUDE, **request)["stream"]
        return client.converse(modelId=CLAUDE, **request)

    def exchange(self):
        # As applications do, it puts a cache point on the newest turn alone.
        newest = self.history[-1]
        marked = newest | {"content": [*newest["content"], {"cachePoint": {"type": "default"}}]}
        request = {"system": [{"text": SYSTEM}], "messages": [*self.history[:-1], marked]}
        key = {} if self.connect else {"AWS_BEARER_TOKEN_BEDROCK": "ABSKone"}
        with (
            mock.patch.dict(os.environ, key, AWS_EC2_METADATA_DISABLED="true"),
            self.client() as client,
        ):
            reply = self.ask(client, request)
            content, reason = (
                self.blocks_of(reply)
                if self.streamed
                else (reply["output"]["message"]["content"], reply["stopReason"])
            )
        self.history.append({"role": "assistant", "content": content})
        uses = [one["toolUse"] for one in content if "toolUse" in one]
        assert reason == ("tool_use" if uses else "end_turn")
        return Heard(
            "".join(one.get("text", "") for one in content),
            [(one["toolUseId"], one["name"], one["input"]) for one in uses],
        )

    def blocks_of(self, events):
        blocks, spelled, start = [], "", None
        for event in events:
            ((kind, fields),) = event.items()
            assert fields.get("contentBlockIndex", len(blocks)) == len(blocks)
            if kind == "contentBlockStart":
                start = fields["start"]["toolUse"]
            elif kind == "contentBlockDelta":
                spelled += fields["delta"].get("text") or fields["delta"]["toolUse"]["input"]
            elif kind == "contentBlockStop":
                use = start and {"toolUse": start | {"input": json.loads(spelled)}}
                blocks.append(use or {"text": spelled})
                spelled, start = "", None
            elif kind == "messageStop":
                reason = fields["stopReason"]
        return blocks, reason

    def result(self, id_, name, text):
        block = {"toolResult": {"toolUseId": id_, "content": [{"text": text}]}}
        return {"role": "user", "content": [block]}


class InvokedNova(Converse):
    def ask(self, client, request):
        asked = {"modelId": "amazon.nova-pro-v1:0", "body": json.dumps(request)}
        if self.streamed:
            events = client.invoke_model_with_response_stream(**asked)["body"]
            return (json.loads(one["chunk"]["bytes"]) for one in events)
        return json.load(client.invoke_model(**asked)["body"])


class Ollama(CloudChat):
    def exchange(self):
        client = ollama.Client(self.url, headers=self.headers, verify=NO_TRUST)
        messages = [{"role": "system", "content": SYSTEM}, *self.history]
        reply = client.chat("llama", messages, stream=self.streamed)
        lines = list(reply) if self.streamed else [reply]
        assert [one.done for one in lines] == [False] * (len(lines) - 1) + [True]
        text = "".join(one.message.content for one in lines)
        calls = [call for one in lines for call in one.message.tool_calls or []]
        self.history.append(ollama.Message(role="assistant", content=text, tool_calls=calls))
        return Heard(text, [(None, one.function.name, one.function.arguments) for one in calls])

    def result(self, id_, name, text):
        return {"role": "tool", "tool_name": name, "content": text}
