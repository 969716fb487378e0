#include <algorithm>

#include "language/evaluate/workdays.hpp"
#include "nowline/error.hpp"
#include "nowline/language.hpp"

namespace nowline {
namespace {

void count_business_days(Distance& result, Date from, Date to, const language::Workdays& workdays) {
  int count = 0;
  for (Date day = std::min(from, to) + 1; day <= std::max(from, to); day = day + 1) {
    const auto works = workdays.works_on(day);
    if (!works) {
      result.business_days_reason = workdays.why_not_covered(day);
      return;
    }
    count += *works ? 1 : 0;
  }
  result.business_days = to < from ? -count : count;
}

}  // namespace

Distance distance(const Reading& from, const Reading& to, const Policy& policy,
                  std::string_view default_region) {
  if (!from.range.start || !to.range.start || !from.instants.from || !to.instants.from) {
    throw Error(ErrorCode::invalid_request, "A range with no start has no distance. Name a day.");
  }
  const Date first = *from.range.start;
  const Date last = *to.range.start;
  Distance result{last - first, *to.instants.from - *from.instants.from};

  const std::string_view region =
      language::region_of(policy).empty() ? default_region : language::region_of(policy);
  Distance british = result;
  count_business_days(result, first, last, {region.empty() ? "US" : region, policy.calendars});
  if (region.empty() && result.business_days) {
    count_business_days(british, first, last, {"GB", policy.calendars});
    if (british.business_days != result.business_days) {
      result.business_days.reset();
      result.business_days_reason = language::region_needed;
    }
  }
  return result;
}

}  // namespace nowline
