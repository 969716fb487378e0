#include "discourse/fact.hpp"

#include <array>

namespace nowline::discourse {

std::string_view name_of(Frame frame) {
  return std::array{"live", "quoted", "inert"}.at(static_cast<std::size_t>(frame));
}

std::string_view name_of(Role role) {
  return std::array{"window", "action", "replaced", "standing", "length", "recurrence", "topic"}.at(
      static_cast<std::size_t>(role));
}

std::string_view name_of(Omission omission) {
  return std::array{"not_a_time", "undated", "unsettled", "copyable", "not_needed"}.at(
      static_cast<std::size_t>(omission));
}

std::string_view name_of(Strength strength) {
  return std::array{"weak", "fair", "firm"}.at(static_cast<std::size_t>(strength));
}

std::string_view name_of(Link link) {
  return std::array{"none",  "counts_from", "later", "sooner",       "within", "near",
                    "after", "same_time",   "stay",  "before_today", "unknown"}
      .at(static_cast<std::size_t>(link));
}

}  // namespace nowline::discourse
