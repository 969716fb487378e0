#pragma once

#include "discourse/fact.hpp"
#include "language/evaluate/evaluate.hpp"
#include "language/phrase.hpp"

namespace nowline::discourse {

/// What a phrase comes to on a footing. Fills in all but the resolution's text.
language::Evaluation settle(const language::Phrase& phrase, const Footing& footing,
                            const TimeContext& said, const Policy& policy);

language::Extent extent_of(const Reading& reading);

}  // namespace nowline::discourse
