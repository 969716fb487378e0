#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "calendar/festival.hpp"
#include "calendar/period.hpp"
#include "nowline/resolution.hpp"

// The language-neutral tree that grammars build and the evaluator reads. A node says what the words
// say. It knows neither today's date nor the policy.
namespace nowline::language {

using calendar::Unit;

enum class NodeId : std::int32_t { none = -1 };

/// The named policies of docs/expressions.md.
enum class Convention {
  week_start,
  rolling_window,
  weekday_of_week,
  last_weekday,
  prefer,
  nearest_date,
  date_order,
  range_end,
  deadline,
  month_overflow,
  vague_window,
  business_calendar,
  current_period,
  next_occurrence,
  period_edge,
  period_part,
  week_of_period,
  whole_periods,
  half_month,
  two_digit_year,
  century,
  fiscal_year,
  holiday_region,
  implied_anchor,
  implied_day,
  clock_24h,
  day_part,
  season,
  sale_period,
  direction,
  comparison,
};

std::string_view name_of(Convention convention);

/// A length of time: "2 weeks and 3 days".
struct Amount {
  struct Part {
    double count = 0;
    Unit unit = Unit::day;
  };

  std::array<Part, 4> parts{};
  int size = 0;
  /// The 5 of "3 to 5 days", or 0.
  double up_to = 0;
  /// "A few days", 一个多月.
  bool inexact = false;
  /// "3 full months", 4个自然周.
  bool in_whole_periods = false;

  static Amount of(double count, Unit unit) { return {.parts = {{{count, unit}}}, .size = 1}; }

  bool append(Part part);
  Unit largest() const { return parts.front().unit; }
  Unit smallest() const { return parts.at(size - 1).unit; }
  bool is_exactly_in(Unit unit) const { return size == 1 && largest() == unit && up_to == 0; }
  bool is_one(Unit unit) const { return size == 1 && parts[0].count == 1 && largest() == unit; }
};

enum class Portion {
  start,
  middle,
  end,
  early,
  mid,
  late,
  first_half,
  second_half,
  so_far,   // Up to and including today.
  earlier,  // Before today.
  later,    // After today.
  rest,     // From today on.
};

enum class DayPart { none, small_hours, dawn, morning, midday, afternoon, dusk, evening, night };
enum class Meridiem { none, am, pm };
enum class VagueWord { recent, latest, current, upcoming, soon };
enum class Bound { since, after, before, until, by };

struct ClockTime {
  /// How far the spelling itself says which half of the day is meant.
  enum class Form { twelve_hour, either, twenty_four_hour, midnight, same_as_now };

  int hour = 0;
  int minute = 0;  // Negative in "ten to five".
  int second = 0;
  int millisecond = 0;
  bool has_seconds = false;
  Form form = Form::twelve_hour;
  Meridiem meridiem = Meridiem::none;
  DayPart part = DayPart::none;
};

/// Everything said about the time within a day.
struct TimeOfDay {
  DayPart part = DayPart::none;
  std::optional<ClockTime> clock;
  std::optional<ClockTime> clock_end;
  /// "Tomorrow before 3pm".
  std::optional<Bound> bound;
  /// The zones that the text's zone could be, with commas between. Or its offset in minutes.
  std::string_view zones;
  std::optional<int> utc_offset;
};

/// Which days a recurrence falls on. Each set has a bit for each member, by its number.
struct Repetition {
  /// Missing if the words say only how often, or more than a rule can.
  std::optional<Unit> period;
  int interval = 1;
  std::uint32_t months = 0;
  /// Bit 0 is the month's last day.
  std::uint32_t month_days = 0;
  std::uint32_t weekdays = 0;
  /// Which of the month's such weekdays, negative from its end, or 0 for all.
  int position = 0;
  bool on_business_days = false;
  DayPart part = DayPart::none;
};

namespace node {

struct Now {};

/// The year of "March 5", or the week of "Friday". With `current`, the one that holds today is
/// understood, as in "month end".
struct Unstated {
  Unit unit;
  bool current = false;
};

/// The period that holds `base` (or today), moved by `offset` periods: "next month".
struct Relative {
  Unit unit;
  int offset = 0;
  NodeId base = NodeId::none;
};

/// A year, fiscal year, decade or century, by the number of its first year.
struct Year {
  std::int64_t number = 0;
  Unit unit = Unit::year;
  bool two_digit = false;
};

/// `count` periods from the `index`th of `parent`, or up to it if the index is negative.
struct Numbered {
  Unit unit;
  int index = 0;
  NodeId parent;
  int count = 1;
};

/// The `index`th such weekday of `parent`.
struct WeekdayOf {
  Weekday weekday;
  NodeId parent;
  int index = 1;
};

struct Part {
  Portion portion;
  NodeId parent;
};

struct Holiday {
  calendar::Festival festival;
  NodeId parent;
};

/// Day 0 is the whole month.
struct Lunar {
  int month = 0;
  int day = 0;
  bool leap = false;
  NodeId parent;
};

/// `pattern` with its unstated period supplied: "March 5" in "next year".
struct Within {
  NodeId pattern;
  NodeId container;
};

/// The `steps`th time that `pattern` comes after `from` (or today), or before it. 0 is "this".
struct Occurrence {
  NodeId pattern;
  int steps = 0;
  NodeId from = NodeId::none;
};

/// The days around a holiday.
struct Break {
  enum class Kind { days_off, long_weekend, sale };

