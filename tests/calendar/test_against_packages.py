"""The calendars, day by day, against packages that were made independently of ours."""

from datetime import date, timedelta

import chinese_calendar
import holidays
import pytest
import sxtwl
from lunar_python import Lunar, LunarYear

from program import batch, nowline, result_of

TERMS = "小寒大寒立春雨水惊蛰春分清明谷雨立夏小满芒种夏至小暑大暑立秋处暑白露秋分寒露霜降立冬小雪大雪冬至"


def starts_of(texts, **fields):
    replies = batch({"op": "resolve", "text": text, **fields} for text in texts)
    return [reply.get("range", {}).get("start") for reply in replies]


def differences(expected):
    found = starts_of(expected)
    return {text: day for text, day in zip(expected, found, strict=True) if day != expected[text]}


def england(years):
    return holidays.country_holidays("GB", subdiv="ENG", years=years)


def federal(years):
    """Those in the statute. Closings by executive order bind no one but the government."""
    days = holidays.country_holidays("US", years=years, categories="government")
    closings = ("Christmas Eve", "Day After Christmas", "National Day of Mourning")
    return {
        day for day, name in days.items() if not name.startswith(closings) or "observed" in name
    }


@pytest.mark.parametrize(
    ("region", "years", "days_off"),
    [
        ("US", range(1978, 2100), federal),
        ("GB", range(1978, 2100), england),
        ("CN", range(2007, 2027), None),
    ],
)
def test_business_days(region, years, days_off):
    first, last = date(years[0], 1, 1), date(years[-1], 12, 31)
    days = [first + timedelta(count) for count in range((last - first).days + 1)]
    if days_off:
        off = days_off(years)
        expected = {day for day in days if day.weekday() < 5 and day not in off}
    else:
        expected = set(filter(chinese_calendar.is_workday, days))

    following = starts_of(
        (f"1 business day after {day - timedelta(1)}" for day in days), policy={"region": region}
    )
    ours = {day for day, start in zip(days, following, strict=True) if start == str(day)}

    assert sorted(map(str, ours ^ expected)) == []


def lunar_months():
    for year in range(1901, 2100):
        for month in LunarYear.fromYear(year).getMonthsInYear():
            number = month.getMonth()
            yield f"农历{year}年{'闰' * (number < 0)}{abs(number)}月初一", year, number


def iso(day):
    return str(date(day.getSolarYear(), day.getSolarMonth(), day.getSolarDay()))


def test_lunar_months_by_sxtwl():
    expected = {
        text: iso(sxtwl.fromLunar(year, abs(month), 1, month < 0))
        for text, year, month in lunar_months()
    }

    assert differences(expected) == {}


def test_lunar_months_by_lunar_python():
    expected = {
        text: Lunar.fromYmd(year, month, 1).getSolar().toYmd()
        for text, year, month in lunar_months()
    }

    # That new moon falls within seconds of midnight, and the two packages disagree on its day.
    assert differences(expected) == {"农历2057年9月初一": "2057-09-28"}


def test_solar_terms_by_lunar_python():
    expected = {}
    for year in range(1901, 2100):
        table = Lunar.fromYmd(year, 6, 1).getJieQiTable()
        for name in (TERMS[index : index + 2] for index in range(0, len(TERMS), 2)):
            expected[f"{year}年{name}"] = table["DONG_ZHI" if name == "冬至" else name].toYmd()

    assert differences(expected) == {}


def test_an_unpublished_year_is_refused_until_its_calendar_is_added(tmp_path):
    question = ("resolve", "2031年的第一个工作日")
    (tmp_path / "cn.toml").write_text(
        'version = 1\nregion = "CN"\nyears = [2031]\n'
        'holidays = [{name = "元旦", from = 2031-01-01, to = 2031-01-03, work = [2031-01-04]}]\n',
        encoding="utf-8",
    )

    assert "--calendar" in result_of(*question)["reason"]
    assert (
        result_of(*question, "--calendar", tmp_path / "cn.toml")["range"]["start"] == "2031-01-04"
    )


@pytest.mark.parametrize(
    "mistake", ['holydays = []\nregion = "CN"', 'region = "ＣＮ"', 'region = ""']
)
def test_a_mistake_in_a_calendar_names_its_line(mistake, tmp_path):
    (tmp_path / "cn.toml").write_text(f"version = 1\nyears = [2031]\n{mistake}\n")
    done = nowline("now", "--calendar", tmp_path / "cn.toml")

    assert done.returncode == 2
    assert "line 3" in done.stderr
