#pragma once

#include <vector>

#include "timeline/arguments.hpp"

// Fields that stand for one time together.
namespace nowline::timeline {

/// Makes one value of a date and the time of day beside it.
void join_days_and_clocks(std::vector<Value>& values);

/// Gives each start its end as a partner.
void join_ends(std::vector<Value>& values, Names tool);

}  // namespace nowline::timeline
