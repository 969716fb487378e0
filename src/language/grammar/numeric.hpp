#pragma once

#include "language/grammar/cursor.hpp"

// Dates, times and numbers in digits, which are the same in every language.
namespace nowline::language {

/// 2026-03-23, 23.03.2026, 3/23, 20260323, 2026-W13, Q1, FY26, 2026, T+2, or a user's term.
Match numeric_point(Cursor at);

Match four_digit_year(Cursor at);

/// 20260323T103000Z.
Match compact_timestamp(Cursor at);

/// 2026-03-01/2026-03-31, 2026-03-01/P1M, P10D/2026-03-31, and the like with times.
Match iso_interval(Cursor at);

/// 1,000 or 2.5.
std::optional<double> read_decimal(Cursor& at);

/// 10:30, or 10:30:15.250.
std::optional<ClockTime> read_digital_clock(Cursor& at);

/// A zone after or before a clock time: Z, +08:00, UTC+8, Europe/Paris, (PT), 北京时间.
bool read_zone(Cursor& at, TimeOfDay& time);

}  // namespace nowline::language
