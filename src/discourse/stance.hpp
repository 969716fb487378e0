#pragma once

#include "discourse/sources.hpp"

namespace nowline::discourse {

/// Tells each of a message's facts how it bears on what the speaker wants.
void add_stances(const Prose& prose, std::span<Found> found, const History& history,
                 const Circumstances& circumstances);

}  // namespace nowline::discourse
