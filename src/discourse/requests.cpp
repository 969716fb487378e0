#include "discourse/requests.hpp"

#include <algorithm>
#include <cstdlib>

#include "text/text.hpp"

namespace nowline::discourse {

bool begins_request(const Prose& prose, const Prose::Clause& clause) {
  std::size_t index = clause.first;
  while (index + 1 < clause.end && !prose.word(index).is(Cue::supposes_if) &&
         (prose.word(index).is(Cue::joins) || prose.word(index).kind == Prose::Word::Kind::mark)) {
    ++index;
  }
  const Prose::Word& first = prose.word(index);
  const Cues orders{Cue::plans, Cue::moves, Cue::requests, Cue::task, Cue::compose};
  const bool is_imperative =
      first.kind == Prose::Word::Kind::letters &&
      !first.is_any({Cue::inflected, Cue::participle, Cue::subject, Cue::determiner}) &&
      (first.is_any({Cue::happens, Cue::said, Cue::wish}) ||
       (first.is_unknown() && prose.word(index + 1).is_any({Cue::determiner, Cue::personal})));
  const bool is_asked = clause.has_any({Cue::asks_when, Cue::asks_amount, Cue::asks_time}) &&
                        prose.sentences[clause.sentence].is_question;
  const bool is_ordered =
      (first.is_any(orders) && !first.is_any({Cue::inflected, Cue::participle})) ||
      (clause.has_any(orders) && !first.is(Cue::embeds) && !clause.has(Cue::past) &&
       (!first.is(Cue::subject) || clause.has(Cue::indefinite)));
  const bool has_object = clause.unknown_words > 0 || clause.unknown_han > 1 ||
                          clause.has_any({Cue::agenda, Cue::record, Cue::alerts, Cue::indefinite});
  return first.is(Cue::supposes_if) ||
         ((is_imperative || is_asked || is_ordered) && has_object &&
          (!prose.word(index + 1).is(Cue::pronoun) || clause.has(Cue::indefinite)));
}

std::vector<Request> requests_in(const Prose& prose) {
  constexpr std::size_t most_requests = 12;
  constexpr std::size_t longest = 512;
  std::vector<Request> requests(1);
  bool has_begun = false;
  bool has_time = false;
  for (const Prose::Clause& clause : prose.clauses) {
    const bool is_timed = std::ranges::any_of(prose.times_in(clause), [](const Prose::Time& time) {
      return time.phrase.as<language::node::Duration>() == nullptr && !time.phrase.is_doubted &&
             !time.opening.has(Cue::onward);
    });
    // "Haircut on Thursday at 4, dentist on Friday" has no verbs.
    const bool is_next_item =
        has_time && is_timed &&
        !clause.has_any({Cue::embeds, Cue::onward, Cue::corrects, Cue::denies, Cue::alternative}) &&
        (clause.unknown_words > 0 || clause.unknown_han > 1 || clause.has(Cue::alerts));
    const bool begins = begins_request(prose, clause);
    if (requests.size() < most_requests && ((begins && has_begun) || is_next_item)) {
      requests.push_back({prose.word(clause.first).bytes.begin});
      has_time = false;
    }
    has_time = has_time || is_timed;
    has_begun = has_begun || begins;
    requests.back().cues.add(clause.cues);
    for (const Prose::Time& time : prose.times_in(clause)) {
      // "My first meeting" is no date.
      requests.back().cues.add(time.phrase.is_doubted && time.inner.has(Cue::ranks_first)
                                   ? Cues{Cue::ranks_first}
                                   : Cues());
    }
  }
  for (std::size_t index = 0; index < requests.size(); ++index) {
    Cues& cues = requests[index].cues;
    cues.add(cues.has(Cue::ranks_first) && cues.has(Cue::vacant) ? Cues{Cue::soonest} : Cues());
    const std::size_t end =
        index + 1 < requests.size() ? requests[index + 1].byte : prose.text().size();
    requests[index].text = text::prefix(prose.text_of({requests[index].byte, end}), longest);
  }
  return requests;
}

std::optional<Distance> distance_of(const Use& use) {
  namespace node = language::node;
  const language::Tree& tree = *use.time.phrase.tree;
  const bool moves = use.clause.has(Cue::moves) && !use.clause.has(Cue::extends);
  language::NodeId core = core_of(use.time.phrase);
  std::optional<Distance> distance;
  if (const auto* length = tree.get<node::Duration>(core)) {
    const Link way = use.movement();
    const bool is_by = use.prose.word(use.time.word - 1).is(Cue::locating);
    if (moves && (use.stands_free() || use.next.kind == Prose::Word::Kind::han) &&
        (way != Link::none || is_by)) {
      distance = {length->amount, way == Link::none ? 0 : (way == Link::later ? 1 : -1), true};
    }
  } else {
    const auto* refusal = tree.get<node::Refusal>(core);
    const auto* assumed = tree.get<node::Assumed>(core);
    if (refusal != nullptr) {
      core = refusal->from_earlier;
    } else {
      core = assumed != nullptr && assumed->convention == language::Convention::implied_anchor
                 ? assumed->base
                 : language::NodeId::none;
    }
    if (core == language::NodeId::none) {
      return std::nullopt;
    }
    // "Move it to an hour before lunch" counts from lunch.
    const bool is_own = moves && !use.lead.has(Cue::toward) && refusal == nullptr;
    if (const auto* shift = tree.get<node::Shift>(core)) {
      distance = {shift->amount, shift->direction, is_own};
    } else if (const auto* days = tree.get<node::Window>(core);
               days != nullptr && use.next.kind == Prose::Word::Kind::han &&
               use.prose.word(use.time.word - 1).kind == Prose::Word::Kind::han &&
               !use.clause.has(Cue::record)) {
      distance = {days->amount, days->direction, false};  // 到期前三天.
    } else if (const auto* day = tree.get<node::Relative>(core);
               day != nullptr && day->unit == language::Unit::day && day->offset != 0) {
      distance = {language::Amount::of(std::abs(day->offset), day->unit), day->offset < 0 ? -1 : 1,
                  is_own};
    }
  }
  // "At least an hour before" allows more.
  return distance && use.time.phrase.as<node::Open>() == nullptr && !distance->amount.inexact &&
                 distance->amount.up_to == 0
             ? distance
             : std::nullopt;
}

}  // namespace nowline::discourse
