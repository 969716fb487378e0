#include "conversation/news.hpp"

#include <algorithm>

#include "discourse/stamps.hpp"

namespace nowline::conversation {

discourse::Understanding News::question_in(const Zone& zone) const {
  return discourse::read_newest(words, before, {asked_at, zone}, policy);
}

discourse::Understanding News::told_in(const Zone& zone,
                                       const discourse::Understanding& question) const {
  if (notes != prompt::Notes::dates) {
    return {};
  }
  discourse::Understanding told = discourse::read_results(results, {now, zone}, policy);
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
