#pragma once

#include <string>
#include <vector>

#include "json/fields.hpp"
#include "nowline/language.hpp"
#include "text/word_lists.hpp"

namespace nowline::memory {

/// The words that speak for each intent. They count for more than the built-in ones.
using IntentRules = WordLists;

struct Intent {
  /// That of a rule, "relative_time" or "none".
  std::string intent = "none";
  std::vector<std::string> matched;
  NOWLINE_FIELDS(intent, matched)
};

Intent intent_of(std::string_view question, const IntentRules& own, const TimeContext& context,
                 const Policy& policy);
bool is_intent(std::string_view name, const IntentRules& own);

}  // namespace nowline::memory
