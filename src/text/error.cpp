#include "nowline/error.hpp"

#include <array>

namespace nowline {

std::string_view name_of(ErrorCode code) {
  static constexpr std::array names = {
      "invalid_as_of",    "invalid_time_zone", "invalid_locale",   "invalid_setting",
      "invalid_request",  "invalid_text",      "invalid_calendar", "unknown_operation",
      "not_found",        "limit_exceeded",    "store_failed",     "invalid_usage",
      "invalid_document", "refused_value",     "upstream_failed",  "forbidden"};
  static_assert(names.size() == static_cast<std::size_t>(ErrorCode::forbidden) + 1);
  return names.at(static_cast<std::size_t>(code));
}

}  // namespace nowline
