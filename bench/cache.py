"""A real model's own count of cached tokens, over midnight, with nowline and with a timestamp."""

import argparse
import tempfile
from pathlib import Path

from openai import OpenAI
from openai.types.chat import ChatCompletionMessageParam

from support import llama
from support.chat import messages
from support.processes import gateway, print_table

SYSTEM = "You are a helpful assistant. Answer briefly. Earlier notes: " + " ".join(
    messages("en", 4)
)
TURNS = {
    "2026-03-22T23:45:00+08:00": "What is today's date?",
    "2026-03-22T23:58:00+08:00": "And what is tomorrow's date?",
    "2026-03-23T00:02:00+08:00": "What is today's date now?",
}


def converse(strategy: str, url: str) -> list[tuple[object, ...]]:
    client = OpenAI(base_url=url, api_key="none")
    history: list[ChatCompletionMessageParam] = []
    rows: list[tuple[object, ...]] = []
    for now, question in TURNS.items():
        system = SYSTEM if strategy == "nowline" else f"Current time: {now}\n{SYSTEM}"
        history.append({"role": "user", "content": question})
        reply = client.chat.completions.create(
            model="local",
            messages=[{"role": "system", "content": system}, *history],
            max_tokens=40,
            extra_headers={"x-nowline-as-of": now},
        )
        answer = reply.choices[0].message.content or ""
        history.append({"role": "assistant", "content": answer})
        assert reply.usage
        assert reply.usage.prompt_tokens_details
        counts = reply.usage.prompt_tokens, reply.usage.prompt_tokens_details.cached_tokens
        rows.append((strategy, now[11:16], *counts, " ".join(answer.split())))
    return rows


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--model",
        default="HuggingFaceTB/SmolLM2-135M-Instruct",
        help="a name on Hugging Face, or a .gguf file",
    )

    with llama.running(parser.parse_args().model) as model, tempfile.TemporaryDirectory() as data:
        with gateway(model.url, Path(data), "--allow-as-of", "--tz=Asia/Shanghai") as ours:
            rows = converse("nowline", ours.url + "/v1")
        rows += converse("timestamp", model.url + "/v1")
    print_table(["Strategy", "Time", "Prompt tokens", "Cached", "Answer"], rows)
