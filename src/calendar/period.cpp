#include "calendar/period.hpp"

#include <algorithm>
#include <array>

#include "text/text.hpp"

namespace nowline::calendar {
namespace {

constexpr std::array<std::string_view, 19> unit_names = {
    "second",  "minute",      "hour",           "day",      "business_day",
    "weekend", "workweek",    "week",           "iso_week", "ten_days",
    "month",   "quarter",     "fiscal_quarter", "half",     "fiscal_half",
    "year",    "fiscal_year", "decade",         "century"};

int floor_div(int value, int divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

Period months_period(int length, int first_month, Date date, int offset) {
  const int months = date.year() * 12 + date.month() - first_month;
  const int start = (floor_div(months, length) + offset) * length + first_month;
  return {Date::first_of(0, start), Date::first_of(0, start + length) - 1};
}

Period ten_days_period(Date date, int offset) {
  const int thirds = std::min((date.day() - 1) / 10, 2) + offset;
  const int months = floor_div(thirds, 3);
  const int third = thirds - months * 3;
  const Period month = months_period(1, 1, date, months);
  return {month.first + third * 10, third == 2 ? month.last : month.first + third * 10 + 9};
}

// The day that decides which month or year a period belongs to.
Date deciding_day(Unit unit, Period period) {
  const bool is_week = unit == Unit::week || unit == Unit::iso_week || unit == Unit::workweek;
  return is_week ? period.first + 3 : period.first;
}

}  // namespace

std::string_view name_of(Unit unit) {
  return unit_names.at(static_cast<std::size_t>(unit));
}

std::optional<Unit> unit_named(std::string_view name) {
  const auto* found = std::ranges::find(unit_names, name);
  return found == unit_names.end() ? std::nullopt : std::optional(Unit(found - unit_names.begin()));
}

std::optional<Weekday> weekday_named(std::string_view name) {
  for (int number = 1; number <= 7; ++number) {
    if (text::lower(name_of(Weekday(number))) == text::lower(name)) {
      return Weekday(number);
    }
  }
  return std::nullopt;
}

int months_in(Unit unit) {
  switch (unit) {
    case Unit::month:
      return 1;
    case Unit::quarter:
    case Unit::fiscal_quarter:
      return 3;
    case Unit::half:
    case Unit::fiscal_half:
      return 6;
    case Unit::year:
    case Unit::fiscal_year:
      return 12;
    case Unit::decade:
      return 120;
    case Unit::century:
      return 1200;
    default:
      return 0;
  }
}

Period period_of(Unit unit, Date date, int offset, const PeriodRules& rules) {
  const auto days_of_week = [&](Weekday week_start, int first, int last) {
    const Date start = date.on_or_before(week_start) + offset * 7;
    return Period{start + first, start + last};
  };

  switch (unit) {
    case Unit::weekend:
      return days_of_week(Weekday::monday, 5, 6);
    case Unit::workweek:
      return days_of_week(Weekday::monday, 0, 4);
    case Unit::iso_week:
      return days_of_week(Weekday::monday, 0, 6);
    case Unit::week:
      return days_of_week(rules.week_start, 0, 6);
    case Unit::ten_days:
      return ten_days_period(date, offset);
    case Unit::fiscal_quarter:
    case Unit::fiscal_half:
    case Unit::fiscal_year:
      return months_period(months_in(unit), rules.fiscal_year_start, date, offset);
    default:
      return unit >= Unit::month ? months_period(months_in(unit), 1, date, offset)
                                 : Period{date + offset, date + offset};
  }
}

std::optional<Period> nth_period(Unit unit, int index, Period whole, const PeriodRules& rules) {
  if (index == 0 || std::abs(index) > whole.length()) {
    return std::nullopt;
  }

  if (const int months = months_in(unit); months > 0) {
    // Counted from the whole's own edge, so that a fiscal year has quarters of its own.
    if (std::abs(index) > whole.length() / (28 * months)) {
      return std::nullopt;
    }
    const Date first = index > 0 ? whole.first.plus_months((index - 1) * months)
                                 : (whole.last + 1).plus_months(index * months);
    const Period period{first, first.plus_months(months) - 1};
    return whole.contains(period.first) && whole.contains(period.last) ? std::optional(period)
                                                                       : std::nullopt;
  }

  const Date edge = index > 0 ? whole.first : whole.last;
  const int step = index > 0 ? 1 : -1;
  const bool edge_counts = whole.contains(deciding_day(unit, period_of(unit, edge, 0, rules)));
  const Period period = period_of(unit, edge, edge_counts ? index - step : index, rules);
  return whole.contains(deciding_day(unit, period)) ? std::optional(period) : std::nullopt;
}

std::optional<Date> nth_weekday(Weekday weekday, int index, Period whole) {
  if (index == 0 || std::abs(index) > whole.length()) {
    return std::nullopt;
  }
  const Date date = index > 0 ? whole.first.on_or_after(weekday) + (index - 1) * 7
                              : whole.last.on_or_before(weekday) + (index + 1) * 7;
  return whole.contains(date) ? std::optional(date) : std::nullopt;
}

}  // namespace nowline::calendar
