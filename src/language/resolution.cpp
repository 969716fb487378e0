#include "nowline/resolution.hpp"

#include <algorithm>
#include <array>

#include "nowline/policy.hpp"

namespace nowline {

std::string_view name_of(Status status) {
  static constexpr std::array names = {"resolved", "ambiguous", "unsupported", "invalid"};
  return names.at(static_cast<std::size_t>(status));
}

std::string_view name_of(Prefer prefer) {
  return std::array{"none", "past", "future"}.at(static_cast<std::size_t>(prefer));
}

std::string_view name_of(Kind kind) {
  static constexpr std::array names = {"date", "range", "instant", "duration", "recurrence"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string_view name_of(Grain grain) {
  static constexpr std::array names = {"second",  "minute", "hour", "day",    "week",   "month",
                                       "quarter", "half",   "year", "decade", "century"};
  return names.at(static_cast<std::size_t>(grain));
}

bool Resolution::used(std::string_view policy) const {
  return std::ranges::find(policies, policy) != policies.end();
}

}  // namespace nowline
