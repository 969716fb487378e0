#pragma once

#include <string_view>

namespace nowline::language::refusals {

constexpr std::string_view unknown_event =
    "It depends on something whose date the text does not give. Name that date instead.";
constexpr std::string_view earlier_time =
    "It refers to a time mentioned elsewhere. Name that date instead.";
constexpr std::string_view not_whole =
    "Only parts of it are understood, and a part would give the wrong date. Write the dates "
    "instead.";
constexpr std::string_view season =
    "A term has no fixed dates. Name its months, or add it as a term of your own.";
constexpr std::string_view other_calendar =
    "It follows a calendar that nowline does not have. Add it as a term of your own.";
constexpr std::string_view before_common_era = "It is outside the supported years, 1 to 9999.";

}  // namespace nowline::language::refusals
