#pragma once

#include <string_view>
#include <vector>

#include "nowline/context.hpp"
#include "nowline/resolution.hpp"

namespace nowline::check {

/// A statement of what some relative time is: "today is March 5", "Current date: 2026-03-05".
struct Claim {
  const Mention* stated = nullptr;
  /// What the relative words really mean.
  DateRange truth;

  bool holds_for(const DateRange& range) const;
  bool is_true() const { return holds_for(truth); }
};

/// `mentions` are those that scan found in the text, and must outlive the result.
std::vector<Claim> claims_in(std::string_view text, const std::vector<Mention>& mentions,
                             const TimeContext& context);

/// The weekday that a date is said to fall on by the mention after it: "August 8 is a Friday".
std::optional<Weekday> weekday_claimed(std::string_view text, const Mention& date,
                                       const Mention& next);

/// What is wrong with the time in an application's own system prompt.
struct PromptTime {
  /// A reading of the clock, which changes with every request and so defeats the prompt cache.
  std::vector<Span> clock_bytes;
  /// It names a day as today that is today neither for the user nor in UTC.
  bool stale_today = false;
};

PromptTime time_in_prompt(std::string_view text, const std::vector<Mention>& mentions,
                          const TimeContext& context);

}  // namespace nowline::check
