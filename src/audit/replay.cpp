#include "audit/replay.hpp"

#include <algorithm>

#include "discourse/footing.hpp"
#include "language/skimmer.hpp"

namespace nowline::audit {
namespace {

// Nothing if that would take words that were not kept.
std::optional<shapes::Resolution> read_again(const Expression& recorded,
                                             const std::vector<Mention>& rescanned,
                                             const TimeContext& asked, const Policy& policy) {
  if (recorded.footing) {
    const auto phrase =
        recorded.needs_neighbours ? std::nullopt : language::phrase_of(recorded.text, policy);
    if (!phrase) {
      return std::nullopt;
    }
    Resolution settled =
        discourse::settle(*phrase, recorded.footing->value(), asked, policy).resolution;
    settled.text = recorded.text;
    return shapes::of(settled, asked.zone());
  }
  const auto found = std::ranges::find(rescanned, recorded.span, &Mention::span);
  // A comparison may be with a window of an earlier turn.
  if (found != rescanned.end() &&
      (found->status != Status::unsupported || !recorded.frame || !recorded.needs_neighbours)) {
    return shapes::Resolution{shapes::of(*found, asked.zone()), found->span};
  }
  return recorded.needs_neighbours
             ? std::nullopt
             : std::optional(shapes::of(resolve(recorded.text, asked, policy), asked.zone()));
}

}  // namespace

Replayed replay(const Record& record, const Zone& zone, const Policy& policy) {
  const TimeContext asked(record.asked_at.value_or(record.as_of), zone);
  const std::vector<Mention> rescanned =
      Skimmer().scan(record.question.value_or(""), asked, policy);
  const auto meaning_of = [](const shapes::Meaning& one) {
    return std::tie(one.status, one.range, one.instants, one.candidates);
  };

  Replayed result{.id = record.id};
  for (const Expression& recorded : record.expressions) {
    const auto again = read_again(recorded, rescanned, asked, policy);
    if (!again) {
      result.skipped.push_back(recorded.text);
      continue;
    }
    const shapes::Resolution& replayed = result.expressions.emplace_back(*again);
    if (meaning_of(recorded) != meaning_of(replayed)) {
      result.same = false;
      result.differences.push_back({recorded.text, recorded, replayed});
    }
  }
  return result;
}

}  // namespace nowline::audit
