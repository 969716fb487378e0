#pragma once

#include "language/grammar/cursor.hpp"
#include "language/language.hpp"

// The rules of English, by topic. A read_ function moves its cursor only if it succeeds.
namespace nowline::language::en {

extern const Language language;

// numbers.cpp
std::optional<std::int64_t> read_spelled_below_100(Cursor& at);
std::optional<double> read_cardinal(Cursor& at);
std::optional<int> read_ordinal(Cursor& at);
std::optional<int> read_day_number(Cursor& at);
std::optional<Amount> read_amount(Cursor& at);

// days.cpp
/// Whether a word such as "previous" or "following" may count from a time mentioned earlier.
bool refers_back(const Token& word);
Match named_day(Cursor at);
Match with_weekday(Cursor at, Match day);

// dates.cpp
Match written_date(Cursor at);

// periods.cpp
Match period(Cursor at);

// offsets.cpp
Match offset(Cursor at);
Match duration(Cursor at);

// clock.cpp
bool time_piece(Cursor& at, TimeOfDay& time);

// ranges.cpp
Match range(Cursor at);

// repeats.cpp
Match every_period(Cursor at);
Match recurrence(Cursor at);
Match comparison(Cursor at);

}  // namespace nowline::language::en
