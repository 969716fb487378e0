"""Spans, as OpenTelemetry's own packages decode and name them."""

import gzip
import socket

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import (
    ExportTraceServiceRequest,
    ExportTraceServiceResponse,
)
from opentelemetry.proto.trace.v1.trace_pb2 import Span, Status
from opentelemetry.semconv._incubating.attributes import gen_ai_attributes as gen_ai

from chats import Anthropic, Azure, Gemini, OpenAiChat
from gateway import asking, eventually, records
from program import nowline
from replies import Say
from upstream import Upstream

TRACE, PARENT = "4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"


@pytest.fixture
def collector():
    with Upstream() as server:
        server.root = server.url.removesuffix("/v1")
        yield server


def plain(value):
    inner = getattr(value, value.WhichOneof("value"))
    return [plain(one) for one in inner.values] if value.HasField("array_value") else inner


def attributes_of(owner):
    return {one.key: plain(one.value) for one in owner.attributes}


def exported(collector):
    return [
        ExportTraceServiceRequest.FromString(one.raw).resource_spans[0]
        for one in collector.requests
    ]


def spans_of(gateway, collector):
    gateway.stop()
    return [span for one in exported(collector) for span in one.scope_spans[0].spans]


@pytest.mark.parametrize(
    ("sdk", "operation", "provider"),
    [
        (OpenAiChat, "CHAT", "OPENAI"),
        (Azure, "CHAT", "AZURE_AI_OPENAI"),
        (Anthropic, "CHAT", "ANTHROPIC"),
        (Gemini, "GENERATE_CONTENT", "GCP_GEMINI"),
    ],
)
def test_a_call_is_one_span_under_its_caller(
    sdk, operation, provider, streamed, serve, upstream, collector
):
    gateway = serve("--otlp-endpoint", collector.root, "--check=retry")
    upstream.will(*2 * ["It is due on February 30."])
    headers = {"traceparent": f"00-{TRACE}-{PARENT}-01", "x-nowline-conversation": "chat-7"}
    sdk(gateway, streamed=streamed, key="sk-secret", headers=headers).say("When is the merger due?")

    (span,) = spans_of(gateway, collector)
    operation = gen_ai.GenAiOperationNameValues[operation].value
    assert (span.trace_id.hex(), span.parent_span_id.hex(), len(span.span_id)) == (TRACE, PARENT, 8)
    assert (span.name, span.kind) == (f"{operation} scripted", Span.SPAN_KIND_CLIENT)
    assert span.start_time_unix_nano < span.end_time_unix_nano
    tries = len(upstream.requests)
    assert (
        attributes_of(span).items()
        >= {
            gen_ai.GEN_AI_OPERATION_NAME: operation,
            gen_ai.GEN_AI_PROVIDER_NAME: gen_ai.GenAiProviderNameValues[provider].value,
            gen_ai.GEN_AI_REQUEST_MODEL: "scripted",
            gen_ai.GEN_AI_CONVERSATION_ID: "chat-7",
            gen_ai.GEN_AI_USAGE_INPUT_TOKENS: 100 * tries,
            gen_ai.GEN_AI_USAGE_CACHE_READ_INPUT_TOKENS: 64 * tries,
            gen_ai.GEN_AI_USAGE_OUTPUT_TOKENS: 10 * tries,
            "server.port": upstream.server_port,
            "nowline.id": records()[0]["id"],
            "nowline.as_of": "2026-03-25T02:00:00.000Z",
            "nowline.findings": ["impossible_date"],
        }.items()
    )
    assert attributes_of(span.events[0])["nowline.finding.code"] == "impossible_date"
    sent = collector.last
    assert (sent.path, sent.headers["content-type"]) == ("/v1/traces", "application/x-protobuf")
    assert b"secret" not in sent.raw
    assert b"merger" not in sent.raw


def test_the_usual_variables_are_read(serve, collector):
    env = {
        "OTEL_EXPORTER_OTLP_ENDPOINT": f"{collector.root}/otel/",
        "OTEL_EXPORTER_OTLP_HEADERS": "Authorization=Basic%20abc==,team=a",
        "OTEL_SERVICE_NAME": "edge",
        "OTEL_RESOURCE_ATTRIBUTES": "service.name=other,service.version=7,team=a%2Cb",
    }
    serve(env=env).chat(asking())

    (resource_spans,) = eventually(lambda: exported(collector))
    assert attributes_of(resource_spans.resource) == {
        "service.name": "edge",
        "service.version": "7",
        "team": "a,b",
    }
    assert (collector.last.path, collector.last.headers["authorization"]) == (
        "/otel/v1/traces",
        "Basic abc==",
    )


@pytest.mark.parametrize(
    ("header", "count"),
    [("", 1), ("nonsense", 1), (f"00-{32 * '0'}-{PARENT}-01", 1), (f"00-{TRACE}-{PARENT}-00", 0)],
)
def test_with_no_parent_it_is_a_root_and_unsampled_there_is_none(header, count, serve, collector):
    gateway = serve("--otlp-endpoint", collector.root)
    gateway.chat(asking(), {"traceparent": header, "x-nowline-conversation": "caf\xe9"})

    spans = spans_of(gateway, collector)
    assert [(len(one.trace_id), one.parent_span_id) for one in spans] == count * [(16, b"")]


