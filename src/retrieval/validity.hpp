#pragma once

#include <optional>
#include <string_view>

#include "nowline/language.hpp"

namespace nowline::retrieval {

/// The days on which a text says that it holds: "This policy takes effect on 1 March 2026",
/// 本办法自2026年3月1日起施行. It always has a start. Nothing if the sentence is about anything
/// else, or two disagree.
std::optional<DateRange> validity_stated_in(std::string_view text, const TimeContext& context,
                                            const Policy& policy);

}  // namespace nowline::retrieval
