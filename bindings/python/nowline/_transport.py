"""The gateway's behaviour inside an SDK's HTTP client."""

import asyncio
import importlib
from collections.abc import AsyncIterator, Callable, Iterator
from typing import Any

from ._core import ModelCall

Begin = Callable[[str, dict[str, str], bytes], ModelCall | None]


class Relay:
    """What the sync and the async transport share. `http` is httpx, or httpx2 for newer SDKs."""

    def __init__(self, http: Any, inner: Any, begin: Begin):
        self.http, self.inner, self.begin = http, inner, begin

    def call_for(self, request: Any) -> ModelCall | None:
        if request.method != "POST" or "json" not in request.headers.get("content-type", ""):
            return None
        return self.begin(request.url.path, dict(request.headers), request.content)

    def request_of(self, call: ModelCall, original: Any) -> Any:
        return self.http.Request(
            "POST",
            original.url,
            headers=call.request_headers(),
            content=call.request_body(),
            extensions=original.extensions,
        )

    def response_of(self, call: ModelCall, upstream: Any, **body: Any) -> Any:
        # The body has been decoded, and may have grown.
        stale = ("content-encoding", "content-length", "transfer-encoding")
        headers = [
            (name, value) for name, value in upstream.headers.multi_items() if name not in stale
        ]
        return self.http.Response(
            upstream.status_code, headers=headers + list(call.reply_headers().items()), **body
        )

    def stream_of(self, call: ModelCall, upstream: Any) -> Any:
        bases = (RelayedStream, self.http.SyncByteStream, self.http.AsyncByteStream)
        return self.response_of(call, upstream, stream=type("Stream", bases, {})(call, upstream))


def is_stream(response: Any) -> bool:
    return response.status_code == 200 and "text/event-stream" in response.headers.get(
        "content-type", ""
    )


class RelayedStream:
    def __init__(self, call: ModelCall, upstream: Any):
        self.call, self.upstream = call, upstream

    def __iter__(self) -> Iterator[bytes]:
        yield from map(self.call.relay, self.upstream.iter_bytes())
        yield self.call.finish_stream()

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for chunk in self.upstream.aiter_bytes():
            yield await asyncio.to_thread(self.call.relay, chunk)
        yield await asyncio.to_thread(self.call.finish_stream)

    def close(self) -> None:
        self.upstream.close()
        self.call.finish_stream()

    async def aclose(self) -> None:
        await self.upstream.aclose()
        await asyncio.to_thread(self.call.finish_stream)


class Transport(Relay):
    def handle_request(self, request: Any) -> Any:
        if not (call := self.call_for(request)):
            return self.inner.send(request, stream=True)
        try:
            upstream = self.inner.send(self.request_of(call, request), stream=True)
        except self.http.TransportError:
            call.finish(502, b"")
            raise
        if is_stream(upstream):
            return self.stream_of(call, upstream)

        body = call.finish(upstream.status_code, upstream.read())
        if body is None:
            try:
                again = self.inner.send(self.request_of(call, request))
                body = call.finish(again.status_code, again.content)
            except self.http.TransportError:
                body = call.finish(502, b"")
        return self.response_of(call, upstream, content=body)

    def close(self) -> None:
        self.inner.close()


class AsyncTransport(Relay):
    async def handle_async_request(self, request: Any) -> Any:
        if not (call := await asyncio.to_thread(self.call_for, request)):
            return await self.inner.send(request, stream=True)
        try:
            upstream = await self.inner.send(self.request_of(call, request), stream=True)
        except self.http.TransportError:
            await asyncio.to_thread(call.finish, 502, b"")
            raise
        if is_stream(upstream):
            return self.stream_of(call, upstream)

        body = await asyncio.to_thread(call.finish, upstream.status_code, await upstream.aread())
        if body is None:
            try:
                again = await self.inner.send(self.request_of(call, request))
                body = await asyncio.to_thread(call.finish, again.status_code, again.content)
            except self.http.TransportError:
                body = await asyncio.to_thread(call.finish, 502, b"")
        return self.response_of(call, upstream, content=body)

    async def aclose(self) -> None:
        await self.inner.aclose()


def client_around(inner: Any, begin: Begin) -> Any:
    """An HTTP client that sends through `inner`, so that its proxies, pool and hooks all still apply."""
    kind = next(one for one in type(inner).__mro__ if one.__module__.startswith("httpx"))
    http = importlib.import_module(kind.__module__.split(".")[0])
    transport = (AsyncTransport if kind is http.AsyncClient else Transport)(http, inner, begin)
    return kind(transport=transport, timeout=inner.timeout, trust_env=False)
