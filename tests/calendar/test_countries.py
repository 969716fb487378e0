"""Business days by country. The expected dates are from the countries' official calendars."""

import subprocess
import sys
from datetime import date, timedelta

import pytest

from program import ROOT, batch, operation


def day_after(day, region, *arguments):
    text = f"1 business day after {day}"
    return operation("resolve", *arguments, text=text, policy={"region": region})


def start_after(*question):
    return day_after(*question)["range"]["start"]


@pytest.mark.parametrize(
    ("region", "year", "expected"),
    [
        ("DE", 2025, "01-01 04-18 04-21 05-01 05-29 06-09 10-03 12-25 12-26"),
        ("FR", 2025, "01-01 04-21 05-01 05-08 05-29 06-09 07-14 08-15 11-11 12-25"),
        ("ES", 2025, "01-01 01-06 04-18 05-01 08-15 12-08 12-25"),
        ("IT", 2025, "01-01 01-06 04-21 04-25 05-01 06-02 08-15 12-08 12-25 12-26"),
        ("PT", 2025, "01-01 04-18 04-25 05-01 06-10 06-19 08-15 12-01 12-08 12-25"),
        ("BR", 2025, "01-01 04-18 04-21 05-01 11-20 12-25"),
        ("MX", 2025, "01-01 02-03 03-17 05-01 09-16 11-17 12-25"),
        ("NL", 2024, "01-01 03-29 04-01 05-09 05-20 12-25 12-26"),
        (
            "JP",
            2025,
            "01-01 01-13 02-11 02-24 03-20 04-29 05-05 05-06 07-21 08-11 09-15 09-23 10-13 11-03 "
            "11-24",
        ),
        (
            "KR",
            2024,
            "01-01 02-09 02-12 03-01 04-10 05-06 05-15 06-06 08-15 09-16 09-17 09-18 10-01 10-03 "
            "10-09 12-25",
        ),
    ],
)
def test_the_weekdays_off_in_a_year(region, year, expected):
    days = [date(year, 1, 1) + timedelta(count) for count in range(366)]
    weekdays = [day for day in days if day.year == year and day.weekday() < 5]
    request = {"op": "resolve", "policy": {"region": region}}
    replies = batch(
        {**request, "text": f"1 business day after {day - timedelta(1)}"} for day in weekdays
    )

    assert expected.split() == [
        f"{day:%m-%d}"
        for day, reply in zip(weekdays, replies, strict=True)
        if reply["range"]["start"] != str(day)
    ]


@pytest.mark.parametrize(
    ("region", "day", "expected"),
    [
        pytest.param("IL", "2025-01-09", "2025-01-12", id="Friday and Saturday off"),
        pytest.param("AE", "2021-11-11", "2021-11-14", id="before the weekend changed"),
        pytest.param("AE", "2022-11-10", "2022-11-11", id="after the weekend changed"),
        pytest.param("HK", "2025-04-17", "2025-04-22", id="general holidays"),
        pytest.param("HU", "2024-08-02", "2024-08-03", id="make-up day"),
        pytest.param("TW", "2025-02-07", "2025-02-08", id="make-up day after New Year"),
        pytest.param("CN", "2026-02-13", "2026-02-14", id="China's own file"),
        pytest.param("TR", "2024-04-09", "2024-04-15", id="a feast whose date is known"),
        pytest.param("SA", "2035-07-01", "2035-07-02", id="far from any estimate"),
    ],
)
def test_the_next_business_day(region, day, expected):
    assert start_after(day, region) == expected


@pytest.mark.parametrize(
    ("region", "day", "reason"),
    [
        ("DE", "2009-06-01", "no published arrangement for 2009"),
        ("DE", "2041-06-03", "no published arrangement for 2041"),
        ("IN", "2036-06-02", "no published arrangement for 2036"),
        ("BV", "2026-06-01", "no business-day calendar"),
        # Eid al-Fitr is expected on about February 5.
        ("SA", "2030-02-03", "only an estimate"),
    ],
)
def test_what_is_not_known_is_refused(region, day, reason):
    reply = day_after(day, region)

    assert reply["status"] == "unsupported"
    assert reason in reply["reason"]


@pytest.fixture
def calendar(tmp_path):
    def write(region, text):
        path = tmp_path / "own.toml"
        path.write_text(f'version = 1\nregion = "{region}"\n{text}\n')
        return "--calendar", path

    return write


def test_a_file_replaces_the_years_that_it_lists(calendar):
    own = calendar(
        "DE", 'years = [2025]\nyearly = [{ festival = "new_year", substitute = "next" }]'
    )

    assert start_after("2024-12-31", "DE", *own) == "2025-01-02"
    assert start_after("2025-10-02", "DE", *own) == "2025-10-03"
    assert start_after("2024-10-02", "DE", *own) == "2024-10-04"
    assert start_after("2025-12-31", "DE", *own) == "2026-01-02"


def test_a_file_without_years_adds_days(calendar):
    own = calendar("DE", 'yearly = [{ festival = "corpus_christi" }]')

    assert start_after("2025-06-18", "DE", *own) == "2025-06-20"
    assert start_after("2025-10-02", "DE", *own) == "2025-10-06"


def test_a_file_settles_unsure_days(calendar):
    own = calendar("SA", "holidays = [{ from = 2030-02-04, to = 2030-02-07, work = [2030-02-10] }]")

    assert start_after("2030-02-03", "SA", *own) == "2030-02-10"


def test_the_table_is_what_its_script_writes():
    program = "import holiday_data; print(*holiday_data.lines(), sep='\\n')"
    written = subprocess.check_output([sys.executable, "-Bc", program], cwd=ROOT / "scripts")

    assert written.splitlines() == (ROOT / "data/calendars/countries.txt").read_bytes().splitlines()
