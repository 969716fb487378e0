#include "memory/intent.hpp"

#include <algorithm>

#include "check/stated.hpp"
#include "language/identify.hpp"
#include "text/word_table.hpp"

namespace nowline::memory {
namespace {

// The first with a word that the question holds decides, so a request for advice that cites figures
// is a recommendation.
constexpr std::array<std::string_view, 2> built_in{"product_recommend", "data_review"};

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
  const text::WordTable& lists = language::identify(question, policy.locale).lists();
  for (const std::string_view name : built_in) {
    best = best.matched.empty() ? match(lower, name, lists.of(std::string("intent_").append(name)))
                                : best;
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
         std::ranges::count(built_in, name) > 0;
}

}  // namespace nowline::memory
