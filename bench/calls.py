"""A small model's own tool calls, through the gateway under `retry`.

The model fills in the dates and times of each dialogue's real call. It is asked for them as JSON
of that shape, since so small a model cannot be relied on to call a tool.
"""

import argparse
import json
import random
import re
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, ClassVar

from support import llama
from support.processes import gateway, post

Case = dict[str, Any]

SHAPES = {"^[0-9]{4}-[0-9]{2}-[0-9]{2}$": "YYYY-MM-DD", "^[0-9]{2}:[0-9]{2}$": "HH:MM, 24-hour"}
MOST_MESSAGES = 7


def cases_in(corpus: Path, most: int) -> list[Case]:
    """Short dialogues that end with their first call, which has a date or a time."""
    cases = []
    for case in map(json.loads, corpus.open(encoding="utf-8")):
        *spoken, last = case["messages"]
        if (
            case["kind"] != "real call"
            or len(spoken) > MOST_MESSAGES
            or not all(one["content"] and one["role"] != "tool" for one in spoken)
        ):
            continue
        call = last["tool_calls"][0]["function"]
        given = json.loads(call["arguments"])
        shapes = {key: one for key in given for one in SHAPES if re.match(one, given[key])}
        if shapes:
            right = {key: given[key] for key in shapes}
            cases.append(
                case | {"messages": spoken, "tool": call["name"], "shapes": shapes, "right": right}
            )
    return random.Random(1).sample(cases, min(most, len(cases)))


class Upstream(BaseHTTPRequestHandler):
    """Gives the dialogue's own earlier replies, and then the model's calls."""

    model = ""
    case: ClassVar[Case] = {}
    scripted: ClassVar[list[Case]] = []
    made: ClassVar[list[dict[str, str]]] = []

    def call_for(self, messages: list[Case]) -> Case:
        shapes = self.case["shapes"]
        properties = {key: {"type": "string", "pattern": one} for key, one in shapes.items()}
        schema = {"type": "object", "properties": properties, "required": list(shapes)}
        body = {"messages": messages, "json_schema": schema, "max_tokens": 96}
        reply = post(f"{self.model}/v1/chat/completions", body, {})
        arguments = reply["choices"][0]["message"]["content"]
        self.made.append(json.loads(arguments))
        function = {"name": self.case["tool"], "arguments": arguments}
        return {"role": "assistant", "tool_calls": [{"id": "1", "function": function}]}

    def do_POST(self) -> None:
        messages = json.loads(self.rfile.read(int(self.headers["content-length"])))["messages"]
        message = self.scripted.pop() if self.scripted else self.call_for(messages)
        data = json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode()
        self.send_response(200)
        self.send_header("content-length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_: object) -> None:
        pass


def play(base: str, name: str, case: Case) -> list[dict[str, str]]:
    """The arguments of the first call, and of the second if one was asked for."""
    wanted = ", ".join(f"{key} ({SHAPES[one]})" for key, one in case["shapes"].items())
    task = f"You call the tool {case['tool']} for the user. Reply with its arguments as JSON: {wanted}."
    messages = [{"role": "system", "content": task}, *case["messages"]]
    headers = {
        "x-nowline-as-of": case["as_of"],
        "x-nowline-time-zone": case["time_zone"],
        "x-nowline-conversation": name,
    }
    url = f"{base}/v1/chat/completions"
    Upstream.case = case
    Upstream.made.clear()
    for index, message in enumerate(messages):
        if message["role"] == "assistant":
            Upstream.scripted.append(message)
            post(url, {"messages": messages[:index]}, headers)
    post(url, {"messages": messages}, headers | {"x-nowline-check": "retry"})
    return Upstream.made


def measure(base: str, cases: list[Case]) -> None:
    counts: Counter[str] = Counter()
    for number, case in enumerate(cases):
        first, *second = play(base, str(number), case)
        is_wrong = first != case["right"]
        counts.update(
            {
                "calls": 1,
                "wrong": is_wrong,
                "wrong and caught": is_wrong and bool(second),
                "mended by retry": is_wrong and second == [case["right"]],
                "right but flagged": not is_wrong and bool(second),
            }
        )
        if is_wrong or second:
            print(f"right {case['right']}, first {first}, second {second}", flush=True)
    for name, count in counts.items():
        print(f"{name}: {int(count)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "cases", type=Path, help="JSON lines of dialogues that end with a real call"
    )
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-1.7B-Instruct")
    parser.add_argument("--most", type=int, default=50, help="the most cases to take")
    arguments = parser.parse_args()

    upstream = ThreadingHTTPServer(("127.0.0.1", 0), Upstream)
    threading.Thread(target=upstream.serve_forever, daemon=True).start()
    address = f"http://127.0.0.1:{upstream.server_port}"
    with (
        llama.running(arguments.model) as model,
        TemporaryDirectory() as folder,
        gateway(address, Path(folder), "--allow-as-of") as server,
    ):
        Upstream.model = model.url
        measure(server.url, cases_in(arguments.cases, arguments.most))
