#pragma once

#include "ops/operation.hpp"

namespace nowline::adapters {

/// The OpenAPI 3 document of the operations, for a server at `url`.
Json openapi_document(std::span<const ops::Operation> operations, std::string_view url);

}  // namespace nowline::adapters
