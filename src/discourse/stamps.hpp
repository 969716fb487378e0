#pragma once

#include "discourse/reader.hpp"

namespace nowline::discourse {

/// The timestamps in a tool's result that are not by the user's clocks: those in UTC or another
/// zone, and Unix times under a key that names a time.
std::vector<Fact> stamps_in(std::string_view result, const TimeContext& context,
                            const Policy& policy);

/// Those of the results that a model is about to see. Only the first few get a line, and only the
/// beginning of each result is read.
Understanding read_results(std::span<const std::string_view> results, const TimeContext& context,
                           const Policy& policy);

}  // namespace nowline::discourse
