#include "audit/replay.hpp"

#include <algorithm>

#include "language/skimmer.hpp"

namespace nowline::audit {

Replayed replay(const Record& record, const Zone& zone, const Policy& policy) {
  const TimeContext asked(record.asked_at.value_or(record.as_of), zone);
  const std::vector<Mention> rescanned =
      Skimmer().scan(record.question.value_or(""), asked, policy);
  const auto meaning_of = [](const shapes::Meaning& one) {
    return std::tie(one.status, one.range, one.instants, one.candidates);
  };

  Replayed result{.id = record.id};
  for (const Expression& recorded : record.expressions) {
    const auto found = std::ranges::find(rescanned, recorded.span, &Mention::span);
    if (found == rescanned.end() && recorded.needs_neighbours) {
      result.skipped.push_back(recorded.text);
      continue;
    }
    const shapes::Resolution& replayed = result.expressions.emplace_back(
        found == rescanned.end() ? shapes::of(resolve(recorded.text, asked, policy), zone)
                                 : shapes::Resolution{shapes::of(*found, zone), found->span});
    if (meaning_of(recorded) != meaning_of(replayed)) {
      result.same = false;
      result.differences.push_back({recorded.text, recorded, replayed});
    }
  }
  return result;
}

}  // namespace nowline::audit
