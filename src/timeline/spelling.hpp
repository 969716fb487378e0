#pragma once

#include <chrono>
#include <optional>
#include <string_view>
#include <vector>

#include "language/expression.hpp"
#include "timeline/arguments.hpp"

// How one time or length is written in data.
namespace nowline::timeline {

/// Nothing unless the whole text is a date, a time of day or both, and no relative word.
std::optional<Value> value_spelled(std::string_view text, const TimeContext& context,
                                   const Policy& policy);

/// Also a Unix time and eight digits, where its name says that it is a time.
std::optional<Value> value_in_field(std::string_view text, bool is_time, const TimeContext& context,
                                    const Policy& policy);

/// In data, the m of "10m" is minutes.
std::string with_minutes_spelled(std::string_view text);

/// "PT1H30M", "90m", "2 hours".
std::optional<std::chrono::milliseconds> length_spelled(std::string_view text,
                                                        const Policy& policy);

/// Nothing for one in days or longer units, which the calendar decides.
std::optional<std::chrono::milliseconds> length_of(const language::Amount& amount);

/// The dates that a short text states, or a file's name.
std::vector<Value> dates_amid(const Leaf& leaf, const TimeContext& context, const Policy& policy);

}  // namespace nowline::timeline
