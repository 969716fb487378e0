"""The nowline server's HTTP API. The server has the clock, and all that is known of time."""

import json
from collections.abc import Mapping
from typing import Any

import httpx

TIMEOUT_SECONDS = 30


class NowlineError(Exception):
    """Dify shows and logs the message, so it never holds the token or the URL."""


def call(credentials: Mapping[str, Any], operation: str, fields: Mapping[str, Any]) -> Any:
    base_url, token, zone = (
        str(credentials.get(name) or "").strip() for name in ("base_url", "token", "time_zone")
    )
    if not base_url.lower().startswith(("http://", "https://")):
        raise NowlineError("The nowline server's URL must begin with http:// or https://.")
    if not (token.isascii() and token.isprintable()):
        raise NowlineError("The token has a character that an HTTP header cannot hold.")

    # The URL that the model provider was given will do as well.
    root = base_url.rstrip("/").removesuffix("/v1").removesuffix("/nowline")
    headers = {"Content-Type": "application/json"}
    if token:
        headers["Authorization"] = f"Bearer {token}"
    try:
        response = httpx.post(
            f"{root}/nowline/v1/{operation}",
            content=json.dumps({"time_zone": zone, **fields} if zone else dict(fields)),
            headers=headers,
            timeout=TIMEOUT_SECONDS,
        )
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        # The SDK sends Dify the whole traceback, and httpx's own message may quote the request.
        raise NowlineError(
            f"The nowline server could not be reached ({type(error).__name__})."
        ) from None
    return result_of(response)


def result_of(response: httpx.Response) -> Any:
    try:
        body = response.json()
    except ValueError:
        body = None
    match body:
        case {"as_of": _} if response.is_success:
            return body
        case {"error": {"code": str(code), "message": str(message)}}:
            raise NowlineError(f"{code}: {message}")
    raise NowlineError(
        f"The reply (HTTP {response.status_code}) is not a nowline server's. Check the URL."
    )
