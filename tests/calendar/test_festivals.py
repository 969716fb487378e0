"""The rules of named days. The expected dates are from official and church calendars."""

import re
import tomllib
from datetime import date, timedelta

import pytest

from program import ROOT, nowline, operation

DATES = """
shrove_monday DE 2025-03-03 2026-02-16
fat_thursday DE 2025-02-27
first_advent DE 2022-11-27 2023-12-03 2024-12-01 2025-11-30
fourth_advent DE 2023-12-24 2025-12-21
repentance_day DE 2022-11-16 2023-11-22 2025-11-19
ascensione IT 2025-06-01
kings_day NL 2025-04-26 2026-04-27
prinsjesdag NL 2025-09-16
sinterklaas BE 2025-12-06
local_mothers_day ES 2025-05-04
local_mothers_day AR 2025-10-19
local_mothers_day FR 2023-06-04 2025-05-25
local_fathers_day DE 2025-05-29
local_fathers_day BR 2025-08-10
local_independence_day MX 2025-09-16
local_workers_day CA 2025-09-01
national_day BE 2025-07-21
setsubun JP 2017-02-03 2021-02-02 2024-02-03 2025-02-02
vernal_equinox_day JP 2022-03-21 2023-03-21 2025-03-20
autumnal_equinox_day JP 2008-09-23 2024-09-22 2025-09-23
marine_day JP 2021-07-22 2025-07-21
sports_day JP 2020-07-24 2025-10-13
seollal KR 1997-02-08 2025-01-29 2027-02-07 2028-01-27
chuseok KR 2024-09-17 2025-10-06
"""


def calendar_with(folder, festival, region):
    """One in which that day alone is off, so that a rule is tested apart from any language."""
    path = folder / "one.toml"
    path.write_text(
        f'version = 1\nregion = "{region}"\nyears = [[1990, 2040]]\nweekend = []\n'
        f'yearly = [{{ festival = "{festival}" }}]\n'
    )
    return "--calendar", path


@pytest.mark.parametrize("row", DATES.strip().splitlines())
def test_a_rule_gives_its_dates(row, tmp_path):
    festival, region, *days = row.split()
    own = calendar_with(tmp_path, festival, region)
    for day in map(date.fromisoformat, days):
        text = f"1 business day after {day - timedelta(1)}"
        reply = operation("resolve", *own, text=text, policy={"region": region})

        assert reply["range"]["start"] == str(day + timedelta(1))


@pytest.mark.parametrize(
    ("text", "region", "expected"),
    [
        ("Mother's Day 2025", "MX", "2025-05-10"),
        ("Father's Day 2025", "IT", "2025-03-19"),
        ("Labour Day 2025", "DE", "2025-05-01"),
        ("Independence Day 2025", "BR", "2025-09-07"),
        ("Korean New Year 2027", "US", "2027-02-07"),
        ("Chinese New Year 2027", "KR", "2027-02-06"),
    ],
)
def test_a_name_gives_the_date_for_the_region(text, region, expected):
    assert operation("resolve", text=text, policy={"region": region})["range"]["start"] == expected


def test_a_year_outside_the_rule_is_refused():
    assert "from 1962 to 2050" in operation("resolve", text="Chuseok 2060")["reason"]


def test_a_day_with_no_usual_date_has_none_in_another_region(tmp_path):
    done = nowline("now", *calendar_with(tmp_path, "local_mothers_day", "AQ"))

    assert done.returncode == 2
    assert "no date in AQ" in done.stderr


def test_every_word_names_a_festival():
    rules = tomllib.loads((ROOT / "data/calendars/festivals.toml").read_text(encoding="utf-8"))
    for path in ROOT.glob("data/language/*/*.words"):
        assert set(re.findall(r"festival=(\w+)", path.read_text(encoding="utf-8"))) <= set(rules)
