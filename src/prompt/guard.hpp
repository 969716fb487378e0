#pragma once

#include <optional>
#include <string>

#include "language/language.hpp"
#include "nowline/context.hpp"
#include "nowline/policy.hpp"
#include "prompt/note.hpp"

namespace nowline::prompt {

/// The fixed text that explains the notes. It holds no date, so it never changes with the clock.
/// `knowledge_cutoff` is any day of the month that the model's maker states.
std::string guard(const Wording& wording, const Policy& policy, Notes notes,
                  std::optional<Date> knowledge_cutoff);

/// The UTC date, for the first line of a system prompt. A line that can never change is worded as
/// the conversation's start.
std::string date_line(const Wording& wording, const TimeContext& context, bool permanent);

}  // namespace nowline::prompt
