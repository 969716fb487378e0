#include "memory/intent.hpp"

#include <algorithm>

#include "check/stated.hpp"
#include "data/memory_intents_toml.hpp"
#include "text/word_table.hpp"

namespace nowline::memory {
namespace {

const WordLists& built_in_rules() {
  static const WordLists rules = word_lists_in(data::memory_intents_toml);
  return rules;
}

std::string_view intent_of_list(std::string_view name) {
  return name.substr(0, name.find('-'));
}

Intent match(std::string_view lower_question, std::string_view name,
             const std::vector<std::string>& words) {
  Intent intent{std::string(name)};
  for (const std::string_view word : words) {
    if (text::holds(lower_question, text::folded(word))) {
      intent.matched.emplace_back(word);
    }
  }
  return intent;
}

}  // namespace

Intent intent_of(std::string_view question, const IntentRules& own, const TimeContext& context,
                 const Policy& policy) {
  const std::string lower = text::folded(question);
  Intent best;
  for (const auto& [name, words] : own) {
    const Intent intent = match(lower, name, words);
    best = intent.matched.size() > best.matched.size() ? intent : best;
  }
  for (const std::string& name : built_in_rules().at("order")) {
    best =
        best.matched.empty() ? match(lower, intent_of_list(name), built_in_rules().at(name)) : best;
  }
  if (!best.matched.empty()) {
    return best;
  }

  best = {};
  for (const Mention& mention : scan(question, context, policy)) {
    if (mention.relative && !check::states_a_date(mention)) {
      best.intent = "relative_time";
      best.matched.push_back(mention.text);
    }
  }
  return best;
}

bool is_intent(std::string_view name, const IntentRules& own) {
  return name == "relative_time" || name == "none" || own.contains(name) ||
         std::ranges::count(built_in_rules().at("order"), name, intent_of_list) > 0;
}

}  // namespace nowline::memory
