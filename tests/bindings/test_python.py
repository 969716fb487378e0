import asyncio
import inspect
import pickle
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import anthropic
import openai
import pytest

import nowline
from gateway import WEDNESDAY, records
from nowline.testing import boundary_params
from policies import POLICIES
from replies import Say

SHANGHAI = ZoneInfo("Asia/Shanghai")


def test_results_are_python_values():
    week = nowline.resolve(
        "本周", as_of=datetime(2026, 3, 22, 16, 30, tzinfo=UTC), time_zone=SHANGHAI
    )

    assert (week.range.start, week.time_zone, week.candidates) == (
        date(2026, 3, 23),
        SHANGHAI,
        None,
    )
    assert (week.instants.from_, week.as_of.tzinfo) == (
        datetime(2026, 3, 23, tzinfo=SHANGHAI),
        SHANGHAI,
    )
    assert pickle.loads(pickle.dumps(week)) == week
    assert "start=datetime.date(2026, 3, 23)" in repr(week)
    assert nowline.now(time_zone="UTC+8").time_zone.utcoffset(None) == timedelta(hours=8)


@pytest.mark.parametrize(
    "call",
    [
        lambda: nowline.now(as_of=datetime(2026, 3, 22)),
        lambda: nowline.FixedClock(datetime(2026, 3, 22)),
        lambda: nowline.scan(7),
        lambda: nowline.scan(b"today"),
        lambda: nowline.scan(None),
        lambda: nowline.scan("today \ud83d"),
        lambda: nowline.now(tz="UTC"),
        lambda: nowline.Nowline(time_zone="CST"),
        lambda: nowline.Nowline(zone="UTC"),
        lambda: nowline.stamp({"a": float("nan")}),
        lambda: nowline.wrap("client"),
    ],
)
def test_bad_input_is_an_exception_of_our_own(call):
    with pytest.raises(nowline.InvalidInput):
        call()


def test_a_refused_value_has_its_findings():
    with pytest.raises(nowline.RefusedValue) as refused:
        nowline.Nowline().remember("c", {"now": "x"})

    assert refused.value.findings[0]["code"] == "clock_field"


def test_the_fixture_freezes_only_nowline(nowline_clock):
    nowline_clock.advance(timedelta(minutes=4))

    assert nowline.now().as_of == datetime(2026, 3, 23, 0, 2, tzinfo=UTC)
    assert abs(nowline.SystemClock().now() - datetime.now(UTC)) < timedelta(minutes=1)


@pytest.mark.parametrize("instant", boundary_params("America/Santiago", 2026))
def test_boundaries_as_parameters(instant):
    assert (
        nowline.resolve("today", as_of=instant, time_zone=instant.tzinfo).range.start
        == instant.date()
    )


def test_threads_share_one_engine():
    shared = nowline.Nowline(clock=nowline.FixedClock(WEDNESDAY))

    def work(number):
        shared.remember("c", {f"k{number}": number}, lifetimes={f"k{number}": "day"})
        return shared.scan(f"in {number} days").mentions[0].range.start

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(work, range(1, 200))) == [
            date(2026, 3, 25) + timedelta(n) for n in range(1, 200)
        ]
    assert len(shared.recall("c").values) == 199


def test_a_stamped_tool_gets_the_as_of_whatever_the_model_sends(nowline_clock):
    @nowline.Nowline(time_zone=SHANGHAI).stamped
    async def orders(customer: str, as_of: datetime, time_zone):
        return customer, as_of.date(), time_zone

    assert asyncio.run(orders("ann", as_of="2023")) == ("ann", date(2026, 3, 23), SHANGHAI)
    assert list(inspect.signature(orders).parameters) == ["customer"]


async def answer_of(client, messages, streamed):
    is_openai = hasattr(client, "chat")
    create = client.chat.completions.create if is_openai else client.messages.create
    reply = create(model="scripted", messages=messages, max_tokens=100, stream=streamed)
    reply = await reply if inspect.isawaitable(reply) else reply
    if not streamed:
        return reply.choices[0].message.content if is_openai else reply.content[0].text
    events = [event async for event in reply] if hasattr(reply, "__aiter__") else list(reply)
    if is_openai:
        return "".join(choice.delta.content or "" for event in events for choice in event.choices)
    return "".join(event.delta.text for event in events if event.type == "content_block_delta")


