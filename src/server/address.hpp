#pragma once

#include <string>
#include <string_view>

namespace nowline::server {

/// A request's target, which may begin with /p/PROFILE and /tz/ZONE in either order.
struct Address {
  static Address of(std::string_view target);

  /// The value of one of the query's fields, or nothing.
  std::string field(std::string_view name) const;

  std::string profile;
  std::string zone;
  /// The rest.
  std::string path;
  std::string query;
};

}  // namespace nowline::server
