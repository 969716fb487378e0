#pragma once

#include "check/evidence.hpp"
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

/// What is known of a turn from outside the request.
struct Occasion {
  std::optional<Instant> at;
  /// Those that its note quoted.
  std::string_view passages;
};

/// All that the model was shown, oldest first. They point into the conversation.
std::vector<check::Message> dialogue_of(
    const Conversation& conversation, const std::function<Occasion(std::size_t turn)>& occasion_of,
    const timeline::Toolbox& toolbox, std::size_t first_turn = 0);

/// An answer's calls, each with its schema. Code makes its calls one at a time, so none of those
/// can be judged by the others, or be taken back: they are left out.
std::vector<check::Call> calls_of(const Answer& answer, const Conversation& conversation,
                                  const timeline::Toolbox& toolbox);

/// The user's zone, if the request plainly gives it.
std::optional<Zone> zone_in(const Conversation& conversation, const Memo& memo = {});

}  // namespace nowline::conversation
