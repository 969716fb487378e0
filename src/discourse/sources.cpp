#include "discourse/sources.hpp"

namespace nowline::discourse {

Source Sources::beside(std::size_t index, bool also_after,
                       const std::function<bool(const Found&)>& test) const {
  const auto at = [&](std::size_t other) {
    const bool fits = other < found.size() &&
                      found[other].framing.block == found[index].framing.block &&
                      test(found[other]);
    return fits ? Source{&found[other].fact, history.facts().size() + other} : Source();
  };
  const auto in_sentence = [&](std::size_t other) {
    return other < found.size() &&
           prose.sentence_of(found[index].time->word).holds(found[other].time->word);
  };
  for (const bool only_sentence : {true, false}) {
    for (std::size_t step = 1; step <= reach_in_mentions; ++step) {
      for (const std::size_t other :
           {index - step, also_after && only_sentence ? index + step : found.size()}) {
        if (const Source source = !only_sentence || in_sentence(other) ? at(other) : Source();
            source.fact != nullptr) {
          return source;
        }
      }
    }
  }
  return {};
}

Source Sources::of(std::size_t index, bool also_after) const {
  const Prose::Clause& clause = prose.clause_of(found[index].time->word);
  const Source own = beside(index, also_after, [&](const Found& other) {
    const bool is_moved = other.fact.role == Role::replaced && other.fact.reading &&
                          clause.holds(other.time->word) && clause.has(Cue::moves) &&
                          found[index].form != Form::clock;
    return can_anchor(other.fact) || is_moved;
  });
  if (own.fact != nullptr || found[index].framing.frame != Frame::live) {
    return own;
  }
  // A day that we could not settle may be the one meant.
  const auto is_unsettled = [](const Found& other) {
    return !needs_others(other.form) && !other.fact.reading && other.fact.frame == Frame::live &&
           other.fact.role != Role::topic && other.fact.role != Role::standing;
  };
  if (beside(index, also_after, is_unsettled).fact != nullptr) {
    return {.is_unsure = true};
  }
  const History::Earlier earlier = history.earlier();
  return {earlier.fact ? &history.facts()[*earlier.fact] : nullptr, earlier.fact.value_or(0),
          earlier.is_unsure, earlier.distance};
}

}  // namespace nowline::discourse
