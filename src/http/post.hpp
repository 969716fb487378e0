#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "http/headers.hpp"

namespace nowline::http {

struct Reply {
  int status = 0;
  std::string body;
  Headers headers;

  /// How long it asks us to wait before another try, if it says.
  std::optional<std::chrono::milliseconds> retry_after() const;
};

/// A base URL with more path, which goes before any query.
std::string joined(std::string_view base, std::string_view path);

/// Posts JSON, unless the headers give another type, and waits for the reply, from any thread.
/// Throws Error if none comes. The program supplies it, so that the library needs no network code.
using Post =
    std::function<Reply(const std::string& url, const Headers& headers, const std::string& body)>;

}  // namespace nowline::http