  NodeId holiday;
  Kind kind = Kind::days_off;
};

/// From 0 for spring.
struct Season {
  int index = 0;
  NodeId parent;
};

/// An amount after `base` (or now), or before it.
struct Shift {
  Amount amount;
  int direction = 1;
  NodeId base = NodeId::none;
};

/// An amount that begins with `base` (or today), or ends with it.
struct Window {
  Amount amount;
  int direction = 1;
  NodeId base = NodeId::none;
};

struct Between {
  NodeId first;
  NodeId last;
};

struct Open {
  Bound bound;
  NodeId base;
  /// "Since" and 以来 need a time that has come. "Starting" and 起 do not.
  bool looks_back = false;
};

struct Timed {
  TimeOfDay time;
  NodeId day;
};

/// A day together with the weekday that it is said to be.
struct OnWeekday {
  Weekday weekday;
  NodeId day;
};

/// Words with two honest readings. They are ambiguous unless both come to the same.
struct Either {
  NodeId likelier;
  NodeId other;
  std::string_view reason;
};

/// A reading that rests on a convention, with the one that strict mode sets beside it.
struct Assumed {
  Convention convention;
  NodeId base;
  NodeId otherwise = NodeId::none;
};

/// 03/04/26, as each order reads it.
struct ByDateOrder {
  NodeId month_first;
  NodeId day_first;
  NodeId year_first;
};

struct Vague {
  VagueWord word;
};

/// A user's term, by its place in the vocabulary.
struct Term {
  int index = 0;
};

/// A series of equal periods, such as sprints.
struct Cycle {
  Date start;
  int days = 1;
  int offset = 0;
};

struct Duration {
  Amount amount;
};

struct Recurrence {
  Unit unit = Unit::day;
  Repetition repetition;
};

/// Another mention's window, `offset` units away or in `year`. With no unit, the window before it.
struct Compared {
  std::optional<Unit> unit;
  int offset = -1;
  std::optional<int> year;
};

/// Words that are about time but name none that we can give.
struct Refusal {
  std::string_view reason;
  Unit unit = Unit::day;
  Status status = Status::unsupported;
  /// What they name once it is known which earlier time they count from. That stands in for today.
  NodeId from_earlier = NodeId::none;
};

}  // namespace node

using Node = std::variant<node::Now, node::Unstated, node::Relative, node::Year, node::Numbered,
                          node::WeekdayOf, node::Part, node::Holiday, node::Lunar, node::Within,
                          node::Occurrence, node::Break, node::Shift, node::Window, node::Between,
                          node::Open, node::Timed, node::OnWeekday, node::Either, node::Assumed,
                          node::ByDateOrder, node::Vague, node::Term, node::Cycle, node::Duration,
                          node::Recurrence, node::Compared, node::Refusal, node::Season>;

/// What can be told about a node without evaluating it.
struct Shape {
  /// Roughly how long it is.
  Unit unit = Unit::day;
  /// The period that it leaves unstated, and so repeats in: a year for "March 5".
  std::optional<Unit> cycle;
  /// Whether the cycle that holds today is understood.
  bool current = false;
  /// Whether it is picked out of a larger period, as "March 5, 2026" is and "today" is not.
  bool picked = false;

  bool is_day() const { return unit == Unit::day || unit == Unit::business_day; }
};

class Tree {
 public:
  /// Whose business days the words' language implies, if the policy names no region.
  std::string_view home_region;
  /// Of the language that it was read in, if that settles it.
  std::string_view date_order;

  NodeId add(const Node& node);
  Tree() { entries_.reserve(8); }

  void clear() { entries_.clear(); }

  const Node& at(NodeId id) const { return entry(id).node; }
  const Shape& shape(NodeId id) const { return entry(id).shape; }

  template <class Type>
  const Type* get(NodeId id) const {
    return std::get_if<Type>(&at(id));
  }

  /// Whether `container` is the kind of period that `pattern` leaves unstated.
  bool fits(NodeId pattern, NodeId container) const;

  /// Which end of a range states what the other leaves out: the first in "March 3–5", the last in
  /// "3–5 March". None if each stands alone.
  NodeId leading_end(const node::Between& range) const;

 private:
  struct Entry {
    Node node;
    Shape shape;
  };

  const Entry& entry(NodeId id) const { return entries_[static_cast<std::size_t>(id)]; }

  std::vector<Entry> entries_;
};

}  // namespace nowline::language
