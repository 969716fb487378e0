#pragma once

#include <optional>
#include <string>
#include <vector>

#include "language/expression.hpp"
#include "nowline/zone.hpp"

namespace nowline::language {

using calendar::Period;

/// A stretch of time as the evaluator works with it.
struct Extent {
  /// At an open end, the day of the other end stands in.
  Period days;
  Unit unit = Unit::day;
  bool open_start = false;
  bool open_end = false;
  /// Set where an end falls inside a day.
  std::optional<Instant> from;
  std::optional<Instant> until;
  bool is_instant = false;
  /// The month of "month to date", by which it is compared with an earlier one.
  std::optional<Unit> part_of;
  std::vector<Instant> possible_times;

  static Extent of(Date day) { return {{day, day}}; }
  static Extent of_instant(Instant instant, Unit unit, const Zone& zone);
  static Extent of_instants(Instant from, Instant until, Unit unit, const Zone& zone);

  bool is_open() const { return open_start || open_end; }
  bool same_time_as(const Extent& other) const;
  Reading reading(const Zone& zone) const;
};

/// What a node comes to: one extent, several if it is ambiguous, or none.
struct Outcome {
  std::vector<Extent> extents;
  /// Why there are several, or none.
  std::string reason;
  Status refusal = Status::unsupported;
  /// A duration, a recurrence or a comparison, which has no extent and yet is no refusal.
  std::optional<Node> undated;
  std::optional<Date> misnamed_date;
  bool no_such_day = false;

  /// Invalid if the extent leaves the supported years.
  static Outcome of(Extent extent);
  static Outcome of(Period days, Unit unit) { return of({days, unit}); }
  static Outcome of(Date day) { return of(Extent::of(day)); }
  static Outcome invalid(std::string reason) { return {{}, std::move(reason), Status::invalid}; }
  static Outcome unsupported(std::string reason) { return {{}, std::move(reason)}; }
  static Outcome outside_years();

  bool has_dates() const { return !extents.empty(); }
  bool is_invalid() const { return extents.empty() && refusal == Status::invalid; }

  /// Adds the readings of another outcome. An invalid reading is ruled out by a valid one, but one
  /// that we cannot work out might be the one meant, and so spoils the whole.
  void merge(Outcome other, std::string_view why);

  /// The outcome of applying `step` to each extent.
  template <class Step>
  Outcome then(const Step& step) const {
    if (extents.empty()) {
      return *this;
    }
    Outcome result = step(extents.front());
    for (std::size_t index = 1; index < extents.size(); ++index) {
      result.merge(step(extents[index]), reason);
    }
    return result;
  }
};

}  // namespace nowline::language
