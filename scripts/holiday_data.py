"""Writes data/calendars/countries.txt from the package holidays, as tests/requirements.txt pins it.

build/venv/bin/python scripts/holiday_data.py
"""

import inspect
import warnings
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from importlib.metadata import distribution
from itertools import groupby, islice
from pathlib import Path

import holidays

HEADER = """\
# National public holidays. Written by scripts/holiday_data.py from holidays {version}
# (https://github.com/vacanza/holidays), whose licence follows.
#
{licence}
#
# Each line is a country, its weekend (1 is Monday), and YEAR/OFF/WORKED/UNSURE for each year that
# is known. Those three list days of the year, from 1, singly or as FIRST-LAST.
version 1"""

YEARS = range(2010, 2041)
OWN_FILES = {"CN", "GB", "US"}
# The package's tables of Hindu and Nepali festivals end here, and later years would lack them.
LAST_YEARS = {"BT": 2035, "FJ": 2035, "GY": 2035, "IN": 2035, "MU": 2035, "NP": 2032, "SR": 2035}
# The package has Sunday alone, the day of rest in law, but offices close on Saturday too.
CLOSED_ON_SATURDAY = {"HK", "PY", "VE"}
# Hong Kong's offices keep the general holidays, which are more than the statutory ones.
CATEGORIES = {"HK": "optional"}
# How many working days on either side of an estimated holiday it may yet fall on.
MARGIN = 2


def days_of(year: int) -> list[date]:
    first = date(year, 1, 1)
    return [first + timedelta(count) for count in range((date(year + 1, 1, 1) - first).days)]


def listed(days: Iterable[date]) -> str:
    numbers = sorted(day.timetuple().tm_yday for day in days)
    runs = (
        [number for _, number in run]
        for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    )
    return ",".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


class Country:
    def __init__(self, code: str) -> None:
        self.code = code
        kind = type(holidays.country_holidays(code))
        # Some countries mark their estimates only when asked to.
        marks = {"islamic_show_estimated"} & set(inspect.signature(kind).parameters)
        self.source = kind(
            years=range(YEARS.start - 1, YEARS.stop + 1),
            expand=False,
            language="en_US",
            categories=CATEGORIES.get(code),
            **dict.fromkeys(marks, True),  # type: ignore[arg-type]
        )
        self.holidays = {
            day
            for day in self.source
            if any("estimated" not in name for name in self.source.get_list(day))
        }
        self.estimates = {day for day, name in self.source.items() if "estimated" in name}
        self.weekend = {day.isoweekday() for day in days_of(YEARS[-1]) if self.rests_on(day)}

    def rests_on(self, day: date) -> bool:
        """By the weekend of that time, which some countries have since changed."""
        if self.code in CLOSED_ON_SATURDAY and day.isoweekday() == 6:
            return True
        return self.source.is_weekend(day) and day not in self.source.weekend_workdays

    def may_work_on(self, day: date) -> bool:
        return not self.rests_on(day) and day not in self.holidays

    def unsure_days(self) -> Iterator[date]:
        yield from filter(self.may_work_on, self.estimates)
        for estimate in self.estimates:
            for step in (-1, 1):
                beside = (estimate + timedelta(step * count) for count in range(1, 30))
                yield from islice(filter(self.may_work_on, beside), MARGIN)

    def years(self) -> Iterator[str]:
        unsure = set(self.unsure_days())
        last = LAST_YEARS.get(self.code, YEARS[-1])
        for year in sorted({day.year for day in self.source if YEARS[0] <= day.year <= last}):
            days = days_of(year)
            weekend = {day for day in days if day.isoweekday() in self.weekend}
            works = set(filter(self.may_work_on, days))
            # Holidays at the weekend are kept, for a user's file may give another weekend.
            off = (set(days) - works - weekend) | self.holidays.intersection(days)
            lists = (off, works & weekend - unsure, works & unsure)
            yield "/".join([str(year), *map(listed, lists)]).rstrip("/")


def lines() -> Iterator[str]:
    package = distribution("holidays")
    licence = (package.read_text("licenses/LICENSE") or "").splitlines()
    yield HEADER.format(
        version=package.version, licence="\n".join(f"# {line}".rstrip() for line in licence)
    )
    for code in sorted(set(holidays.list_supported_countries(include_aliases=False)) - OWN_FILES):
        country = Country(code)
        if years := list(country.years()):
            yield " ".join([code, "".join(map(str, sorted(country.weekend))), *years])


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "Requested Holidays are available only")
    path = Path(__file__).parent.parent / "data/calendars/countries.txt"
    path.write_text("".join(f"{line}\n" for line in lines()), encoding="utf-8")
