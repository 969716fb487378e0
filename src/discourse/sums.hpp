#pragma once

#include "discourse/message.hpp"
#include "discourse/sum.hpp"

namespace nowline::discourse {

/// What the speaker's own words ask to have worked out. A mention that a sum covers loses its line.
std::vector<Sum> sums_in(const Prose& prose, std::span<Found> found, History& history,
                         const Circumstances& circumstances);

}  // namespace nowline::discourse
