#pragma once

#include <string>
#include <string_view>

#include "language/json.hpp"

namespace nowline {

/// Deeper JSON could overflow the stack when it is copied or printed.
/// Throws Error at the limit.
void require_json_depth(std::size_t depth);

/// For JSON from outside. Gives a discarded value, and the cause, if the text is not JSON.
/// Json::parse would take any depth, and time in the square of an object's fields.
Json parse_json(std::string_view text, std::string* cause = nullptr);

}  // namespace nowline
