#include "language/evaluate/workdays.hpp"

#include <fmt/format.h>

#include "language/language.hpp"

namespace nowline::language {

std::string_view region_of(const Policy& policy) {
  if (!policy.region.empty()) {
    return policy.region;
  }
  return policy.locale.region.empty() ? Language::named(policy.locale.language).home_region
                                      : std::string_view(policy.locale.region);
}

std::string Workdays::why_not_covered(Date date) const {
  if (calendar_ == nullptr) {
    return fmt::format(
        "There is no business-day calendar for the region {}. Set the region to a country's "
        "code, such as US or DE, or add a calendar file with --calendar.",
        region_);
  }
  if (is_unsure_of(date)) {
    return fmt::format(
        "A holiday in {} may fall on {}, but its date is only an estimate. Add that year's "
        "holidays in a calendar file, with --calendar.",
        region_, date.iso());
  }
  return fmt::format(
      "The {} calendar has no published arrangement for {}. Add that year's holidays "
      "in a calendar file, with --calendar.",
      region_, date.year());
}

std::vector<CalendarEnd> calendars_ending(const Policy& policy, Date today) {
  std::vector<std::string_view> regions = {region_of(policy)};
  if (regions.front().empty()) {
    regions = {"CN", "GB", "US"};
  }
  std::vector<CalendarEnd> ending;
  for (const std::string_view region : regions) {
    const BusinessCalendar* calendar = policy.calendars.find(region);
    for (Date day = today; calendar != nullptr && day < today + 30; day = day + 1) {
      if (!calendar->years.contains(day.year())) {
        ending.push_back({region, day});
        break;
      }
    }
  }
  return ending;
}

}  // namespace nowline::language
