#pragma once

#include "check/constraints.hpp"

namespace nowline::check {

/// A value by some zone's clocks.
struct View {
  std::optional<DateRange> days;
  std::optional<int> clock;
};

View view_of(const Value& value, const Zone& zone);

/// It has no time of day, or one that only fills out a date.
bool is_edge_of_day(const Value& value);

/// The time that some of a call's arguments stand for together.
struct Timing {
  enum class Kind {
    moment,
    /// Something that is to last from one end to the other.
    booking,
    /// It may well be wider than what was asked.
    search,
    /// A sum or a deletion, which may not.
    total,
  };

  bool is_window() const { return kind >= Kind::search; }
  bool is_stay() const { return first().key.all.has(Name::stay); }
  const Value& first() const { return start != nullptr ? *start : *end; }
  const Value& last() const { return end != nullptr ? *end : *start; }
  /// From one end to the other, by a zone's clocks or as written. A missing end is open.
  DateRange days(const Zone* zone) const;

  const Arguments* call = nullptr;
  Kind kind = Kind::moment;
  /// One may be null.
  const Value* start = nullptr;
  const Value* end = nullptr;
};

/// With `compares`, a total may take in a second period.
std::vector<Timing> timings_of(const Arguments& call, bool compares);

}  // namespace nowline::check
