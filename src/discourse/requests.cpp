#include "discourse/requests.hpp"

#include <algorithm>
#include <cstdlib>

#include "text/text.hpp"

namespace nowline::discourse {

namespace {

// An order, a question or a condition, with an object of its own: "book it" goes on with another.
bool begins_request(const Prose& prose, const Prose::Clause& clause) {
  const bool has_object = clause.content > 0 || clause.has_any({Cue::alerts, Cue::indefinite});
  const bool is_of_last =
      prose.word(clause.head + 1).is(Cue::pronoun) && !clause.has(Cue::indefinite);
  const bool asks = clause.mood == Mood::order || clause.has_any({Cue::when, Cue::amount}) ||
                    (clause.mood == Mood::wish && clause.has(Cue::indefinite));
  return prose.word(clause.first).is(Cue::condition) || (asks && has_object && !is_of_last);
}

bool has_own_time(const Prose& prose, const Prose::Clause& clause) {
  return std::ranges::any_of(prose.times_in(clause), [](const Prose::Time& time) {
    return time.phrase.as<language::node::Duration>() == nullptr && !time.phrase.is_doubted &&
           !time.opening.has(Cue::onward);
  });
}

Intents intents_of(const Prose& prose, const Prose::Clause& clause) {
  Cues cues = clause.cues;
  for (const Prose::Time& time : prose.times_in(clause)) {
    // "My first meeting" is no date, and "the latest" no window.
    cues.add(time.phrase.is_doubted && time.inner.has(Cue::first) ? Cues{Cue::first} : Cues());
    cues.add(time.phrase.as<language::node::Vague>() != nullptr ? Cues{Cue::news} : Cues());
  }
  const std::pair<bool, Intent> table[] = {
      // NOLINT(*-avoid-c-arrays)
      {cues.has(Cue::plans), Intent::books},
      {cues.has(Cue::moves), Intent::moves},
      {cues.has(Cue::alerts), Intent::reminds},
      {cues.has(Cue::when), cues.has(Cue::wish) ? Intent::asks_advice : Intent::asks_when},
      {cues.has(Cue::vacant), Intent::vacancy},
      {cues.has(Cue::first), Intent::first},
      {cues.has(Cue::soonest), Intent::soonest},
      {cues.has_any({Cue::last, Cue::news}), Intent::newest},
      {cues.has(Cue::against) && !cues.has(Cue::roughly), Intent::compares},
      {cues.has_any({Cue::except, Cue::instead}) || (cues.has(Cue::denies) && clause.asks()),
       Intent::excepts},
      {cues.has(Cue::repeats), Intent::repeats},
      {cues.has(Cue::free), Intent::any_time},
      {cues.has(Cue::begins), Intent::starts},
      {clause.tense == Tense::past && !cues.has(Cue::condition), Intent::logs}};
  Intents intents;
  for (const auto& [holds, intent] : table) {
    intents.add(holds ? Intents{intent} : Intents());
  }
  return intents;
}

}  // namespace

std::vector<Request> requests_in(const Prose& prose) {
  constexpr std::size_t most_requests = 12;
  constexpr std::size_t longest = 512;
  std::vector<Request> requests(1);
  bool has_begun = false;
  bool has_time = false;
  for (const Prose::Clause& clause : prose.clauses) {
    const bool begins = begins_request(prose, clause);
    const bool is_timed = has_own_time(prose, clause);
    // "Haircut on Thursday at 4, dentist on Friday" has no verbs.
    const bool is_next_item =
        has_time && is_timed && (clause.content > 0 || clause.has(Cue::alerts)) &&
        !clause.has_any({Cue::embeds, Cue::onward, Cue::corrects, Cue::denies, Cue::alternative});
    if (requests.size() < most_requests && ((begins && has_begun) || is_next_item)) {
      Intents shared = clause.mood == Mood::fragment ? requests.back().intents : Intents();
      shared.remove({Intent::first, Intent::soonest, Intent::vacancy, Intent::starts});
      requests.push_back({prose.word(clause.first).bytes.begin, {}, shared});
      has_time = false;
    }
    has_time = has_time || is_timed;
    has_begun = has_begun || begins;
    requests.back().intents.add(intents_of(prose, clause));
  }
  for (std::size_t index = 0; index < requests.size(); ++index) {
    Intents& intents = requests[index].intents;
    intents.add(intents.has(Intent::first) && intents.has(Intent::vacancy)
                    ? Intents{Intent::soonest}
                    : Intents());
    const std::size_t end =
        index + 1 < requests.size() ? requests[index + 1].byte : prose.text().size();
    requests[index].text = text::prefix(prose.text_of({requests[index].byte, end}), longest);
  }
  return requests;
}

std::optional<Distance> distance_of(const Use& use) {
  namespace node = language::node;
  const language::Tree& tree = *use.time.phrase.tree;
  const bool moves = use.clause.has(Cue::moves) && !use.extends();
  language::NodeId core = core_of(use.time.phrase);
  std::optional<Distance> distance;
  if (const auto* length = tree.get<node::Duration>(core)) {
    const Link way = use.movement();
    const bool is_by = use.prose.word(use.time.word - 1).is(Cue::locating);
    if (moves && (use.stands_free() || use.clause.syntax.is_head_final) &&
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
               days != nullptr && use.clause.syntax.is_head_final &&
               use.prose.word(use.time.word - 1).is_spelled() &&
               use.function != Function::modifier && !use.clause.has(Cue::shows)) {
      distance = {days->amount, days->direction, false};  // 到期前三天.
    } else if (const auto* day = tree.get<node::Relative>(core);
               day != nullptr && day->unit == language::Unit::day && day->offset != 0) {
      distance = {language::Amount::of(std::abs(day->offset), day->unit), day->offset < 0 ? -1 : 1,
                  is_own};
    }
  }
  if (distance) {
    const bool is_head_final = use.clause.syntax.is_head_final;
    const Prose::Run event = use.prose.run(
        is_head_final ? use.prose.around(use.time.word, 3, 0).first : use.time.word,
        is_head_final ? use.time.word : std::min(use.sentence.end, use.time.word + 8));
    distance->from = event.has(Cue::onward) || (is_head_final && event.has(Cue::toward))
                         ? End::end
                         : (event.has(Cue::begins) ? End::start : End::neither);
  }
  // "At least an hour before" allows more.
  return distance && use.time.phrase.as<node::Open>() == nullptr && !use.lead.has(Cue::roughly) &&
                 !use.clause.has(Cue::denies) && !distance->amount.inexact &&
                 distance->amount.up_to == 0
             ? distance
             : std::nullopt;
}

}  // namespace nowline::discourse
