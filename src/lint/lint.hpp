#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "nowline/language.hpp"

namespace nowline::lint {

struct LintFinding {
  std::string_view code;
  std::string text;
  Span span;
  Span bytes;
  std::string message;
  std::string_view fix;
};

struct LintOptions {
  /// The text begins as a user's turn. A line such as "[user]" or "system:" changes that.
  bool user_turn = false;
  /// The gateway will add the guard and the note.
  bool gateway = false;
};

/// The time faults of a prompt or its template, in order of place.
std::vector<LintFinding> findings_in(std::string_view text, const TimeContext& context,
                                     const Policy& policy, LintOptions options = {});

/// Where a Dify export's memory replays a turn otherwise than it was sent. Nothing for another
/// text.
std::vector<LintFinding> changed_turns_in(std::string_view text, const TimeContext& context,
                                          const Policy& policy, LintOptions options);

/// Whether a prompt tells the model that dates in earlier turns are not today.
bool has_guard(std::string_view text);

}  // namespace nowline::lint
