#pragma once

#include "discourse/sources.hpp"

namespace nowline::discourse {

/// In order. Their sources are places among the history's facts, once these are added to them.
std::vector<Found> facts_in(const Prose& prose, History& history,
                            const Circumstances& circumstances);

}  // namespace nowline::discourse