def test_a_failure_is_an_error(serve, upstream, collector):
    gateway = serve("--otlp-endpoint", collector.root)
    upstream.will(lambda handler: handler.respond(429, {}))
    gateway.chat(asking())

    (span,) = spans_of(gateway, collector)
    assert (span.status.code, attributes_of(span)["error.type"]) == (
        Status.STATUS_CODE_ERROR,
        "429",
    )


@pytest.mark.parametrize("state", ["refuses", "never answers"])
def test_a_dead_collector_costs_no_request(state, serve):
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        if state == "never answers":
            dead.listen()
        gateway = serve(
            f"--otlp-endpoint=http://127.0.0.1:{dead.getsockname()[1]}",
            env={"OTEL_EXPORTER_OTLP_TIMEOUT": "900"},
        )

        assert {gateway.chat(asking()).status for _ in range(50)} == {200}
        if state == "refuses":
            eventually(lambda: gateway.metric("dropped_spans_total") == 50)
        gateway.stop()
    assert len(gateway.events("spans_dropped")) == 1


def test_the_reply_gives_its_model_and_why_it_ended(sdk, streamed, serve, upstream, collector):
    gateway = serve("--otlp-endpoint", collector.root)
    upstream.will(Say(extra={"model": "scripted-0301"}))
    sdk(gateway, streamed=streamed).say("Hello")
    found = attributes_of(spans_of(gateway, collector)[0])

    reason = {OpenAiChat: "stop", Anthropic: "end_turn"}.get(sdk, "completed")
    assert found[gen_ai.GEN_AI_RESPONSE_MODEL] == "scripted-0301"
    assert found[gen_ai.GEN_AI_RESPONSE_FINISH_REASONS] == [reason]


@pytest.mark.parametrize(
    ("status", "tries"), [(429, 2), (502, 2), (503, 2), (504, 2), (400, 1), (500, 1)]
)
def test_what_may_pass_is_tried_again(status, tries, serve, collector):
    gateway = serve("--otlp-endpoint", collector.root, env={"OTEL_BSP_SCHEDULE_DELAY": "10"})
    collector.will(
        lambda handler: handler.respond(status, b""), lambda handler: handler.respond(200, b"")
    )
    gateway.chat(asking())
    eventually(lambda: len(collector.requests) + gateway.metric("dropped_spans_total") == 2)

    assert len(spans_of(gateway, collector)) == tries


def test_spans_that_are_rejected_are_counted_and_not_sent_again(serve, collector):
    gateway = serve("--otlp-endpoint", collector.root)
    reply = ExportTraceServiceResponse(
        partial_success={"rejected_spans": 1, "error_message": "Too old"}
    )
    collector.will(lambda handler: handler.respond(200, reply.SerializeToString()))
    gateway.chat(asking())
    eventually(lambda: gateway.metric("dropped_spans_total") == 1)

    assert len(spans_of(gateway, collector)) == 1
    assert "Too old" in gateway.events("spans_dropped")[0]["message"]


def test_the_variables_for_traces_come_first(serve, collector):
    env = {
        "OTEL_EXPORTER_OTLP_ENDPOINT": "http://127.0.0.1:1",
        "OTEL_EXPORTER_OTLP_PROTOCOL": "grpc",
        "OTEL_EXPORTER_OTLP_HEADERS": "team=a",
        "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": f"{collector.root}/in",
        "OTEL_EXPORTER_OTLP_TRACES_PROTOCOL": "http/protobuf",
        "OTEL_EXPORTER_OTLP_TRACES_HEADERS": "team=b",
        "OTEL_EXPORTER_OTLP_TRACES_COMPRESSION": "gzip",
    }
    serve(env=env).chat(asking())
    (sent,) = eventually(lambda: collector.requests)

    assert (sent.path, sent.headers["team"], sent.headers["content-encoding"]) == (
        "/in",
        "b",
        "gzip",
    )
    assert ExportTraceServiceRequest.FromString(gzip.decompress(sent.raw)).resource_spans


@pytest.mark.parametrize(
    ("sampler", "flags", "count"),
    [
        ("always_on", "00", 2),
        ("always_off", "01", 0),
        ("parentbased_always_off", "01", 2),
        ("traceidratio", "01", 1),
    ],
)
def test_the_sampler_decides(sampler, flags, count, serve, collector):
    env = {"OTEL_TRACES_SAMPLER": sampler, "OTEL_TRACES_SAMPLER_ARG": "0.5"}
    gateway = serve("--otlp-endpoint", collector.root, env=env)
    for digit in "7a":
        gateway.chat(asking(), {"traceparent": f"00-{32 * digit}-{PARENT}-{flags}"})

    assert len(spans_of(gateway, collector)) == count


@pytest.mark.parametrize(
    "name", ["OTEL_EXPORTER_OTLP_PROTOCOL", "OTEL_EXPORTER_OTLP_TRACES_PROTOCOL"]
)
def test_asking_for_grpc_is_an_error_of_the_server_alone(name):
    env = {name: "grpc", "OTEL_EXPORTER_OTLP_ENDPOINT": "http://127.0.0.1:4317"}
    done = nowline("serve", "--upstream=none", "--listen=127.0.0.1:0", env=env)

    assert done.returncode == 2
    assert f'{name} is "grpc"' in done.stderr
    assert nowline("now", env=env).returncode == 0
