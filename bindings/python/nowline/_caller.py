import json
import os
from collections.abc import Mapping
from datetime import date, datetime, timezone, tzinfo
from functools import cached_property
from typing import Any, TypedDict, TypeVar
from zoneinfo import ZoneInfo

from . import _core
from ._clocks import Clock, aware, stand_ins
from ._errors import InvalidInput, error_for
from ._record import Record

Result = TypeVar("Result", bound=Record)


class Context(TypedDict, total=False):
    """What every operation takes."""

    as_of: datetime | str | None
    time_zone: tzinfo | str | None
    locale: str | None
    policy: Mapping[str, Any] | None


def json_of(value: Any) -> Any:
    if isinstance(value, datetime):
        return aware(value).isoformat()
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, ZoneInfo | timezone | os.PathLike):
        return str(value)
    if isinstance(value, Record):
        return value.to_dict()
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):  # A numpy vector or number.
        return value.tolist()
    raise InvalidInput(f"nowline cannot take a {type(value).__name__}.")


encode = json.JSONEncoder(default=json_of, ensure_ascii=False, allow_nan=False).encode


class Caller:
    def __init__(self, *, clock: Clock | None = None, **settings: Any):
        """`settings` are those of docs/settings.md, such as time_zone, locale and data_dir."""
        self._clock = clock
        self._settings = [
            (key, str(one))
            for key, value in settings.items()
            for one in (value if isinstance(value, list) else [value])
            if one is not None
        ]
        if settings:
            _ = self._engine  # A bad setting is refused now.

    @cached_property
    def _engine(self) -> _core.Engine:
        return _core.Engine(self._settings)

    def _frozen_at(self) -> datetime | None:
        """None if the engine is to read the system clock itself."""
        clock = self._clock or (stand_ins[-1] if stand_ins else None)
        return clock.now() if clock else None

    def _run(
        self, operation: str, kind: type[Result], fields: dict[str, Any], context: Context
    ) -> Result:
        fields.update(context)
        if fields.get("as_of") is None and (frozen := self._frozen_at()):
            fields["as_of"] = frozen
        try:
            request = encode(fields).encode()
        except InvalidInput:
            raise
        except (TypeError, ValueError, RecursionError) as error:
            raise InvalidInput(f"{operation} cannot take this: {error}") from error

        reply = json.loads(self._engine.run(operation, request))
        if "error" in reply:
            raise error_for(**reply["error"])
        return kind(reply, reply["time_zone"])
