#pragma once

#include <optional>
#include <set>
#include <string_view>

#include "nowline/date.hpp"

namespace nowline::check {

/// A cron line of five fields, or an RFC 5545 rule. An empty set leaves that part open.
struct Rule {
  /// Nothing for any other text, and for a rule with parts that we do not read.
  static std::optional<Rule> read(std::string_view text);

  /// Whatever its interval.
  bool falls_on(Date day) const;
  /// Whether its days are its own, and not those of its start.
  bool names_days() const;

  /// Empty for cron.
  std::string frequency;
  int interval = 1;
  std::set<int> minutes;
  std::set<int> hours;
  /// Negative from the month's end.
  std::set<int> month_days;
  std::set<int> months;
  /// From 1 for Monday.
  std::set<int> weekdays;
  /// Which of the month's such days, negative from its end.
  int position = 0;
};

}  // namespace nowline::check
