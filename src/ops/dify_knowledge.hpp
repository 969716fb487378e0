#pragma once

#include "ops/service.hpp"

namespace nowline::ops {

/// Answers a request of Dify's external knowledge API, whose knowledge_id is a collection's name.
/// Throws Error.
std::string dify_retrieval(Service& service, std::string_view body);

}  // namespace nowline::ops
