#pragma once

#include <chrono>

#include "http/post.hpp"

namespace nowline::net {

struct Limits {
  std::string ca_file;
  std::chrono::seconds patience;
  std::size_t largest_reply = 0;
};

/// For nowline's own requests, with the gateway's TLS, proxy and time limit.
http::Post make_client(const Limits& limits);

}  // namespace nowline::net
