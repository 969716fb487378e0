#pragma once

#include "nowline/language.hpp"

namespace nowline::check {

/// What is wrong with the time in an application's own system prompt.
struct PromptTime {
  /// A reading of the clock, which changes with every request and so defeats the prompt cache.
  std::vector<Span> clock_bytes;
  /// A day that it names as today, and that is neither the user's date nor the ISO UTC date.
  std::string stale_today;
  bool names_today = false;
  /// False if it has a timestamp that may be the present at some other time of the day.
  bool holds_all_day = true;
};

/// It looks at the words around at most `most_clocks` times of day.
PromptTime time_in_prompt(std::string_view text, const std::vector<Mention>& mentions,
                          const TimeContext& context, const Policy& policy,
                          std::size_t most_clocks = 200);

}  // namespace nowline::check
