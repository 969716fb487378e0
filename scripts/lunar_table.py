"""Print data/calendars/lunar.txt, as the sxtwl package computes it."""

import sxtwl

HEADER = """\
# The Chinese calendar. Written by scripts/lunar_table.py from the calculations of sxtwl.
# Each line is a lunar year: its first day; the month after which the leap month falls, or 0; each
# month's size in order (L is 30 days, s is 29); then the day of the month of each solar term in
# that Gregorian year, two to a month from January."""


def line_for(year: int) -> str:
    first = sxtwl.fromLunar(year, 1, 1, False)
    leap = sxtwl.getRunMonth(year)
    months = sorted([(month, False) for month in range(1, 13)] + [(leap, True)] * bool(leap))
    sizes = "".join("L" if sxtwl.getLunarMonthNum(year, *month) == 30 else "s" for month in months)

    terms = []
    day = sxtwl.fromSolar(year, 1, 1)
    while day.getSolarYear() == year:
        if day.hasJieQi():
            terms.append(str(day.getSolarDay()))
        day = day.after(1)

    start = f"{year}-{first.getSolarMonth():02}-{first.getSolarDay():02}"
    return f"{start} {leap:2} {sizes:13} {' '.join(terms)}"


if __name__ == "__main__":
    print(HEADER, *map(line_for, range(1900, 2100)), sep="\n")
