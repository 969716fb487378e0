#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace nowline {

enum class ErrorCode {
  invalid_as_of,
  invalid_time_zone,
  invalid_locale,
  invalid_setting,
  invalid_request,
  invalid_text,
  invalid_calendar,
  unknown_operation,
  not_found,
  limit_exceeded,
  store_failed,
  invalid_usage,
  invalid_document,
  /// A value that would carry a stale time into memory.
  refused_value,
  upstream_failed,
  /// The caller's token lacks a scope.
  forbidden,
};

/// The code as it is spelled in JSON, such as "invalid_time_zone".
std::string_view name_of(ErrorCode code);

/// Bad input or broken infrastructure. An expected outcome, such as an ambiguous date, is a value
/// instead. The message says what was read, why it failed and what would work.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}

  ErrorCode code() const { return code_; }

 private:
  ErrorCode code_;
};

}  // namespace nowline
