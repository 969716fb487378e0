#pragma once

#include <optional>
#include <span>
#include <string>

#include "discourse/reader.hpp"
#include "language/language.hpp"
#include "nowline/context.hpp"

namespace nowline::prompt {

constexpr std::string_view note_end = "</time_note>";

/// What notes say.
enum class Notes {
  /// The time, and what the turn's words mean.
  dates,
  clock,
};

struct NoteFacts {
  std::span<const discourse::Fact> facts;
  std::span<const discourse::Sum> sums;
  std::optional<Instant> previous_turn;
  /// A clock time that was moved here out of the system prompt.
  std::string_view application_clock;
  /// Another day that something in the request names as today.
  std::string_view stale_today;
  /// Retrieved documents, already quoted.
  std::string_view passages;
  /// The guard, where it cannot go in the system prompt.
  std::string_view guard;

  bool knows_zone = true;
  /// If not: what the same words mean in the farthest zones. A line has to hold there too.
  std::vector<std::pair<Zone, discourse::Understanding>> elsewhere;

  /// `read` is asked only if there is any line to confirm.
  void set_zone_unknown(const std::function<discourse::Understanding(const Zone&)>& read);
};

/// A JSON text that stays data in a note: it has no line break, and cannot close the note.
std::string as_data(std::string_view json);

/// What goes at the end of a turn. It costs tokens in every later request, so it is short.
std::string note(const Wording& wording, const TimeContext& context, const NoteFacts& facts);

/// The same in two steps, since the lines about the turn's words do not depend on the time of day.
std::vector<std::string> lines_of(const Wording& wording, const Zone& zone, const NoteFacts& facts);
std::string note(const Wording& wording, const TimeContext& context, const NoteFacts& facts,
                 std::span<const std::string> lines);

}  // namespace nowline::prompt
