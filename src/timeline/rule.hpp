#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "discourse/names.hpp"
#include "nowline/date.hpp"
#include "nowline/policy.hpp"

namespace nowline::timeline {

/// A repeat, as an RFC 5545 rule that libical has read.
struct Rule {
  static std::optional<Rule> of(std::string_view rrule);

  /// Of an RFC 5545 rule, a cron line, or words such as "every 10m" where the name allows them. A
  /// line of six fields has one for each dialect.
  static std::vector<Rule> readings_of(std::string_view text, const discourse::Key& name,
                                       const Policy& policy);

  /// Whatever its interval and its end.
  std::vector<Date> days_from(Date first, int days) const;

  std::string rrule;
  bool is_cron = false;
  /// Roughly, in minutes, with its interval.
  int period = 0;
  int interval = 1;
  /// Its days are its own, and not those of its start.
  bool names_days = true;
  bool names_months = false;
  /// It picks such days as the month's last, or its second Friday.
  bool is_by_position = false;
  /// Empty where they are its start's.
  std::set<int> minutes;
  std::set<int> hours;
  /// 0 for any number.
  int count = 0;
  std::optional<Date> until;
};

}  // namespace nowline::timeline
