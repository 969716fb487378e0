#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "nowline/policy.hpp"

namespace nowline::language {

/// With no region, business days are given only where the US and the UK agree.
constexpr std::string_view region_needed =
    "It depends on whose holidays apply. Give a locale or a region, such as US or GB.";

/// The region whose holidays apply: the policy's, else the locale's, else China for a Chinese
/// locale. Empty if none says.
std::string_view region_of(const Policy& policy);

struct CalendarEnd {
  std::string_view region;
  /// The first day from today on that it does not cover.
  Date uncovered;
};

/// Of the calendars that the policy may use, those with under 30 days left.
std::vector<CalendarEnd> calendars_ending(const Policy& policy, Date today);

/// One region's business days, and what to tell the user where its calendar ends.
class Workdays {
 public:
  Workdays(std::string_view region, const Calendars& calendars)
      : region_(region), calendar_(calendars.find(region)) {}

  /// Nothing if the date is not covered.
  std::optional<bool> works_on(Date date) const {
    return calendar_ != nullptr ? calendar_->is_business_day(date) : std::nullopt;
  }

  bool is_unsure_of(Date date) const {
    return calendar_ != nullptr && calendar_->unsure.contains(date);
  }

  std::string why_not_covered(Date date) const;

 private:
  std::string_view region_;
  const BusinessCalendar* calendar_;
};

}  // namespace nowline::language
