#pragma once

#include "language/grammar/cursor.hpp"
#include "language/language.hpp"

// The rules of Chinese, by topic. A read_ function moves its cursor only if it succeeds.
namespace nowline::language::zh {

extern const Language language;

// numbers.cpp
bool is_number(const Token& token);
/// 25, 二十五, 廿五 or 两千零八.
std::optional<double> read_number(Cursor& at);
/// A whole number from 0 to `most`.
std::optional<int> read_small_number(Cursor& at, int most);
/// 2026 or 二〇二六, read digit by digit.
struct Digits {
  std::int64_t value = 0;
  int count = 0;
};
std::optional<Digits> read_digits(Cursor& at);
/// With `loose`, also the shorter forms that only 近, 前 and the like allow: 3月, 7日.
std::optional<Amount> read_amount(Cursor& at, bool loose = false);

// days.cpp
Match named_day(Cursor at);
std::optional<Weekday> read_weekday(Cursor& at);
Match weekday_of(Cursor at, Match week);
Match with_weekday(Cursor at, Match day);

// dates.cpp
Match written_date(Cursor at);
Match with_bare_day(Cursor at, Match month);

// festivals.cpp
Match festival(Cursor at);
Match lunar_date(Cursor at);

// periods.cpp
Match period(Cursor at);
Match part_of(Cursor at, Match whole);

// offsets.cpp
Match offset(Cursor at);
Match offset_from(Cursor at, Match base);
Match duration(Cursor at);

// clock.cpp
bool time_piece(Cursor& at, TimeOfDay& time);

// ranges.cpp
Match shared_unit_range(Cursor at);
Match range(Cursor at);

// repeats.cpp
Match every_period(Cursor at);
Match recurrence(Cursor at);
Match comparison(Cursor at);

}  // namespace nowline::language::zh
