#pragma once

#include <optional>

#include "calendar/period.hpp"

// The Chinese calendar, from a table: no formula reproduces the published one on every day.
namespace nowline::calendar {

constexpr int first_lunar_year = 1901;
constexpr int last_lunar_year = 2099;

/// A lunar year has the number of the Gregorian year in which it begins. Nothing if the year has no
/// such leap month or is not in the table, which starts with the year that ends in February 1901.
std::optional<Period> lunar_month(int year, int month, bool leap);

/// One of the 24 solar terms, from 0 (小寒, in January) to 23 (冬至).
std::optional<Date> solar_term(int year, int term);

}  // namespace nowline::calendar
