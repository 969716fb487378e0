"""Results, whose fields become Python values as they are read."""

from collections.abc import Callable
from datetime import date, datetime, tzinfo
from functools import cache
from types import UnionType
from typing import Any, Self, get_args, get_origin, get_type_hints
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

Converter = Callable[[Any, str], Any]


@cache
def zone_named(name: str) -> tzinfo:
    offset = datetime.strptime(name, "%z").tzinfo if name[0] in "+-" else None
    return offset or ZoneInfo(name)


def local_time(text: str, zone: str) -> datetime:
    """Python's own zone data may be older than nowline's. Where they differ, the offset stays."""
    given = datetime.fromisoformat(text)
    try:
        local = given.astimezone(zone_named(zone))
    except ZoneInfoNotFoundError:
        return given
    return local if text.endswith("Z") or local.utcoffset() == given.utcoffset() else given


class Record:
    __slots__ = ("_fields", "_zone")

    def __init__(self, fields: dict[str, Any], zone: str):
        self._fields = fields
        self._zone = fields.get("time_zone", zone)

    def __init_subclass__(cls) -> None:
        for name, kind in get_type_hints(cls).items():
            setattr(cls, name, field(name.rstrip("_"), converter_for(kind)))

    def to_dict(self) -> dict[str, Any]:
        """As the HTTP API spells it."""
        return self._fields

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._fields == other._fields

    def __repr__(self) -> str:
        values = ((name, getattr(self, name)) for name in type(self).__annotations__)
        return (
            f"{type(self).__name__}({', '.join(f'{n}={v!r}' for n, v in values if v is not None)})"
        )

    def __reduce__(self) -> tuple[type[Self], tuple[dict[str, Any], str]]:
        return type(self), (self._fields, self._zone)


def field(key: str, convert: Converter) -> property:
    def read(record: Record) -> Any:
        value = record._fields.get(key)
        return None if value is None else convert(value, record._zone)

    return property(read)


def converter_for(kind: Any) -> Converter:
    if get_origin(kind) is UnionType:
        return converter_for(get_args(kind)[0])
    if get_origin(kind) is list:
        element = converter_for(get_args(kind)[0])
        return lambda values, zone: [element(value, zone) for value in values]
    if get_origin(kind) is dict:
        element = converter_for(get_args(kind)[1])
        return lambda values, zone: {key: element(value, zone) for key, value in values.items()}
    if isinstance(kind, type) and issubclass(kind, Record):
        return kind

    converters: dict[Any, Converter] = {
        date: lambda text, _: date.fromisoformat(text),
        datetime: local_time,
        tzinfo: lambda name, _: zone_named(name),
    }
    return converters.get(kind, lambda value, _: value)
