#pragma once

#include "check/evidence.hpp"

// The times in a tool call.
namespace nowline::check {

/// Where a value stands in a call's arguments.
struct Place {
  std::string path;
  std::string text;
  Span bytes;
};

/// An argument that stands for a time, or several that do together.
struct Value {
  enum class End { neither, start, end };

  /// Only if it has a day and a clock. `own` is the zone of one that names none.
  std::optional<Instant> instant(const Zone& own) const;

  Place place;
  /// If the time of day is an argument of its own.
  std::optional<Place> clock_place;
  /// As written.
  std::optional<DateRange> days;
  std::optional<int> clock;
  std::optional<Zone> zone;
  /// A Unix time's unit, in milliseconds.
  int unix_unit = 0;
  /// The one that its name or schema asks for, if either says.
  int due_unit = 0;
  bool is_impossible = false;

  discourse::Key key;
  /// Equal for the values that may belong together.
  std::string parent;
  End end = End::neither;
  bool is_exclusive = false;
  bool is_in_query = false;
  /// It spells out both ends of its days.
  bool is_interval = false;
  /// The place among the values of its range's other end.
  std::optional<std::size_t> partner;
};

struct Arguments {
  /// What the tool's name says that it does.
  discourse::Cues tool;
  std::string_view name;
  std::vector<Value> values;
  /// Cron lines and RFC 5545 rules.
  std::vector<Place> rules;
  /// Words to search for.
  std::vector<Place> searches;
  /// One that is named for the whole call.
  std::optional<Zone> zone;

  /// They were too many to read them all.
  bool is_cut = false;

  bool writes() const;
  bool empty() const { return values.empty() && rules.empty() && searches.empty(); }
};

Arguments arguments_of(const Call& call, const TimeContext& context, const Policy& policy);

/// Nothing unless the whole text is a date, a time of day or both, and no relative word.
std::optional<Value> value_spelled(std::string_view text, const TimeContext& context,
                                   const Policy& policy);

/// The dates that a SQL statement or a filter compares a field with.
std::vector<Value> bounds_in(const Place& query, const TimeContext& context, const Policy& policy);

}  // namespace nowline::check