@pytest.mark.parametrize(
    "kind", [openai.OpenAI, openai.AsyncOpenAI, anthropic.Anthropic, anthropic.AsyncAnthropic]
)
def test_a_wrapped_client_keeps_the_prefix_over_midnight(kind, streamed, upstream, nowline_clock):
    url = upstream.url if "OpenAI" in kind.__name__ else upstream.url.removesuffix("/v1")
    client = nowline.Nowline().wrap(kind(base_url=url, api_key="key"), check="annotate")
    upstream.will(Say("Today is May 1, 2024.", gzip=True))
    messages = []

    async def converse():
        for question in ("What day is it?", "And today?"):
            messages.append({"role": "user", "content": question})
            messages.append(
                {"role": "assistant", "content": await answer_of(client, messages, streamed)}
            )
            nowline_clock.advance(timedelta(minutes=4))

    asyncio.run(converse())

    assert "Date check" in messages[1]["content"]
    assert [note[:15] for note in upstream.last.notes] == ["Now: 2026-03-22", "Now: 2026-03-23"]
    assert upstream.last.extends(upstream.requests[0])
    assert [record["verdict"] for record in records()] == ["ok", "model_error"]
    assert not [name for name in upstream.last.headers if "nowline" in name]


@pytest.mark.parametrize("kind", [openai.OpenAI, openai.AsyncOpenAI])
def test_a_wrapped_client_retries_once_and_survives_a_failed_retry(kind, upstream):
    client = nowline.Nowline().wrap(kind(base_url=upstream.url, api_key="key"), check="retry")
    upstream.will(
        "Today is May 1, 2024.",
        "Sorry.",
        "Today is May 1, 2024.",
        lambda handler: handler.respond(500, {}),
    )

    async def ask_twice():
        return [
            await answer_of(client, [{"role": "user", "content": text}], False)
            for text in ("Date?", "Day?")
        ]

    retried, annotated = asyncio.run(ask_twice())
    assert (retried, "Date check" in annotated) == ("Sorry.", True)


def test_other_requests_and_errors_pass_through(upstream):
    client = nowline.Nowline().wrap(
        openai.OpenAI(base_url=upstream.url, api_key="key", max_retries=0)
    )
    upstream.will(
        lambda one: one.respond(200, {"data": [{"id": "m"}]}), lambda one: one.respond(429, {})
    )

    assert client.models.list().data[0].id == "m"
    with pytest.raises(openai.RateLimitError):
        client.chat.completions.create(model="m", messages=[{"role": "user", "content": "Hi"}])


def test_the_langchain_retriever():
    from nowline.langchain import NowlineRetriever

    shop = nowline.Nowline(clock=nowline.FixedClock(WEDNESDAY))
    shop.ingest("shop", POLICIES)
    retriever = NowlineRetriever(collection="shop", nowline=shop)

    assert [
        [one.id for one in found] for found in retriever.batch(["refunds", "refunds as of 2024"])
    ] == [["refund-2025"], ["refund-2023"]]


def test_the_llama_index_postprocessor(nowline_clock):
    from llama_index.core.schema import NodeWithScore, TextNode

    from nowline.llama_index import NowlinePostprocessor

    nodes = [
        NodeWithScore(node=TextNode(id_=one["id"], text=one["text"], metadata=one), score=0.8)
        for one in POLICIES[:3]
    ]

    assert [
        one.node_id for one in NowlinePostprocessor().postprocess_nodes(nodes, query_str="refunds")
    ] == ["refund-2025"]


@pytest.mark.parametrize("kind", [openai.OpenAI, openai.AsyncOpenAI])
@pytest.mark.parametrize("hour", ["13", "02", None], ids=["mended", "withheld", "retry fails"])
def test_a_wrapped_client_holds_a_streamed_call(kind, hour, upstream):
    client = nowline.Nowline().wrap(kind(base_url=upstream.url, api_key="key"), check="block")
    upstream.will(
        Say("Sure.", calls=[("book", {"start": "2099-03-27T01:00"})]),
        Say(
            "Sure.",
            [("book", {"start": f"2099-03-27T{hour}:00"})],
            midway=None if hour else "breaks off",
        ),
    )
    messages = [{"role": "user", "content": "Book lunch on March 27, 2099 at 1pm."}]
    manager = client.chat.completions.stream(model="scripted", messages=messages)

    async def final():
        if kind is openai.OpenAI:
            with manager as stream:
                return stream.get_final_completion()
        async with manager as stream:
            return await stream.get_final_completion()

    message = asyncio.run(final()).choices[0].message
    calls = [call.function.arguments for call in message.tool_calls or []]
    assert calls == (['{"start": "2099-03-27T13:00"}'] if hour == "13" else [])
    assert message.content.startswith("Sure." if calls else "Sure.\n\nNothing was done")
