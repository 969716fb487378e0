#pragma once

#include "ops/operations.hpp"

namespace nowline::ops {

/// The OpenAPI 3 document of the operation list, for a server at `url`.
Json openapi_document(std::string_view url);

}  // namespace nowline::ops
