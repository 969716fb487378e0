#pragma once

#include <optional>
#include <string_view>

#include "nowline/date.hpp"

namespace nowline::calendar {

/// From the shortest to the longest.
enum class Unit {
  second,
  minute,
  hour,
  day,
  business_day,
  weekend,
  workweek,
  week,
  iso_week,
  ten_days,  // 旬: days 1 to 10, 11 to 20, or the rest of a month
  month,
  quarter,
  fiscal_quarter,
  half,
  fiscal_half,
  year,
  fiscal_year,
  decade,
  century,
};

std::string_view name_of(Unit unit);
std::optional<Unit> unit_named(std::string_view name);
std::optional<Weekday> weekday_named(std::string_view name);

/// 0 for the units shorter than a month.
int months_in(Unit unit);

/// A run of whole days with both ends included.
struct Period {
  Date first;
  Date last;

  int length() const { return last - first + 1; }
  bool contains(Date date) const { return first <= date && date <= last; }

  friend bool operator==(const Period&, const Period&) = default;
};

struct PeriodRules {
  Weekday week_start = Weekday::monday;
  int fiscal_year_start = 1;
};

/// The period that holds `date`, or the one `offset` periods from it. For a weekend or a working
/// week, that is the one of the Monday-to-Sunday week. `unit` is a day or longer.
Period period_of(Unit unit, Date date, int offset, const PeriodRules& rules);

/// The `index`th period of `whole`, from 1, or from its end if negative. A week belongs to the
/// period that holds most of its days, as in ISO 8601, and a weekend to that of its Saturday.
std::optional<Period> nth_period(Unit unit, int index, Period whole, const PeriodRules& rules);

/// The `index`th Friday, say, of `whole`, counted likewise.
std::optional<Date> nth_weekday(Weekday weekday, int index, Period whole);

}  // namespace nowline::calendar
