"""One conversation through each official SDK, kept as an application would keep it."""

import ssl

import anthropic
import openai
import pytest
from google import genai

from gateway import WEDNESDAY

# The gateway speaks plain HTTP, and loading the authorities takes longer than a request.
NO_TRUST = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


class Stopped(Exception):
    pass


class Chat:
    def __init__(self, gateway, *, streamed=False, system="Be brief.", key="key", headers=None):
        self.gateway, self.streamed, self.system, self.key = gateway, streamed, system, key
        self.headers = {"x-nowline-time-zone": "Asia/Shanghai", **(headers or {})}
        self.history = []
        self.call_ids = []
        self.stops_after = None

    def client(self, sdk, path):
        http = (openai if sdk is openai.OpenAI else anthropic).DefaultHttpxClient(verify=NO_TRUST)
        url = self.gateway.url + path
        return sdk(base_url=url, api_key=self.key, max_retries=0, timeout=30, http_client=http)

    def say(self, content, at=WEDNESDAY, **options):
        self.history.append({"role": "user", "content": content})
        return self.send(at, **options)

    def send(self, at=WEDNESDAY, **options):
        """Adds the answer to the history, and gives its text."""
        headers = {**self.headers, "x-nowline-as-of": at}
        return self.exchange(model="scripted", extra_headers=headers, **options)

    def return_from_tools(self, result, at=WEDNESDAY, **options):
        self.history += self.tool_results(result)
        return self.send(at, **options)

    def say_and_stop(self, content, at, characters):
        """Presses Stop once so much of the answer has come, and adds none of it to the history."""
        self.stops_after = characters
        with pytest.raises(Stopped):
            self.say(content, at)
        self.stops_after = None
        return self.streamed_text

    def read(self, manager, delta_of, final):
        """A stream's final message. Its text is also kept as the deltas spelled it."""
        with manager as stream:
            self.streamed_text = ""
            for event in stream:
                self.streamed_text += delta_of(event) or ""
                if self.stops_after and len(self.streamed_text) >= self.stops_after:
                    raise Stopped
            return getattr(stream, final)()


class OpenAiChat(Chat):
    def exchange(self, **options):
        system = [{"role": "system", "content": self.system}] if self.system else []
        options["messages"] = system + self.history
        with self.client(openai.OpenAI, "/v1") as client:
            if self.streamed:
                self.reply = self.read(
                    client.chat.completions.stream(**options),
                    lambda event: event.type == "content.delta" and event.delta,
                    "get_final_completion",
                )
            else:
                self.reply = client.chat.completions.create(**options)
        message = self.reply.choices[0].message
        self.history.append(message.model_dump(exclude_none=True))
        self.call_ids = [call.id for call in message.tool_calls or []]
        return message.content or ""

    def tool_results(self, result):
        return [{"role": "tool", "tool_call_id": one, "content": result} for one in self.call_ids]


class OpenAiResponses(Chat):
    def exchange(self, **options):
        options |= {"input": self.history} | ({"instructions": self.system} if self.system else {})
        with self.client(openai.OpenAI, "/v1") as client:
            if self.streamed:
                self.reply = self.read(
                    client.responses.stream(**options),
                    lambda event: event.type == "response.output_text.delta" and event.delta,
                    "get_final_response",
                )
            else:
                self.reply = client.responses.create(**options)
        self.history += [item.model_dump(exclude_none=True) for item in self.reply.output]
        self.call_ids = [item.call_id for item in self.reply.output if item.type == "function_call"]
        return self.reply.output_text

    def tool_results(self, result):
        return [
            {"type": "function_call_output", "call_id": one, "output": result}
            for one in self.call_ids
        ]


class Anthropic(Chat):
    def exchange(self, **options):
        options |= {"messages": self.history, "max_tokens": 2000}
        options |= {"system": self.system} if self.system else {}
        with self.client(anthropic.Anthropic, "") as client:
            if self.streamed:
                self.reply = self.read(
                    client.messages.stream(**options),
                    lambda event: event.type == "text" and event.text,
                    "get_final_message",
                )
            else:
                self.reply = client.messages.create(**options)
        blocks = self.reply.content
        content = [block.model_dump(exclude_none=True) for block in blocks]
        self.history.append({"role": "assistant", "content": content})
        self.call_ids = [block.id for block in blocks if block.type == "tool_use"]
        return "".join(block.text for block in blocks if block.type == "text")

    def tool_results(self, result):
        blocks = [
            {"type": "tool_result", "tool_use_id": one, "content": result} for one in self.call_ids
        ]
        return [{"role": "user", "content": blocks}]


class Azure(OpenAiChat):
    def client(self, sdk, path):
        return openai.AzureOpenAI(
            azure_endpoint=self.gateway.url,
            api_key=self.key,
            api_version="2025-04-01-preview",
            max_retries=0,
            http_client=openai.DefaultHttpxClient(verify=NO_TRUST),
        )


def gemini_client(url, key="key", **options):
    unverified = {
        "client_args": {"verify": NO_TRUST},
        "async_client_args": {"verify": NO_TRUST, "ssl": NO_TRUST},
    }
    return genai.Client(api_key=key, http_options={"base_url": url} | unverified | options)


class Gemini(Chat):
    """Its history is that of the SDK's own chat, which keeps each piece of a stream as a message."""

    def say(self, content, at=WEDNESDAY, **config):
        headers = {**self.headers, "x-nowline-as-of": at}
        config |= {"system_instruction": self.system}
        with gemini_client(self.gateway.url, self.key, headers=headers) as client:
            chat = client.chats.create(model="scripted", history=self.history, config=config)
            send = (
                chat.send_message_stream if self.streamed else lambda one: [chat.send_message(one)]
            )
            self.replies = list(send(content))
        self.history = chat.get_history(curated=True)
        self.parts = [part for one in self.replies for part in one.candidates[0].content.parts]
        self.calls = [
            (one.function_call.name, one.function_call.args)
            for one in self.parts
            if one.function_call
        ]
        return "".join(part.text or "" for part in self.parts if not part.thought)

    def return_from_tools(self, result, at=WEDNESDAY, **config):
        answer = genai.types.Part.from_function_response
        return self.say(
            [answer(name=name, response=result) for name, _ in self.calls], at, **config
        )
