#pragma once

#include <optional>
#include <span>
#include <string>

#include "nowline/context.hpp"
#include "prompt/wording.hpp"

namespace nowline::prompt {

struct NoteFacts {
  /// The time expressions of the turn.
  std::span<const Mention> mentions;
  std::optional<Instant> previous_turn;
  /// A clock time that was moved here out of the system prompt.
  std::string_view application_clock;
  /// The guard, where it cannot go in the system prompt.
  std::string_view guard;
};

/// What goes at the end of a turn. It costs tokens in every later request, so it is short.
std::string note(const Wording& wording, const TimeContext& context, const NoteFacts& facts);

}  // namespace nowline::prompt
