#include "conversation/news.hpp"

#include <algorithm>

#include "check/needs.hpp"
#include "discourse/stamps.hpp"

namespace nowline::conversation {

discourse::Understanding News::question_in(const Zone& zone) const {
  return words.read({asked_at, zone});
}

discourse::Understanding News::told_in(const Zone& zone,
                                       const discourse::Understanding& question) const {
  if (notes != prompt::Notes::dates) {
    return {};
  }
  discourse::Understanding told = discourse::read_results(results, {now, zone}, policy);
  const bool asks_for_sums =
      std::ranges::any_of(question.facts,
                          [](const auto& fact) { return fact.distance.has_value(); }) ||
      (!question.said.empty() &&
       question.said.back().cues.has_any({discourse::Cue::vacant, discourse::Cue::soonest}));
  // The sums need all the turn's results to be read.
  if (!is_asked && !results.empty() && (asks_for_sums || may_have_limits())) {
    std::ranges::move(
        check::sums_needed(
            {dialogue(), {now, zone}, policy, {.memo = memo, .parses = &words.parses()}}),
        std::back_inserter(told.sums));
  }
  if (is_asked) {
    std::ranges::copy(question.facts, std::back_inserter(told.facts));
    std::ranges::copy(question.sums, std::back_inserter(told.sums));
  }
  return told;
}

prompt::NoteFacts News::facts_for(const discourse::Understanding& told, bool knows_zone) const {
  prompt::NoteFacts facts{.facts = told.facts, .sums = told.sums};
  if (!knows_zone) {
    facts.set_zone_unknown([this](const Zone& zone) { return told_in(zone, question_in(zone)); });
  }
  return facts;
}

}  // namespace nowline::conversation
