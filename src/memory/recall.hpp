#pragma once

#include <optional>

#include "memory/age.hpp"
#include "memory/variables.hpp"
#include "nowline/check.hpp"

namespace nowline::memory {

/// What last_data_range means as of today. Nothing for any other variable.
std::optional<DateRange> range_today(const Variable& variable, const TimeContext& context,
                                     const Policy& policy);

/// Nothing unless it is a text, and lasting.
std::optional<Aged> aged(const Variable& variable, const TimeContext& context,
                         const Policy& policy);

/// Quotes each value with its updated_at, and asks for fresh data if any is stale. Empty if there
/// are no variables.
std::string prompt_block(const std::vector<Variable>& variables, const TimeContext& context,
                         const Policy& policy);

/// A finding if the answer repeats a stale conclusion and does not say when that was reached.
std::optional<Finding> repeated_conclusion(std::string_view answer,
                                           const std::vector<Variable>& variables,
                                           const TimeContext& context, const Policy& policy);

}  // namespace nowline::memory
