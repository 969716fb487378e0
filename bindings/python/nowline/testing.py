"""A pytest plugin, which installing the package turns on."""

from collections.abc import Iterator
from datetime import tzinfo
from typing import Any

import pytest

from . import ManualClock, boundaries, use_clock


@pytest.fixture
def nowline_clock() -> Iterator[ManualClock]:
    """Freezes nowline's clock, and nothing else, two minutes before a Monday in UTC."""
    with use_clock(clock := ManualClock("2026-03-22T23:58:00Z")):
        yield clock


def boundary_params(time_zone: tzinfo | str, year: int) -> list[Any]:
    """For `pytest.mark.parametrize("instant", ...)`: aware datetimes, with their names as ids."""
    return [
        pytest.param(one.at, id=one.name)
        for one in boundaries(year=year, time_zone=time_zone).boundaries
    ]
