#pragma once

#include <functional>
#include <string>
#include <vector>

namespace nowline::ops {

struct HttpReply {
  int status = 0;
  std::string body;
};

using HttpHeaders = std::vector<std::pair<std::string, std::string>>;

/// Posts JSON and waits for the reply, from any thread. Throws Error if none comes. The program
/// supplies it, so that the library needs no network code.
using HttpPost = std::function<HttpReply(const std::string& url, const HttpHeaders& headers,
                                         const std::string& body)>;

}  // namespace nowline::ops
