#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace nowline::server {

struct Asset {
  /// Whole lines.
  std::string headers;
  std::string_view body;
};

/// The inspector's page and files. They hold no data, so they need no token.
std::optional<Asset> inspector_asset(std::string_view path);

}  // namespace nowline::server
