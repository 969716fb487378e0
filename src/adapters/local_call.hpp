#pragma once

#include <memory>

#include "nowline/engine.hpp"
#include "ops/service.hpp"

namespace nowline::adapters {

/// What Engine::begin gives. The call keeps the service alive.
std::unique_ptr<ModelCall> begin_local_call(std::shared_ptr<ops::Service> service,
                                            std::string_view path, Headers headers,
                                            std::string body);

}  // namespace nowline::adapters
