#pragma once

#include "discourse/reader.hpp"
#include "nowline/check.hpp"

// nowline/check.hpp, for a caller that has scanned the text, or as much of it as it can afford.
namespace nowline::check {

Expectation expectation_of(std::string_view question, std::span<const discourse::Fact> facts);

/// With a tool, the text is its arguments.
CheckResult check_scanned(std::optional<std::string_view> tool, std::string_view text,
                          const std::vector<Mention>& mentions, const Expectation& expectation,
                          const TimeContext& context, const Policy& policy);
void supply_scanned(Expectation& expectation, std::string_view text,
                    const std::vector<Mention>& mentions, const TimeContext& context);

}  // namespace nowline::check
