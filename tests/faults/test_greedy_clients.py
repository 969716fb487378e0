"""One client's large message or reply does not hurt the others."""

import json
import os
import re
import resource
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import replies
from gateway import asking, eventually
from program import SANITIZED
from replies import Say
from turns import ROUTES, assistant, body_for, user

KB, MB = 1 << 10, 1 << 20
unsanitized = pytest.mark.skipif(SANITIZED, reason="A sanitizer takes much memory and time.")


def filled(words, size):
    return words * (size // len(words.encode()))


# Where the 20 MB are, what they repeat, and the messages around them.
LARGE = {
    **{route: (route, "3/4 ", lambda text: [user(text)]) for route in ROUTES},
    "Chinese": (ROUTES[0], "明天", lambda text: [user(text)]),
    "system prompt": (
        ROUTES[0],
        "3/4 ",
        lambda text: [{"role": "system", "content": text}, user("Hi")],
    ),
    "earlier answer": (ROUTES[0], "3/4 ", lambda text: [user("Hi"), assistant(text), user("Hi")]),
    "tool result": (
        ROUTES[0],
        "3/4 ",
        lambda text: [user("Hi"), assistant(None), {"role": "tool", "content": text}],
    ),
    "many parts": (
        ROUTES[2],
        "3/4 ",
        lambda text: [user([{"type": "text", "text": text[: 20 * KB]}] * KB)],
    ),
}


@unsanitized
@pytest.mark.parametrize("place", LARGE)
def test_20_mb_of_dates_pass_through_in_1_gb(place, serve, upstream):
    route, words, messages = LARGE[place]
    body = json.dumps(
        body_for(route, messages(filled(words, 20 * MB))), ensure_ascii=False
    ).encode()
    # Each thread reserves address space, and their number follows the machine's.
    gateway = serve("--threads", "2")
    resource.prlimit(gateway.process.pid, resource.RLIMIT_AS, (1024 * MB,) * 2)
    # A date in the answer makes the check look for its source.
    reply = {"choices": [{"message": assistant("It was on March 5, 2024.")}]}
    upstream.will(lambda handler: handler.respond(200, reply))

    assert gateway.send(route, body).json() == reply
    assert upstream.last.raw.count(words.encode()) >= body.count(words.encode())
    assert b"</time_note>" in upstream.last.raw
    assert gateway.metric('failures_total{step="prepare"}') == 0
    assert gateway.chat(asking()).status == 200


@unsanitized
def test_running_out_of_memory_costs_only_the_request(serve):
    gateway = serve("--threads", "2")
    resource.prlimit(gateway.process.pid, resource.RLIMIT_AS, (700 * MB,) * 2)
    refused = gateway.send("/nowline/v1/anchor", {"text": filled("3/4 ", 20 * MB)})

    assert refused.status in (413, 503)
    assert gateway.chat(asking()).status == 200


@unsanitized
@pytest.mark.parametrize(
    "piece", ["3/4 ", "on the 3 of and 4 ", "It was due today, or so they said. " + 300 * "x "]
)
def test_scan_takes_a_few_times_its_text(piece, serve):
    gateway = serve("--threads", "2")
    status = Path(f"/proc/{gateway.process.pid}/status")
    reply = gateway.send("/nowline/v1/scan", {"text": filled(piece, 20 * MB)})

    assert reply.status == 200
    peak = 1024 * int(re.search(r"VmHWM:\s*(\d+)", status.read_text())[1])
    assert peak < 8 * 20 * MB + len(reply.raw)


def test_an_operation_refuses_more_expressions_than_a_server_can_hold(gateway):
    refused = gateway.send("/nowline/v1/scan", {"text": "today. " * 200_001})

    assert (refused.status, b"Send it in parts" in refused.raw) == (413, True)


@pytest.mark.parametrize("words", ["Some words. ", "一些文字。"], ids=["English", "Chinese"])
def test_only_the_first_and_last_32_kb_of_a_message_are_read(words, sdk, gateway, upstream):
    near, far = filled(words, 30 * KB), filled(words, 4 * KB)
    text = f"{near} Is it tomorrow? {far} Or next month? {far} Or was it yesterday? {near}"
    chat = sdk(gateway)
    chat.say(text)
    chat.say("Go on")

    note = upstream.last.notes[0]
    assert [one in note for one in ("tomorrow", "next month", "yesterday")] == [True, False, True]
    assert upstream.last.prompt[1]["content"][0].startswith(text)
    assert upstream.last.extends(upstream.requests[0])


def processor_seconds(gateway):
    fields = Path(f"/proc/{gateway.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


@unsanitized
def test_others_are_served_while_a_large_reply_is_checked(streamed, serve, upstream):
    dates = "".join(f"{1000 + day // 28}-03-{1 + day % 28:02} and " for day in range(40_000))
    reply = replies.chat_reply(Say(dates), 1)
    last = {"index": 0, "delta": {"content": dates}, "finish_reason": "stop"}

    def at_length(handler):
        if not streamed:
            return handler.respond(200, reply)
        handler.begin_stream()
        for chunk in (replies.event({"choices": [last]}, named=False), "data: [DONE]\n\n", ""):
            handler.send_chunk(chunk)

    upstream.will(at_length)
    gateway = serve("--threads", "1")
    # The gateway's own work during each small request: a busy machine does not add to it.
    waits = [0]
    with ThreadPoolExecutor() as pool:
        large = pool.submit(gateway.chat, asking("What shipped this week?", stream=streamed))
        eventually(lambda: upstream.requests)
        while not large.done():
            before = processor_seconds(gateway)
            assert gateway.chat(asking()).status == 200
            waits.append(processor_seconds(gateway) - before)

    assert dates.encode() in large.result().raw
    assert max(waits) < 1
