#pragma once

#include <string>
#include <string_view>

#include "language/json.hpp"

namespace nowline {

/// Deeper JSON could overflow the stack when it is copied or printed, and a value of two bytes
/// takes some fifty in memory. Throws Error at either limit.
void require_json_within_limits(std::size_t depth, std::size_t values);

/// For JSON from outside. Gives a discarded value, and the cause, if the text is not JSON.
/// Json::parse would take any depth, and time in the square of an object's fields.
Json parse_json(std::string_view text, std::string* cause = nullptr);

}  // namespace nowline
