#pragma once

#include "ops/service.hpp"

namespace nowline::server {

/// Serves until SIGTERM or SIGINT, and then until the requests under way have ended. Throws Error
/// if the settings, the store or the address will not do.
void serve(ops::Service& service);

}  // namespace nowline::server
