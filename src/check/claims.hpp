#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "discourse/fact.hpp"
#include "language/language.hpp"
#include "nowline/language.hpp"

namespace nowline::check {

/// A statement of what some relative time is: "today is March 5", "Current date: 2026-03-05".
struct Claim {
  const Mention* stated = nullptr;
  /// What the relative words really mean.
  DateRange truth;
  /// From the relative words, or the date if that comes first, to the other.
  Span bytes;

  bool holds_for(const DateRange& range) const;
  bool is_true() const { return holds_for(truth); }
};

/// `mentions` are those that scan found in the text, and must outlive the result.
std::vector<Claim> claims_in(std::string_view text, const std::vector<Mention>& mentions,
                             const TimeContext& context);

/// The claims about the present that a model would take at their word. That leaves out the dates
/// that `anchor` wrote, and what `history` has marked as past.
std::vector<Claim> claims_of_now(std::string_view text, const std::vector<Mention>& mentions,
                                 const TimeContext& context);
/// The last of those that is false.
std::optional<Claim> stale_claim(std::string_view text, const std::vector<Mention>& mentions,
                                 const TimeContext& context);
/// Its date as the text spells it, or nothing.
std::string stale_today_in(std::string_view text, const TimeContext& context, const Policy& policy);
/// Far quicker than a scan, for a text that has been read.
bool may_hold_claim(std::string_view text, std::span<const discourse::Fact> facts);
bool is_marked_as_past(std::string_view text, const Claim& claim);

/// Whether the words between two times say that they are one: "is", "'s date was", 就是.
bool equates(std::string_view gap, const Language& language);

}  // namespace nowline::check
