from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import Protocol

from . import _core
from ._errors import InvalidInput


def aware(instant: datetime | str) -> datetime:
    try:
        read = instant if isinstance(instant, datetime) else datetime.fromisoformat(instant)
    except (TypeError, ValueError) as error:
        raise InvalidInput(f"{instant!r} is not an instant.", "invalid_as_of") from error
    if read.utcoffset() is None:
        raise InvalidInput(
            f"{read} is naive, so it names no instant. Give it a tzinfo.", "invalid_as_of"
        )
    return read


class Clock(Protocol):
    def now(self) -> datetime: ...


class SystemClock:
    def now(self) -> datetime:
        return datetime.fromtimestamp(0, UTC) + timedelta(milliseconds=_core.system_milliseconds())


class FixedClock:
    def __init__(self, instant: datetime | str):
        # In UTC, adding an hour adds an hour, whatever the clocks do.
        self._instant = aware(instant).astimezone(UTC)

    def now(self) -> datetime:
        return self._instant


class ManualClock(FixedClock):
    """Moves only when a test moves it."""

    def set(self, instant: datetime | str) -> None:
        self._instant = aware(instant).astimezone(UTC)

    def advance(self, step: timedelta) -> None:
        self._instant += step


stand_ins: list[Clock] = []


@contextmanager
def use_clock(clock: Clock) -> Iterator[None]:
    """Stands in for the system clock, in nowline alone, wherever no other clock was given."""
    stand_ins.append(clock)
    try:
        yield
    finally:
        stand_ins.remove(clock)
