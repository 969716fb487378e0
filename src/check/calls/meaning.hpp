#pragma once

#include "check/calls/calls.hpp"

namespace nowline::check {

/// A value by some zone's clocks.
struct View {
  std::optional<DateRange> days;
  std::optional<int> clock;
};

/// Which ends of a range may hold a day less than they show.
struct Leeway {
  bool at_start = false;
  bool at_end = false;
};

/// A value, with all the ways in which it may be meant.
class Argument {
 public:
  Argument(const Calling& calling, const Arguments& own_call, const Value& own)
      : call(own_call), value(own), calling_(calling), now_(calling.evidence.context) {}

  Argument partner() const { return {calling_, call, call.values[value.partner.value()]}; }
  /// It bounds a search or a report, which may well be wider than what was asked.
  bool is_window() const;
  /// It bounds a total or a deletion, which may not.
  bool is_exact() const;
  Leeway leeway() const;
  bool is_edge_of_day() const;
  View written() const { return {value.days, value.clock}; }
  View in(const Zone& zone) const;
  View local() const { return in(now_.zone()); }

  std::vector<View> views(const Term& term) const;

  /// Whether it is a reading of the term.
  bool is_of(const Term& term) const;
  static bool holds(const Term& term, const View& view);

  /// The days from one end of its range to the other. It has a day.
  DateRange span(bool as_written) const;
  const Arguments& call;
  const Value& value;

 private:
  bool may_be_elsewhere() const;
  const Calling& calling_;
  const TimeContext& now_;
};

/// Whether a range is a fair rendering of a fact's window, and no wider.
bool is_exactly(const DateRange& span, Leeway leeway, const DateRange& window,
                const discourse::Fact& fact, Date today);

/// Whether a range is a fair rendering of a fact's window, or wider.
bool covers(const DateRange& span, const DateRange& window, const discourse::Fact& fact,
            Date today);

}  // namespace nowline::check
