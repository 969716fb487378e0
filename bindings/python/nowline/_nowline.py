import functools
import inspect
from collections.abc import Callable
from datetime import tzinfo
from typing import Any, Literal, TypeVar, cast

from ._boto import boto_around
from ._caller import json_of
from ._core import ModelCall
from ._errors import InvalidInput
from ._transport import client_around, gemini_around
from .operations import Operations

Client = TypeVar("Client")
Returned = TypeVar("Returned")


class Nowline(Operations):
    """Every operation, over one clock and one set of settings. Threads may share it."""

    def wrap(
        self,
        client: Client,
        *,
        time_zone: tzinfo | str | None = None,
        locale: str | None = None,
        check: Literal["off", "flag", "annotate", "retry", "block"] | None = None,
        collection: str | None = None,
        profile: str | None = None,
    ) -> Client:
        """A copy of an OpenAI, Anthropic, Gemini or boto3 client that behaves as if behind the gateway.

        One request can still say otherwise, with x-nowline headers in its `extra_headers`.
        """
        sdk: Any = client
        is_gemini = hasattr(sdk, "_api_client") and hasattr(sdk, "aio")
        is_boto = hasattr(sdk, "_request_signer") and hasattr(sdk, "converse")
        if not is_gemini and not is_boto and not (hasattr(sdk, "_client") and hasattr(sdk, "copy")):
            raise InvalidInput(
                f"wrap takes an OpenAI, Anthropic, google.genai or bedrock-runtime client, not a {type(client).__name__}."
            )
        self.now(time_zone=time_zone, locale=locale)  # A bad zone is refused now.
        options = {
            "time-zone": time_zone,
            "locale": locale,
            "check": check,
            "collection": collection,
            "profile": profile,
        }
        usual = {f"x-nowline-{name}": str(value) for name, value in options.items() if value}

        def begin(path: str, headers: dict[str, str], body: bytes) -> ModelCall | None:
            frozen = {"x-nowline-as-of": json_of(at)} if (at := self._frozen_at()) else {}
            return self._engine.begin(path, usual | frozen | headers, body)

        if is_boto:
            return cast(Client, boto_around(sdk, begin))
        if is_gemini:
            return cast(Client, gemini_around(sdk, begin))
        return cast(Client, sdk.copy(http_client=client_around(sdk._client, begin)))

    def stamped(self, tool: Callable[..., Returned]) -> Callable[..., Returned]:
        """Calls a tool with `as_of` (a datetime) and `time_zone` (a tzinfo), whichever of them it takes.

        They leave its signature, so that a model is never asked for them, and replace any that it sends.
        """
        signature = inspect.signature(tool)
        takes_any = any(one.kind is one.VAR_KEYWORD for one in signature.parameters.values())
        names = [
            name for name in ("as_of", "time_zone") if takes_any or name in signature.parameters
        ]
        if not names:
            raise InvalidInput(f"{tool.__name__} takes neither as_of nor time_zone.")

        def call(*arguments: Any, **named: Any) -> Any:
            now = self.now()
            return tool(*arguments, **named | {name: getattr(now, name) for name in names})

        async def call_async(*arguments: Any, **named: Any) -> Any:
            return await call(*arguments, **named)

        wrapper: Any = functools.wraps(tool)(
            call_async if inspect.iscoroutinefunction(tool) else call
        )
        wrapper.__signature__ = signature.replace(
            parameters=[p for p in signature.parameters.values() if p.name not in names]
        )
        wrapper.__annotations__ = {
            name: kind for name, kind in tool.__annotations__.items() if name not in names
        }
        return cast(Callable[..., Returned], wrapper)
