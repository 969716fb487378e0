#pragma once

#include "discourse/message.hpp"
#include "discourse/sum.hpp"

namespace nowline::discourse {

/// The time in the places that a sentence asks about. `found` are its own live facts.
std::vector<Clocks> clocks_in(const Prose& prose, const Prose::Sentence& sentence,
                              std::span<Found* const> found, History& history,
                              const TimeContext& said);

/// The place whose clocks the time at this word is by: "3pm in London". Null if none is beside it.
const Prose::Word* place_of(const Prose& prose, std::size_t time);

/// For Fact::clocks.
std::vector<ClockSpan> clocks_of(const language::Phrase& phrase, const Policy& policy);

}  // namespace nowline::discourse
