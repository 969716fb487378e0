#include "discourse/leaning.hpp"

#include <algorithm>

namespace nowline::discourse {
namespace {

using enum Strength;

constexpr Leaning either_way{.acts = true};

Leaning ahead(Strength strength, bool acts = true) {
  return {Prefer::future, strength, acts};
}

// "I booked it for Friday" looks ahead, and "I paid it on Friday" back.
Leaning in_past_tense(const Use& use) {
  const Prose::Run before = use.before();
  const bool is_head_final = use.clause.syntax.is_head_final;
  const bool is_object = use.function == Function::target || use.function == Function::source;
  if (is_head_final
          ? before.has_any(arranging) || (!before.has(Cue::past) && use.clause.has(Cue::wish))
          : use.clause.has_any(arranging) && is_object) {
    return ahead(fair);
  }
  // The nearer verb is the time's own: "I found out my exam is on Friday".
  const auto words = use.prose.words_of(before);
  const auto nearest = std::find_if(words.rbegin(), words.rend(),
                                    [](const Prose::Word& word) { return word.is_any(tenses); });
  if (nearest != words.rend() && nearest->is(Cue::copula) && !nearest->is(Cue::past) &&
      before.has(Cue::past) && !is_head_final) {
    return ahead(fair, false);
  }
  // The time may be the event's, and not the verb's: "I got tickets for the game on Friday".
  const bool may_be_of_event = before.has_any({Cue::plans, Cue::purpose}) ||
                               (use.function == Function::modifier && use.clause.has(Cue::plans));
  if (may_be_of_event && !use.clause.has(Cue::asks)) {
    return either_way;
  }
  return use.lead.has(Cue::said) ? Leaning() : Leaning{Prefer::past, firm};
}

// 周二下的单, 是周二开始的: what stands between a time and 的 has been done.
bool is_in_relative_clause(const Use& use) {
  const Prose::Run after = use.prose.around(use.time.word, 0, 4);
  return use.clause.syntax.is_tenseless && use.next.is_spelled() &&
         use.function != Function::modifier && after.has(Cue::attributive) &&
         !use.clause.has_any({Cue::plans, Cue::moves, Cue::wish}) &&
         (use.clause.has_any({Cue::copula, Cue::personal})) && time_of(use.time.phrase) == nullptr;
}

// What the verb alone says of a clause that is not in the past.
Leaning by_verb(const Prose::Clause& clause) {
  if (clause.tense == Tense::future) {
    return ahead(firm, clause.has_any({Cue::personal, Cue::plans}));
  }
  if (clause.has_any(arranging)) {
    return ahead(firm);
  }
  // What is wanted and does not yet exist is to come. What is shown may be of any time.
  const bool is_wanted =
      clause.mood >= Mood::wish && clause.has_any({Cue::indefinite, Cue::vacant});
  if (clause.has(Cue::place) && clause.has(Cue::clock)) {
    return ahead(fair, false);
  }
  if (clause.has(Cue::shows)) {
    return is_wanted && !clause.has(Cue::text) ? ahead(fair) : Leaning();
  }
  if (clause.has(Cue::present) && clause.has_any({Cue::begins, Cue::onward})) {
    return ahead(firm);
  }
  if (clause.mood == Mood::order || clause.mood == Mood::wish || clause.has(Cue::wish)) {
    return ahead(is_wanted || clause.mood == Mood::order || clause.has(Cue::personal) ? fair
                                                                                      : weak);
  }
  if (clause.has(Cue::when) || (clause.mood == Mood::statement && clause.has(Cue::personal) &&
                                !clause.syntax.is_tenseless)) {
    return ahead(fair, false);
  }
  // Only what has come has a figure.
  if (clause.syntax.is_tenseless && clause.has(Cue::amount)) {
    return {Prefer::past, fair};
  }
  // A language that marks the past would have done so.
  return clause.tense == Tense::present ? ahead(weak, false) : Leaning();
}

// A time that describes a thing need not go by the verb: "send me the figures for March".
Leaning of_description(const Use& use, Leaning verb) {
  const Prose::Run before = use.before();
  const bool is_definite = before.has(Cue::determiner) && !before.has(Cue::indefinite);
  if (use.clause.has_any(arranging)) {
    const bool names_another = use.function == Function::modifier &&
                               use.lead.has_any({Cue::toward, Cue::source, Cue::about}) &&
                               !use.clause.has_any({Cue::moves, Cue::alerts}) &&
                               !use.clause.syntax.is_head_final;
    return names_another ? either_way : verb;
  }
  if (use.lead.has(Cue::source) && is_definite &&
      use.time.phrase.as<language::node::Between>() == nullptr && verb.strength < firm) {
    return {Prefer::past, fair};
  }
  const bool describes =
      use.function == Function::modifier || (use.function == Function::target && is_definite);
  return describes && verb.direction == Prefer::future && verb.strength == fair &&
                 !use.clause.has(Cue::when)
             ? Leaning{.acts = verb.acts}
             : verb;
}

Leaning in_own_clause(const Use& use) {
  if (use.sentence.has(Cue::counts) && use.sentence.has_any({Cue::until, Cue::since})) {
    return {use.sentence.has(Cue::since) ? Prefer::past : Prefer::future, firm};
  }
  if (use.clause.tense == Tense::past) {
    return in_past_tense(use);
  }
  if (is_in_relative_clause(use)) {
    return {Prefer::past, fair};
  }
  Leaning leaning = of_description(use, by_verb(use.clause));
  const bool is_weekday = use.time.phrase.shape().cycle == language::Unit::week;
  return is_weekday && use.clause.has(Cue::amount) && leaning.direction == Prefer::past ? Leaning()
                                                                                        : leaning;
}

}  // namespace

Leaning leaning_of(const Prose::Clause& clause) {
  if (clause.tense != Tense::past) {
    return by_verb(clause);
  }
  return clause.has_any(arranging) ? ahead(fair) : Leaning{Prefer::past, firm};
}

Leaning leaning_of(const Use& use) {
  const std::vector<Prose::Clause>& clauses = use.prose.clauses;
  const Leaning own = in_own_clause(use);
  const std::size_t index = use.prose.word(use.time.word).clause;
  const auto is_in_sentence = [&](std::size_t other) {
    return other < clauses.size() && clauses[other].sentence == use.clause.sentence;
  };
  // "About my flight on Monday, it was delayed".
  if (own.strength < firm && is_in_sentence(index + 1) && clauses[index + 1].tense == Tense::past &&
      use.prose.word(clauses[index + 1].first).is(Cue::pronoun)) {
    return {Prefer::past, fair};
  }
  // A clause with a verb of its own borrows none.
  if (own || own.acts || use.clause.has(Cue::shows) ||
      (use.clause.syntax.is_tenseless && use.clause.content > 1)) {
    return own;
  }
  for (const int step : {-1, -2, 1, -3, 2}) {
    const std::size_t other = index + static_cast<std::size_t>(step);
    if (Leaning borrowed = (step < 0 ? other < clauses.size() : is_in_sentence(other))
                               ? leaning_of(clauses[other])
                               : Leaning()) {
      borrowed.strength = std::min(borrowed.strength, fair);
      return borrowed;
    }
  }
  return {};
}

}  // namespace nowline::discourse
