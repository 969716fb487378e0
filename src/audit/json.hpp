#pragma once

#include <string>

#include <nlohmann/json_fwd.hpp>

#include "json/tree.hpp"
#include "nowline/context.hpp"
#include "nowline/resolution.hpp"

// Resolutions as the public contract spells them.
namespace nowline {

Json to_json(const DateRange& range);
Json to_json(const Reading& reading, const Zone& zone);
Json to_json(const Resolution& resolution, const Zone& zone);
Json to_json(const Mention& mention, const Zone& zone);
Json to_json(const std::vector<Mention>& mentions, const Zone& zone);
Json to_json(Span span);

}  // namespace nowline
