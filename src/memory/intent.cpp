#include "memory/intent.hpp"

#include <algorithm>

#include "check/cues.hpp"
#include "check/stated.hpp"
#include "data/memory_intents.hpp"
#include "time/text.hpp"

namespace nowline::memory {
namespace {

using Rule = std::pair<std::string_view, std::vector<std::string_view>>;

const std::vector<Rule>& built_in_rules() {
  static const std::vector<Rule> rules = [] {
    std::vector<Rule> read;
    for (const std::string_view line : text::data_lines(data::memory_intents)) {
      const std::size_t colon = line.find(": ");
      read.emplace_back(line.substr(0, colon), text::split(line.substr(colon + 1), '|'));
    }
    return read;
  }();
  return rules;
}

template <class Words>
Intent match(std::string_view lower_question, std::string_view name, const Words& words) {
  Intent intent{std::string(name)};
  for (const std::string_view word : words) {
    if (check::holds(lower_question, check::folded(word))) {
      intent.matched.emplace_back(word);
    }
  }
  return intent;
}

}  // namespace

Intent intent_of(std::string_view question, const IntentRules& own, const TimeContext& context,
                 const Policy& policy) {
  const std::string lower = check::folded(question);
  Intent best;
  for (const auto& [name, words] : own) {
    const Intent intent = match(lower, name, words);
    best = intent.matched.size() > best.matched.size() ? intent : best;
  }
  for (const auto& [name, words] : built_in_rules()) {
    best = best.matched.empty() ? match(lower, name, words) : best;
  }
  if (!best.matched.empty()) {
    return best;
  }

  best = {};
  for (const Mention& mention : scan(question, context, policy)) {
    if (mention.relative && !check::states_a_date(mention)) {
      best.name = "relative_time";
      best.matched.push_back(mention.text);
    }
  }
  return best;
}

bool is_intent(std::string_view name, const IntentRules& own) {
  return name == "relative_time" || name == "none" || own.contains(name) ||
         std::ranges::find(built_in_rules(), name, &Rule::first) != built_in_rules().end();
}

}  // namespace nowline::memory
