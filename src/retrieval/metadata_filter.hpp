#pragma once

#include <functional>

#include "json/tree.hpp"
#include "nowline/context.hpp"
#include "nowline/policy.hpp"

namespace nowline::retrieval {

using MetadataFilter = std::function<bool(const Json& metadata)>;

/// Reads {"region": "EU", "tier": ["gold", "silver"], "price": {"<": 10}}, in which every field
/// must match, or {"$or": [filter, …]} and {"$and": …}. Throws Error for an unknown operator.
MetadataFilter read_metadata_filter(const Json& filter, const TimeContext& context,
                                    const Policy& policy);

}  // namespace nowline::retrieval
