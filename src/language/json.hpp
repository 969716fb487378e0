#pragma once

#include <string>

#include <nlohmann/json_fwd.hpp>

#include "nowline/context.hpp"
#include "nowline/resolution.hpp"

// Resolutions as the public contract spells them.
namespace nowline {

using Json = nlohmann::ordered_json;

/// Compact, with any byte that is not UTF-8 replaced.
std::string to_text(const Json& json);
/// The same, but a string is given as it is, without quotes.
std::string to_plain_text(const Json& json);

/// An object with room for so many fields. Growing one later copies all that it holds.
Json object_for(std::size_t fields);

Json to_json(const DateRange& range);
Json to_json(const Reading& reading, const Zone& zone);
Json to_json(const Resolution& resolution, const Zone& zone);
Json to_json(const Mention& mention, const Zone& zone);
Json to_json(const std::vector<Mention>& mentions, const Zone& zone);
Json to_json(Span span);

}  // namespace nowline
