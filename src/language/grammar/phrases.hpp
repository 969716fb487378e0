#pragma once

#include "language/grammar/cursor.hpp"

// The operations that the rules of every language are made of.
namespace nowline::language {

/// A day or a period in any language.
Match point(Cursor at);

/// A point with its time of day, in any mix of languages, or a time of day alone.
Match moment(Cursor at);

/// The longest expression of any kind.
Match expression(Cursor at);

NodeId today(Cursor at, int offset = 0);
NodeId unstated(Cursor at, Unit unit);
NodeId current(Cursor at, Unit unit);
NodeId month_of_year(Cursor at, std::int64_t month);
NodeId day_of(Cursor at, std::int64_t day, NodeId month);
NodeId weekday_of_week(Cursor at, Weekday weekday);

/// That day of this, next or last week.
NodeId weekday_in_week(Cursor at, Weekday weekday, int weeks);

/// A day with the weekday that it is said to be. After a count of weeks the weekday picks the day
/// instead: "in two weeks on Friday", 三周后的周五.
NodeId on_weekday(Cursor at, Weekday weekday, NodeId day);

/// Words such as "later" and 当月 count from now only if the text gives nothing else to count from.
NodeId from_implied_anchor(Cursor at, const Node& node);

/// Words such as "that day" and 次年, which name a time only beside an earlier one.
NodeId from_earlier(Cursor at, NodeId meaning);

/// A pattern in the period that a count leads to: "March in 2 years", 五年前4月.
std::optional<NodeId> in_period_reached(Cursor at, NodeId pattern, NodeId count);

/// A season's word as a node, which is a refusal for a term of school.
NodeId season_of(Cursor at, const Token& word);

/// Today's date and time, moved to an earlier or later period: "this time last year", 去年今天.
std::optional<NodeId> same_moment_in(Cursor at, NodeId period, bool with_time);

/// "The same period" of last year, or of 2024.
std::optional<NodeId> same_period_in(Cursor at, NodeId period);

/// Whether the number just read is complete, and counts nothing: not the 5 of "5 people", "5:30"
/// or "5G".
bool number_stands_alone(Cursor after);

/// Whether the next token is no part of the clause: punctuation, or the end.
bool clause_ends(Cursor at);

/// Words that count from an event. `meaning` is what they name if that is the earlier time.
NodeId from_event(Cursor at, const Node& meaning);

namespace refusals {
constexpr std::string_view unknown_event =
    "It depends on something whose date the text does not give. Name that date instead.";
constexpr std::string_view earlier_time =
    "It refers to a time mentioned elsewhere. Name that date instead.";
constexpr std::string_view not_whole =
    "Only parts of it are understood, and a part would give the wrong date. Write the dates "
    "instead.";
constexpr std::string_view season =
    "A term has no fixed dates. Name its months, or add it as a term of your own.";
constexpr std::string_view other_calendar =
    "It follows a calendar that nowline does not have. Add it as a term of your own.";
constexpr std::string_view before_common_era = "It is outside the supported years, 1 to 9999.";
}  // namespace refusals

}  // namespace nowline::language
