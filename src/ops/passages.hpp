#pragma once

#include "ops/searches.hpp"

namespace nowline::ops {

/// What a model is shown of a hit beside its text: what to cite, and its dates.
Json citation_of(const Hit& hit, const Zone& zone);

/// The lines that a collection adds to a turn's note. None if the router sees no need.
conversation::Passages passages_for(const std::string& collection, std::string_view question,
                                    const discourse::Before& before,
                                    std::optional<Date> knowledge_cutoff, const Context& context);

}  // namespace nowline::ops
