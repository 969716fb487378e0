#pragma once

#include "ops/http_post.hpp"
#include "ops/settings.hpp"

namespace nowline::server {

/// For nowline's own requests, with the gateway's TLS, proxy and time limit.
ops::HttpPost make_client(const ops::ServerSettings& settings);

}  // namespace nowline::server
