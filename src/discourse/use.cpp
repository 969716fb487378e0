#include "discourse/use.hpp"

#include <algorithm>

namespace nowline::discourse {
namespace {

using Word = Prose::Word;
using enum Strength;

// How many words around a mention are looked at one by one.
constexpr std::size_t nearby = 16;

std::span<const Word> words_near(const Prose& prose, const Prose::Run& run, std::size_t word) {
  return prose.words_of(
      {std::max(run.first, word - std::min(word, nearby)), std::min(run.end, word + nearby)});
}

const Word* first_of(std::span<const Word> words, Cues cues) {
  const auto found =
      std::ranges::find_if(words, [cues](const Word& word) { return word.is_any(cues); });
  return found == words.end() ? nullptr : &*found;
}

// "Sales for March" has come, but "send the report on Friday" has not.
bool is_of_record(const Prose::Clause& clause, const Use* use) {
  const bool describes =
      use != nullptr && use->next.is(Cue::attributive) && !clause.has(Cue::plans);
  // Nor has "the outage is planned for March".
  const Word verb = use != nullptr ? use->prose.word(use->time.word - 2) : Word();
  const bool is_planned =
      verb.is(Cue::plans) && verb.is(Cue::participle) && use->lead.has(Cue::toward);
  if (!clause.has(Cue::record) || clause.has_any({Cue::alerts, Cue::moves}) || is_planned ||
      (clause.has(Cue::agenda) && !describes)) {
    return false;
  }
  if (use == nullptr || !clause.has_any({Cue::plans, Cue::happens})) {
    return true;
  }
  return use->lead.has_any({Cue::toward, Cue::source, Cue::about}) ||
         use->next.is_any({Cue::attributive, Cue::record}) ||
         (use->time.phrase.shape().unit >= language::Unit::month && !clause.has(Cue::plans));
}

// In "I got tickets for the game on Friday" and 周五的会取消了, the time may be the event's and not
// the verb's.
bool may_be_the_events(const Prose::Clause& clause, std::span<const Word> words, const Use& use) {
  const Word& own = use.prose.word(use.time.word);
  const Word* verb = first_of(words, {Cue::obtains, Cue::plans});
  const auto between =
      verb != nullptr && verb < &own ? std::span(verb + 1, &own) : std::span<const Word>();
  const bool is_booked =
      verb != nullptr && verb->is(Cue::plans) && first_of(between, {Cue::agenda}) != nullptr;
  const bool is_granted = first_of(between, {Cue::indefinite, Cue::about}) != nullptr &&
                          first_of(between, {Cue::agenda}) != nullptr && verb->is(Cue::past) &&
                          !verb->is(Cue::participle);
  return is_booked || is_granted || first_of(between, {Cue::toward}) != nullptr ||
         clause.has(Cue::imminent) ||
         ((own.joined || use.next.kind == Word::Kind::han) && use.next.is(Cue::attributive) &&
          clause.has(Cue::plans));
}

// "I booked it for Friday" looks ahead, and "I booked it on Friday" back.
Leaning in_past_tense(const Prose::Clause& clause, std::span<const Word> words, const Use* use) {
  if (use == nullptr) {
    // "Which day did you want?" is only polite.
    return clause.has_any({Cue::plans, Cue::moves}) ||
                   (clause.has(Cue::asks_when) && clause.has(Cue::wish)) || clause.has(Cue::intends)
               ? Leaning{Prefer::future, fair, true}
               : Leaning{Prefer::past, firm};
  }
  const Word& own = use->prose.word(use->time.word);
  const Word* verb = first_of(words, {Cue::plans, Cue::moves});
  const Word* marker = first_of(words, {Cue::past});
  const bool is_object = use->lead.has_any({Cue::toward, Cue::source}) ||
                         (verb != nullptr && verb->kind == Word::Kind::han && verb < &own);
  if (verb != nullptr && is_object) {
    return {Prefer::future, fair, true};
  }
  if ((use->lead.has(Cue::toward) ||
       (use->next.is(Cue::attributive) && marker < &own && own.joined)) &&
      clause.has(Cue::agenda)) {
    return {Prefer::future, weak};
  }
  // "I said Friday" is no tense of Friday's, and 要走了 is about to happen.
  if (use->lead.has(Cue::said) || use->lead.has(Cue::toward)) {
    return {};
  }
  // "I found out my exam is on Friday".
  if (marker != nullptr && marker < &own && marker->kind == Word::Kind::letters &&
      first_of({marker + 1, &own}, {Cue::copula}) != nullptr && clause.has(Cue::agenda) &&
      !clause.has(Cue::imminent)) {
    return {Prefer::future, fair};
  }
  if (may_be_the_events(clause, words, *use)) {
    return {.acts = true};
  }
  const Word* wish = first_of(words, {Cue::wish});
  const bool is_imminent =
      wish != nullptr && wish->kind == Word::Kind::han && wish > &own && marker > wish;
  return is_imminent ? Leaning{Prefer::future, fair, true} : Leaning{Prefer::past, firm};
}

// 周二下的单: a verb between the time and 的 has been done.
bool is_cleft(const Use& use, std::span<const Word> words) {
  std::size_t end = use.time.word + 2;
  if (use.prose.word(end + 1).is(Cue::happens) && !use.prose.word(end).is(Cue::attributive)) {
    end += 2;  // 寄出去的.
  }
  const Word& particle = use.prose.word(end);
  const Word* wish = first_of(words, {Cue::wish, Cue::plans, Cue::moves});
  return particle.kind == Word::Kind::han && particle.is(Cue::attributive) &&
         use.next.kind == Word::Kind::han &&
         (use.next.is_unknown() || use.next.is_any({Cue::happens, Cue::plans})) &&
         (wish == nullptr || wish >= &use.next);
}

Leaning leaning_at(const Prose& prose, const Prose::Clause& clause, const Use* use) {
  const Prose::Sentence& sentence = prose.sentences[clause.sentence];
  if (sentence.has(Cue::counts) && sentence.has_any({Cue::until, Cue::since})) {
    return {sentence.has(Cue::since) ? Prefer::past : Prefer::future, firm};
  }
  const auto words = words_near(prose, clause, use != nullptr ? use->time.word : clause.first);
  if (clause.has(Cue::will) && !clause.has(Cue::past)) {
    return {Prefer::future, firm, clause.has_any({Cue::personal, Cue::plans})};
  }
  if (is_of_record(clause, use)) {
    // "I need the report on Friday" may be either.
    const bool is_wanted_then = use != nullptr && use->lead.has(Cue::locating) &&
                                use->time.phrase.shape().is_day() && clause.has(Cue::subject) &&
                                clause.has(Cue::wish) && !clause.has(Cue::past);
    const bool has_own_week = use != nullptr && use->time.phrase.shape().is_day() &&
                              !use->time.phrase.shape().cycle && !clause.has(Cue::past);
    const bool is_to_do = use != nullptr && use->next.kind == Word::Kind::han &&
                          use->next.is(Cue::wish) && use->time.phrase.shape().is_day();
    return is_wanted_then || is_to_do ? Leaning{.acts = true}
                                      : Leaning{Prefer::past, has_own_week ? fair : firm};
  }
  if (clause.has(Cue::past)) {
    return in_past_tense(clause, words, use);
  }
  // 是周二开始的.
  std::size_t end = clause.end - 1;
  while (end > clause.first && end + 3 > clause.end &&
         (!prose.word(end).is_spelled() || prose.word(end).is(Cue::plain))) {
    --end;
  }
  const Word& last = prose.word(end);
  const bool is_focused =
      last.kind == Word::Kind::han && last.is(Cue::attributive) && clause.has(Cue::copula) &&
      !clause.has_any({Cue::wish, Cue::plans}) &&
      (clause.has_any({Cue::happens, Cue::asks_when}) || clause.unknown_han > 0);
  if (is_focused || (use != nullptr && is_cleft(*use, words))) {
    return {Prefer::past, firm};
  }
  if (clause.has_any({Cue::plans, Cue::moves})) {
    // "A follow-up to Monday's call".
    const bool names_another = use != nullptr && use->next.kind == Word::Kind::mark &&
                               use->next.is(Cue::attributive) &&
                               use->lead.has_any({Cue::toward, Cue::source, Cue::about}) &&
                               !clause.has_any({Cue::moves, Cue::alerts}) &&
                               !use->prose.word(use->time.word - 2).is(Cue::agenda);
    return names_another ? Leaning{.acts = true} : Leaning{Prefer::future, firm, true};
  }
  if (clause.has(Cue::former) && !clause.has_any(verbs)) {
    return {Prefer::past, fair};
  }
  // 3月的客单价是多少: only what has come has a figure.
  if (const Word* asking = first_of(words, {Cue::asks_amount, Cue::asks_which});
      asking != nullptr && asking->kind == Word::Kind::han &&
      (use == nullptr || use->time.phrase.shape().cycle != language::Unit::week) &&
      !clause.has_any({Cue::wish, Cue::agenda, Cue::happens, Cue::counts, Cue::clock})) {
    return {Prefer::past, fair};
  }
  const bool describes =
      use != nullptr && (use->next.is(Cue::attributive) || use->lead.has(Cue::source));
  if (clause.has(Cue::task) ||
      (describes && clause.has(Cue::document) && !clause.has(Cue::agenda))) {
    return describes ? Leaning{Prefer::past, fair} : Leaning();
  }
  // A noun is no tense: in "plot visits on October 28", nothing is said to be coming.
  const Word& opening =
      prose.word(clause.first + (prose.word(clause.first).is(Cue::joins) ? 1 : 0));
  const bool is_tensed = clause.has_any({Cue::wish, Cue::subject, Cue::personal, Cue::asks_when}) ||
                         opening.kind != Word::Kind::letters ||
                         opening.is_any({Cue::happens, Cue::agenda, Cue::determiner});
  const bool is_of_figures =
      clause.has(Cue::record) ||
      (!is_tensed && use != nullptr && use->time.phrase.shape().cycle >= language::Unit::year);
  if (is_of_figures && clause.has_any({Cue::happens, Cue::agenda})) {
    return {Prefer::future, weak, clause.has(Cue::wish)};
  }
  if (clause.has(Cue::happens)) {
    return {Prefer::future, firm, true};
  }
  // English marks the past on every verb, so a clause in the present looks ahead.
  const bool is_placed =
      use == nullptr || use->lead.has_any({Cue::locating, Cue::toward, Cue::source, Cue::copula});
  if (clause.has_any({Cue::agenda, Cue::asks_when}) ||
      (clause.has(Cue::asks_time) && clause.has(Cue::place)) ||
      (clause.has(Cue::wish) && clause.has(Cue::personal) && is_placed)) {
    return {Prefer::future, fair, clause.has(Cue::wish)};
  }
  return clause.has_any({Cue::wish, Cue::present, Cue::subject})
             ? Leaning{Prefer::future, weak, clause.has(Cue::wish)}
             : Leaning();
}

}  // namespace

Leaning leaning_of(const Prose& prose, const Prose::Clause& clause) {
  return leaning_at(prose, clause, nullptr);
}

Use::Use(const Prose& whole, const Prose::Time& own)
    : prose(whole),
      time(own),
      clause(whole.clause_of(own.word)),
      sentence(whole.sentence_of(own.word)),
      next(whole.word(own.word + 1)) {
  std::size_t before = own.word - 1;
  while (clause.holds(before) && before + 3 > own.word &&
         (prose.word(before).is_any({Cue::determiner, Cue::indefinite}) ||
          prose.word(before).is_mark(U"*\"“"))) {
    lead.add(prose.word(before--).cues);
  }
  lead.add(clause.holds(before) ? prose.word(before).cues : Cues());
  const Cues prepositions{Cue::toward, Cue::source, Cue::locating};
  lead.add(own.opening.has_any(prepositions) ? own.opening : Cues());
}

Leaning Use::leaning_in_message() const {
  const Leaning own = leaning_at(prose, clause, this);
  // With no spaces, a weekday or a day may be two halves of other words.
  constexpr int few_characters = 3;
  const std::size_t index = prose.word(time.word).clause;
  // "About my flight on Monday, it was delayed".
  const bool is_told_of = index + 1 < prose.clauses.size() &&
                          prose.clauses[index + 1].sentence == clause.sentence &&
                          prose.clauses[index + 1].has(Cue::past) &&
                          prose.word(prose.clauses[index + 1].first).is(Cue::pronoun);
  if (own.direction == Prefer::future && own.strength < firm && is_told_of) {
    return {Prefer::past, fair};
  }
  if (own || own.acts || clause.unknown_han > few_characters) {
    return own;
  }
  for (const int step : {-1, -2, 1, -3, 2}) {
    const std::size_t other = index + static_cast<std::size_t>(step);
    if (other >= prose.clauses.size() ||
        (step > 0 && prose.clauses[other].sentence != clause.sentence)) {
      continue;
    }
    if (Leaning borrowed = leaning_of(prose, prose.clauses[other])) {
      borrowed.strength = std::min(borrowed.strength, fair);
      return borrowed;
    }
  }
  return {};
}

bool Use::is_elliptical() const {
  return clause.has(Cue::instead) ||
         (clause.unknown_words <= 1 && clause.unknown_han <= 2 && clause.end - clause.first <= 7 &&
          !clause.has_any({Cue::plans, Cue::happens, Cue::agenda, Cue::record, Cue::past}));
}

bool Use::stands_free() const {
  const bool is_noun = next.is_unknown() || next.kind == Word::Kind::number ||
                       next.is_any({Cue::agenda, Cue::record, Cue::document, Cue::fiction});
  return !is_noun && !next.is_any({Cue::singles, Cue::of, Cue::soonest}) &&
         !(next.joined && next.is_mark(U"-/%"));
}

bool Use::is_replaced() const {
  const auto times = prose.times_in(clause);
  const auto is_target = [this](const Prose::Time& other) {
    return other.word > time.word && Use(prose, other).lead.has(Cue::toward);
  };
  if (clause.has(Cue::moves) && !lead.has(Cue::toward) && times.size() <= 4 &&
      std::ranges::any_of(times, is_target)) {
    return true;
  }
  // "Closed on Friday" refuses it, but "were closed on Friday" only tells.
  return (lead.has(Cue::denies) && !(lead.has(Cue::limit) && clause.has(Cue::past))) ||
         (times.size() == 1 && clause.has(Cue::denies) &&
          !clause.has_any({Cue::past, Cue::record}));
}

Link Use::movement() const {
  const auto words = words_near(prose, clause, time.word);
  const Word* verb = first_of(words, {Cue::moves});
  if (verb == nullptr && !clause.has(Cue::plans)) {
    return Link::none;
  }
  if (clause.has(Cue::alerts) && next.is_any({Cue::unclear, Cue::sooner})) {
    return Link::sooner;  // "Remind me an hour ahead".
  }
  // A particle says more than its verb, and "move it forward" is said both ways.
  Link link = Link::none;
  for (const Word& word : words) {
    const bool counts =
        word.is(Cue::moves) || verb != nullptr ||
        ((&word == &prose.word(time.word - 1) || &word == &prose.word(time.word - 2)) &&
         word.is(Cue::later));
    if (counts && word.is_any({Cue::later, Cue::sooner})) {
      link = word.is(Cue::later) ? Link::later : Link::sooner;
    } else if (word.is(Cue::unclear) && link != Link::sooner) {
      return Link::none;
    }
  }
  // "Extend it by an hour" moves an end that we may not know.
  const auto* length = time.phrase.as<language::node::Duration>();
  const bool is_unsure = clause.has(Cue::extends) && length != nullptr &&
                         length->amount.smallest() < language::Unit::day;
  return is_unsure ? Link::none : link;
}

const Word* Use::event() const {
  if (const Word& before = prose.word(time.word - 1); before.kind == Word::Kind::han) {
    return before.is_any({Cue::agenda, Cue::starts}) ? &before : nullptr;
  }
  if (next.is(Cue::embeds) &&
      prose.word(time.word + 2).is_any({Cue::instead, Cue::plain, Cue::joins})) {
    return &next;  // "Two days after that instead".
  }
  const Word* last = nullptr;
  for (std::size_t index = time.word + 1;
       index < std::min(clause.end, time.word + 5) && prose.word(index).is_spelled() &&
       !prose.word(index).is_any({Cue::toward, Cue::locating});
       ++index) {
    const Word& word = prose.word(index);
    // "After the meeting ends" counts from a time that we do not know.
    if (word.is_any({Cue::starts, Cue::inflected}) && word.is(Cue::happens) &&
        !word.is(Cue::agenda)) {
      return word.is(Cue::starts) ? (last != nullptr ? last : &word) : nullptr;
    }
    last = word.is_unknown() || word.is_any({Cue::agenda, Cue::happens, Cue::will}) ? &word : last;
  }
  return last;
}

Span Use::moving_words() const {
  constexpr std::size_t longest = 60;
  const Span own = time.phrase.bytes;
  const auto words = words_near(prose, clause, time.word);
  const Word* verb = first_of(words, {clause.has(Cue::moves) ? Cue::moves : Cue::plans});
  const Span both = verb == nullptr ? own
                                    : Span{std::min(verb->bytes.begin, own.begin),
                                           std::max(verb->bytes.end, own.end)};
  // The user's other words stay out of the note.
  return both.end - both.begin <= longest && clause.unknown_words + clause.unknown_han <= 2 ? both
                                                                                            : own;
}

}  // namespace nowline::discourse
