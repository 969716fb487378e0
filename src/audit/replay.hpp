#pragma once

#include "audit/json.hpp"
#include "nowline/policy.hpp"

namespace nowline::audit {

/// Resolves a record's expressions again. Gives `same`, the `expressions` as they resolve today,
/// the `differences`, and those `skipped` because they need a text that was not kept.
Json replay(const Json& record, const TimeContext& context, const Policy& policy);

}  // namespace nowline::audit
