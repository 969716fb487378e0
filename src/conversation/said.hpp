#pragma once

#include "conversation/recall.hpp"
#include "discourse/reader.hpp"

// A request's turns, as the reader of conversations takes them.
namespace nowline::conversation {

/// The last few messages before a turn, each with its time if the ledger knows it.
discourse::Before said_before(const Conversation& conversation, const Recalled& recalled,
                              std::size_t turn);

/// The texts of the tools' results that no model has answered and no note has covered.
std::vector<std::string_view> unseen_results(const Conversation& conversation,
                                             const Recalled& recalled);

/// The user's zone, if the request plainly gives it.
std::optional<Zone> zone_in(const Conversation& conversation);

}  // namespace nowline::conversation
