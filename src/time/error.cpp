#include "nowline/error.hpp"

namespace nowline {

std::string_view name_of(ErrorCode code) {
  switch (code) {
    case ErrorCode::invalid_as_of:
      return "invalid_as_of";
    case ErrorCode::invalid_time_zone:
      return "invalid_time_zone";
    case ErrorCode::invalid_locale:
      return "invalid_locale";
    case ErrorCode::invalid_setting:
      return "invalid_setting";
    case ErrorCode::invalid_request:
      return "invalid_request";
    case ErrorCode::invalid_text:
      return "invalid_text";
    case ErrorCode::invalid_calendar:
      return "invalid_calendar";
    case ErrorCode::unknown_operation:
      return "unknown_operation";
    case ErrorCode::not_found:
      return "not_found";
    case ErrorCode::limit_exceeded:
      return "limit_exceeded";
    case ErrorCode::store_failed:
      return "store_failed";
    case ErrorCode::invalid_usage:
      return "invalid_usage";
    case ErrorCode::invalid_document:
      return "invalid_document";
    case ErrorCode::refused_value:
      return "refused_value";
    case ErrorCode::upstream_failed:
      return "upstream_failed";
  }
  return {};
}

}  // namespace nowline
