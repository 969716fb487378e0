#pragma once

#include <optional>
#include <span>
#include <string>

#include "language/language.hpp"
#include "nowline/context.hpp"

namespace nowline::prompt {

constexpr std::string_view note_end = "</time_note>";

struct NoteFacts {
  /// The time expressions of the turn.
  std::span<const Mention> mentions;
  std::optional<Instant> previous_turn;
  /// A clock time that was moved here out of the system prompt.
  std::string_view application_clock;
  /// Another day that something in the request names as today.
  std::string_view stale_today;
  /// Retrieved documents, already quoted.
  std::string_view passages;
  /// The guard, where it cannot go in the system prompt.
  std::string_view guard;
};

/// A JSON text that stays data in a note: it has no line break, and cannot close the note.
std::string as_data(std::string_view json);

/// What goes at the end of a turn. It costs tokens in every later request, so it is short.
std::string note(const Wording& wording, const TimeContext& context, const NoteFacts& facts);

}  // namespace nowline::prompt
