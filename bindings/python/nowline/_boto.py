"""The gateway's behaviour inside a boto3 client for Bedrock, whose own signer signs what is edited."""

import copy
import importlib
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from ._core import ModelCall
from ._transport import CLIENT_LEFT, Begin, abandon

# The signer adds its own.
OF_SIGNATURE = ("authorization", "x-amz-date", "x-amz-security-token", "x-amz-content-sha256")


class Body:
    """What botocore needs of an HTTP response's body."""

    def __init__(self, chunks: Iterator[bytes], call: ModelCall, upstream: Any):
        self.chunks, self.call, self.upstream = chunks, call, upstream
        self.unread = b""

    def stream(self, *_: Any, **__: Any) -> Iterator[bytes]:
        return (chunk for chunk in self.chunks if chunk)

    def read(self, size: int | None = None) -> bytes:
        self.unread += b"".join(self.chunks)
        taken = self.unread[:size]
        self.unread = self.unread[len(taken) :]
        return taken

    def close(self) -> None:
        self.upstream.raw.close()
        self.call.abandon(CLIENT_LEFT, "The application stopped reading.")


class Session:
    """Stands in for a client's HTTP session, and sends through it."""

    def __init__(self, client: Any, begin: Begin):
        self.inner, self.signer = client._endpoint.http_session, client._request_signer
        self.begin = begin
        self.aws = importlib.import_module("botocore.awsrequest")

    def close(self) -> None:
        self.inner.close()

    def send(self, request: Any) -> Any:
        headers = {name.lower(): text_of(value) for name, value in request.headers.items()}
        is_signed = headers.get("authorization", "").startswith("AWS4-")
        if is_signed:
            key = headers["authorization"].partition("Credential=")[2].partition("/")[0]
            headers = {name: headers[name] for name in headers if name not in OF_SIGNATURE}
            # A role's key is replaced every hour, so only a lasting one tells callers apart.
            headers["authorization"] = f"aws {key if key.startswith('AKIA') else ''}"
        body = request.body.encode() if isinstance(request.body, str) else request.body
        can_be_read = request.method == "POST" and isinstance(body, bytes | bytearray)
        call = self.begin(urlsplit(request.url).path, headers, bytes(body)) if can_be_read else None
        if not call:
            return self.inner.send(request)

        call.allow_retry_of_stream()
        first = reply = None
        while reply is None:
            try:
                upstream = self.send_edited(call, request, is_signed)
                # A request that was refused may go again in another form.
                first = first if first and first.status_code == 200 else upstream
                if upstream is first and upstream.status_code == 200 and call.asks_for_stream():
                    chunks = self.relayed(call, upstream, request, is_signed)
                    return self.response_of(call, upstream, chunks, {})
                reply = call.finish(upstream.status_code, upstream.content)
            except BaseException as error:
                if (reply := abandon(call, error)) is None:
                    raise
        return self.response_of(call, first, iter([reply]), {"content-length": str(len(reply))})

    def send_edited(self, call: ModelCall, original: Any, is_signed: bool) -> Any:
        headers = call.request_headers()
        if is_signed:
            del headers["authorization"]
        request = self.aws.AWSRequest(
            "POST", original.url, headers, call.request_body(), stream_output=original.stream_output
        )
        if is_signed:
            self.signer.sign("Converse", request)
        return self.inner.send(request.prepare())

    def relayed(
        self, call: ModelCall, upstream: Any, request: Any, is_signed: bool
    ) -> Iterator[bytes]:
        try:
            for chunk in upstream.raw.stream():
                yield call.relay(chunk)
                if call.wants_retry():
                    break
            else:
                yield call.finish_stream()
            if call.wants_retry():
                upstream.raw.close()
                second = self.send_edited(call, request, is_signed)
                yield call.finish(second.status_code, second.content) or b""
        except Exception as error:
            if (rest := abandon(call, error)) is None:
                raise
            yield rest

    def response_of(
        self, call: ModelCall, upstream: Any, chunks: Iterator[bytes], more: dict[str, str]
    ) -> Any:
        stale = ("content-length", "transfer-encoding")
        headers = {k.lower(): v for k, v in upstream.headers.items() if k.lower() not in stale}
        headers |= call.reply_headers() | more
        body = Body(chunks, call, upstream)
        return self.aws.AWSResponse(upstream.url, upstream.status_code, headers, body)


def text_of(value: str | bytes) -> str:
    return value.decode("latin-1") if isinstance(value, bytes) else value


def boto_around(original: Any, begin: Begin) -> Any:
    """A client has no `copy`, and looks for every missing attribute in one that it must have."""
    wrapped = object.__new__(type(original))
    wrapped.__dict__.update(original.__dict__)
    wrapped._endpoint = copy.copy(original._endpoint)
    wrapped._endpoint.http_session = Session(original, begin)
    return wrapped
