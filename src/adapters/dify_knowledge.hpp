#pragma once

#include "ops/service.hpp"

namespace nowline::adapters {

/// Answers a request of Dify's external knowledge API, whose knowledge_id is a collection's name.
/// Throws Error.
std::string dify_retrieval(ops::Service& service, std::string_view body);

}  // namespace nowline::adapters
