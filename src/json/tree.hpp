#pragma once

#include <string>

#include <nlohmann/json.hpp>

#include "json/view.hpp"

// JSON that can be built and changed, for data whose shape is a user's or another product's.
namespace nowline {

using Json = nlohmann::ordered_json;

/// Null for a missing value.
Json tree_of(JsonValue value);
/// Gives a discarded value, and the cause, if the text is not JSON.
Json parse_json(std::string_view text, std::string* cause = nullptr);

/// Compact, with any byte that is not UTF-8 replaced.
std::string to_text(const Json& json);
/// The same, but a string is given as it is, without quotes.
std::string to_plain_text(const Json& json);
/// An object with room for so many fields. Growing one later copies all that it holds.
Json object_for(std::size_t fields);

}  // namespace nowline
