#pragma once

#include <chrono>

#include "http/headers.hpp"
#include "settings/settings.hpp"

namespace nowline::server {

/// Which spans are made, and where they go.
struct Tracing {
  /// From the settings and, beneath them, the OTEL_* variables. Nothing if no spans are wanted.
  /// Throws Error for what is asked for and cannot be done.
  static std::optional<Tracing> of(const Settings& settings);

  std::string url;
  http::Headers headers;
  std::string ca_file;
  bool compresses = false;
  std::chrono::milliseconds timeout{};
  std::chrono::milliseconds delay{};
  std::size_t most_waiting = 0;
  std::size_t most_at_once = 0;
  std::map<std::string, std::string> resource;

  /// The share of traces that are sampled, but for those whose caller decides.
  double ratio = 1;
  bool follows_parent = true;
};

}  // namespace nowline::server
