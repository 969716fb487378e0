#pragma once

#include <functional>

#include "http/headers.hpp"

namespace nowline::http {

struct Reply {
  int status = 0;
  std::string body;
};

/// Posts JSON and waits for the reply, from any thread. Throws Error if none comes. The program
/// supplies it, so that the library needs no network code.
using Post =
    std::function<Reply(const std::string& url, const Headers& headers, const std::string& body)>;

}  // namespace nowline::http
