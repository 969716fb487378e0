#pragma once

#include "discourse/message.hpp"
#include "discourse/sum.hpp"

namespace nowline::discourse {

/// The time in the places that a sentence asks about. `found` are its own live facts.
std::vector<Clocks> clocks_in(const Prose& prose, const Prose::Sentence& sentence,
                              std::span<Found* const> found, History& history,
                              const TimeContext& said);

}  // namespace nowline::discourse
