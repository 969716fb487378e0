"""The gateway's behaviour inside an SDK's HTTP client."""

import asyncio
import importlib
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from typing import Any

from ._core import ModelCall

Begin = Callable[[str, dict[str, str], bytes], ModelCall | None]
CLIENT_LEFT, UPSTREAM_BROKE = 499, 502
STREAM_TYPES = ("event-stream", "eventstream", "ndjson")


def abandon(call: ModelCall, error: BaseException) -> bytes | None:
    """What is no Exception is the application's own doing, such as a cancelled task."""
    status = UPSTREAM_BROKE if isinstance(error, Exception) else CLIENT_LEFT
    return call.abandon(status, repr(error))


def without_waiting(steps: Coroutine[Any, Any, Any]) -> Any:
    """Runs a coroutine of which no step has anything to wait for."""
    try:
        steps.send(None)
    except StopIteration as finished:
        return finished.value


class RelayedStream:
    """`retry` sends the request once more, and gives the rest of the stream."""

    def __init__(
        self, call: ModelCall, upstream: Any, retry: Callable[[], Coroutine[Any, Any, bytes]]
    ):
        self.call, self.upstream, self.retry = call, upstream, retry

    def __iter__(self) -> Iterator[bytes]:
        try:
            for chunk in self.upstream.iter_bytes():
                yield self.call.relay(chunk)
                if self.call.wants_retry():
                    break
            else:
                yield self.call.finish_stream()
        except Exception as error:
            abandon(self.call, error)
            raise
        if self.call.wants_retry():
            self.upstream.close()
            yield without_waiting(self.retry())

    async def __aiter__(self) -> AsyncIterator[bytes]:
        try:
            async for chunk in self.upstream.aiter_bytes():
                yield await asyncio.to_thread(self.call.relay, chunk)
                if self.call.wants_retry():
                    break
            else:
                yield await asyncio.to_thread(self.call.finish_stream)
        except Exception as error:
            await asyncio.to_thread(abandon, self.call, error)
            raise
        if self.call.wants_retry():
            await self.upstream.aclose()
            yield await self.retry()

    def close(self) -> None:
        self.upstream.close()
        self.call.abandon(CLIENT_LEFT, "The application stopped reading.")

    async def aclose(self) -> None:
        await self.upstream.aclose()
        await asyncio.to_thread(self.call.abandon, CLIENT_LEFT, "The application stopped reading.")


class AsyncTransport:
    """`http` is httpx, or httpx2 for newer SDKs."""

    def __init__(self, http: Any, inner: Any, begin: Begin):
        self.http, self.inner, self.begin = http, inner, begin

    async def run(self, step: Callable[..., Any], *arguments: Any) -> Any:
        return await asyncio.to_thread(step, *arguments)

    async def send(self, request: Any) -> Any:
        return await self.inner.send(request, stream=True)

    async def read(self, response: Any) -> Any:
        return await response.aread()

    async def aclose(self) -> None:
        await self.inner.aclose()

    async def handle_async_request(self, request: Any) -> Any:
        call = None
        is_json = request.method == "POST" and "json" in request.headers.get("content-type", "")
        if is_json or request.method == "GET":
            path, headers = request.url.path, dict(request.headers)
            call = await self.run(self.begin, path, headers, request.content if is_json else b"")
        if not call:
            return await self.send(request)

        call.allow_retry_of_stream()
        first = body = None
        while body is None:
            try:
                upstream = await self.send(self.request_of(call, request))
                # A request that was refused may go again in another form.
                first = first if first and first.status_code == 200 else upstream
                if upstream is first and is_stream(call, upstream):
                    return self.stream_of(call, request, upstream)
                body = await self.run(call.finish, upstream.status_code, await self.read(upstream))
            except BaseException as error:
                if (body := abandon(call, error)) is None:
                    raise
        return self.response_of(call, first, content=body)

    def request_of(self, call: ModelCall, original: Any) -> Any:
        return self.http.Request(
            original.method,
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

    def stream_of(self, call: ModelCall, request: Any, upstream: Any) -> Any:
        async def retry() -> Any:
            try:
                second = await self.send(self.request_of(call, request))
                return await self.run(call.finish, second.status_code, await self.read(second))
            except BaseException as error:
                if (rest := abandon(call, error)) is None:
                    raise
                return rest

        bases = (RelayedStream, self.http.SyncByteStream, self.http.AsyncByteStream)
        stream = type("Stream", bases, {})(call, upstream, retry)
        return self.response_of(call, upstream, stream=stream)


class Transport(AsyncTransport):
    """The same steps, of which none here has anything to wait for."""

    async def run(self, step: Callable[..., Any], *arguments: Any) -> Any:
        return step(*arguments)

    async def send(self, request: Any) -> Any:
        return self.inner.send(request, stream=True)

    async def read(self, response: Any) -> Any:
        return response.read()

    def close(self) -> None:
        self.inner.close()

    def handle_request(self, request: Any) -> Any:
        return without_waiting(self.handle_async_request(request))


def is_stream(call: ModelCall, response: Any) -> bool:
    kind = response.headers.get("content-type")
    return bool(response.status_code == 200) and (
        any(one in kind for one in STREAM_TYPES) if kind else call.asks_for_stream()
    )


def client_around(inner: Any, begin: Begin) -> Any:
    """An HTTP client that sends through `inner`, so that its proxies, pool and hooks all still apply."""
    kind = next(one for one in type(inner).__mro__ if one.__module__.startswith("httpx"))
    http = importlib.import_module(kind.__module__.split(".")[0])
    transport = (AsyncTransport if kind is http.AsyncClient else Transport)(http, inner, begin)
    return kind(transport=transport, timeout=inner.timeout, trust_env=False)


def gemini_around(original: Any, begin: Begin) -> Any:
    """google-genai has no `copy`, and one client for both sync and async calls."""
    api = original._api_client
    options = api._http_options.model_copy(
        update={
            "httpx_client": client_around(api._httpx_client, begin),
            "httpx_async_client": api._async_httpx_client
            and client_around(api._async_httpx_client, begin),
        }
    )
    account = (
        {"api_key": api.api_key}
        if api.api_key
        else {"credentials": api._credentials, "project": api.project, "location": api.location}
    )
    wrapped = type(original)(vertexai=api.vertexai, http_options=options, **account)
    # The original closes its connections when it is collected.
    wrapped._api_client._wrapped_by_nowline = original
    return wrapped
