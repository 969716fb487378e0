#pragma once

#include "ops/service.hpp"

namespace nowline::server {

/// Serves until SIGTERM or SIGINT, and then until the requests under way have ended. Throws Error
/// if the settings, the store or the address will not do.
/// `on_listening` is given the server's URL, and must not wait for a request to it.
void serve(ops::Service& service,
           const std::function<void(const std::string& url)>& on_listening = {});

}  // namespace nowline::server
