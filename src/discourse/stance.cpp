#include "discourse/stance.hpp"

#include <algorithm>

#include "discourse/clocks.hpp"
#include "discourse/requests.hpp"
#include "text/text.hpp"

namespace nowline::discourse {
namespace {

using Word = Prose::Word;

/// How plainly a clause asks for something.
enum class Urge { none, wish, request };

Urge urge_of(const Prose& prose, const Prose::Clause& clause) {
  const Prose::Sentence& sentence = prose.sentences[clause.sentence];
  const Word& first = prose.word(clause.first + (prose.word(clause.first).is(Cue::joins) ? 1 : 0));
  const bool is_question =
      clause.has_any({Cue::asks_when, Cue::asks_amount}) ||
      (sentence.is_question &&
       (clause.end == sentence.end || clause.has(Cue::asks_which) ||
        (clause.first == sentence.first && !first.is(Cue::subject) &&
         first.is_any({Cue::present, Cue::past, Cue::wish, Cue::will, Cue::embeds}) &&
         first.kind == Word::Kind::letters)));
  const bool is_told = clause.has(Cue::past) || first.is(Cue::subject);
  const bool is_order =
      clause.has_any({Cue::plans, Cue::moves, Cue::task, Cue::requests, Cue::instead}) && !is_told;
  const bool opens = clause.first == sentence.first &&
                     first.is_any({Cue::embeds, Cue::wish, Cue::against, Cue::compose}) &&
                     !first.is(Cue::subject);
  const bool follows_condition = clause.first != sentence.first && !clause.has(Cue::supposes_if) &&
                                 sentence.has(Cue::supposes_if) && begins_request(prose, clause);
  if (is_question || is_order || opens || follows_condition) {
    return Urge::request;
  }
  return clause.has(Cue::wish) && !clause.has(Cue::denies) ? Urge::wish : Urge::none;
}

bool is_only_time(const Prose::Clause& clause) {
  return clause.unknown_words + clause.unknown_han == 0 && !clause.has_any(verbs) &&
         !clause.has_any({Cue::agenda, Cue::subject});
}

class Stances {
 public:
  Stances(const Prose& prose, bool is_answer) : prose_(prose), is_answer_(is_answer) {
    for (const Prose::Clause& clause : prose.clauses) {
      const Urge urge = urges_.emplace_back(urge_of(prose, clause));
      strongest_ = std::max(strongest_, urge);
      const bool has_no_object =
          clause.unknown_words == 0 && clause.unknown_han <= 1 && !clause.has(Cue::indefinite);
      asks_for_other_thing_ =
          asks_for_other_thing_ || (urge == Urge::request && clause.has(Cue::record));
      points_back_ =
          points_back_ ||
          (urge != Urge::none && clause.has(Cue::plans) && prose.times_in(clause).empty() &&
           (clause.has(Cue::pronoun) || has_no_object) && !clause.has(Cue::alerts));
    }
  }

  Stance of(const Found& own) const {
    const Use use(prose_, *own.time);
    const std::size_t index = head_of(prose_.word(own.time->word).clause);
    const Prose::Clause& clause = prose_.clauses[index];
    if (clause.has_any({Cue::supposes_if, Cue::any_year, Cue::example}) ||
        only_describes(own, use)) {
      return Stance::background;
    }
    const bool is_statement = clause.has_any({Cue::subject, Cue::copula}) ||
                              (clause.has(Cue::personal) && clause.has_any(verbs));
    const Urge urge = urges_[index];
    if (urge == Urge::request || (urge == strongest_ && (urge == Urge::wish || !is_statement))) {
      return Stance::asked;
    }
    // Beside a request with an object of its own, a time may only be the reason for it.
    const bool replies = is_answer_ && !clause.has(Cue::past);
    const bool stands_alone =
        strongest_ == Urge::none && (prose_.sentences.size() == 1 || !is_statement);
    const bool is_fragment = !is_statement && !clause.has_any({Cue::past, Cue::personal}) &&
                             clause.unknown_words + clause.unknown_han <= 2;
    const bool is_wanted = urge == Urge::wish && !clause.has(Cue::copula) && !asks_for_other_thing_;
    return points_back_ || replies || stands_alone || is_fragment || is_wanted ? Stance::stated
                                                                               : Stance::background;
  }

 private:
  // "For last week, show…" and "Book the room, Friday at 3" are one request, and so is "Show the
  // orders that came in last week".
  std::size_t head_of(std::size_t index) const {
    const Prose::Clause& clause = prose_.clauses[index];
    const Prose::Sentence& sentence = prose_.sentences[clause.sentence];
    const Word& first = prose_.word(clause.first);
    const bool is_dependent = (first.is(Cue::embeds) && !clause.has(Cue::past)) ||
                              (first.is(Cue::joins) && !first.is(Cue::supposes_if) &&
                               !clause.has_any(verbs) && !clause.has(Cue::subject));
    // "The first time I am free tomorrow" has no "that".
    const bool is_relative = first.is(Cue::subject) && clause.first != sentence.first &&
                             !clause.has(Cue::past) &&
                             prose_.word(clause.first - 1).is_any({Cue::clock, Cue::vacant});
    if ((!is_only_time(clause) && !is_dependent && !is_relative) ||
        urges_[index] == Urge::request) {
      return index;
    }
    if (clause.first != sentence.first) {
      return index - 1;
    }
    return clause.end == sentence.end ? index : index + 1;
  }

  // "Around June 3", "the 2008 crisis", "my order from last Monday", 上周买的手机.
  bool only_describes(const Found& own, const Use& use) const {
    const Word& noun = prose_.word(use.time.word - 2);
    const bool is_named = own.form == Form::calendar && use.lead.has(Cue::determiner) &&
                          use.next.is_unknown() && use.next.kind == Word::Kind::letters;
    const bool is_source =
        use.lead.has(Cue::source) && own.fact.reading && own.fact.reading->range.is_one_day() &&
        prose_.word(use.time.word - 3).is(Cue::personal) &&
        !prose_.text_of(noun.bytes).ends_with('s') && !use.clause.has(Cue::moves);
    const bool is_bought = use.clause.has(Cue::personal) && use.next.kind == Word::Kind::han &&
                           prose_.word(use.time.word + 2).is(Cue::attributive) &&
                           use.next.is_any({Cue::happens, Cue::said});
    // "A hotel for the wedding on June 3", "the same as last Tuesday".
    const bool is_of_occasion = use.lead.has(Cue::locating) && noun.is(Cue::agenda) &&
                                prose_.word(use.time.word - 3).is(Cue::determiner) &&
                                prose_.word(use.time.word - 4).is(Cue::toward) &&
                                use.clause.holds(use.time.word - 5);
    const bool is_model = use.lead.has(Cue::about) && noun.is(Cue::refers);
    const bool is_rough =
        own.fact.kind == Kind::date &&
        (use.next.kind == Word::Kind::han
             ? use.next.is(Cue::roughly)
             : prose_.word(use.time.word - 1).is(Cue::roughly) && use.lead.has(Cue::locating));
    // "Thanks for today's help", "I have had tonight's".
    const bool is_owner =
        use.next.is(Cue::attributive) && use.next.kind == Word::Kind::mark &&
        (!prose_.word(use.time.word + 2).is_spelled() ||
         (use.lead.has(Cue::toward) && !use.clause.has_any({Cue::record, Cue::moves})));
    return is_owner || is_rough || is_named || is_source || is_bought || is_of_occasion || is_model;
  }

  const Prose& prose_;
  bool is_answer_;
  std::vector<Urge> urges_;
  Urge strongest_ = Urge::none;
  /// A request takes its time from another clause: "Put it in my calendar".
  bool points_back_ = false;
  bool asks_for_other_thing_ = false;
};

// Not so in "remind me at 3 to call" and 三点提醒我.
bool is_reminded_of(const Prose& prose, const Use& use) {
  constexpr std::size_t reach = 24;
  for (std::size_t back = 1; back < reach && use.clause.holds(use.time.word - back); ++back) {
    if (const Word& word = prose.word(use.time.word - back); word.is(Cue::alerts)) {
      return word.kind == Word::Kind::han || back > 3;
    }
  }
  return false;
}

// "Friday or whenever", "at 3 or so", "Friday, but I'm flexible".
bool is_loose(const Prose& prose, const Use& use) {
  constexpr std::size_t reach = 8;
  // "An hour fifty" is more than was read.
  if (use.time.phrase.as<language::node::Duration>() != nullptr &&
      use.next.kind != Word::Kind::han &&
      (use.next.is(Cue::numeral) || use.next.kind == Word::Kind::number)) {
    return true;
  }
  // So are "an hour and three quarters" and "2 to 5 this afternoon".
  const Word& before = prose.word(use.time.word - 1);
  if ((use.time.phrase.shape().unit < language::Unit::day && time_of(use.time.phrase) == nullptr &&
       use.next.is(Cue::joins) &&
       (prose.word(use.time.word + 2).is(Cue::numeral) ||
        prose.word(use.time.word + 2).kind == Word::Kind::time)) ||
      (time_of(use.time.phrase) != nullptr && (before.is(Cue::toward) || before.mark == '-') &&
       prose.word(use.time.word - 2).kind == Word::Kind::number && !use.clause.has(Cue::moves) &&
       text::is_digit(prose.text()[use.time.phrase.bytes.begin]) &&
       !prose.word(use.time.word - 3).is(Cue::toward))) {
    return true;
  }
  // "Friday at the earliest."
  if (const std::size_t third = use.time.word + 3; use.next.is(Cue::locating) &&
                                                   prose.word(third).is(Cue::soonest) &&
                                                   !prose.word(third + 1).is_spelled()) {
    return true;
  }
  bool is_alternative = false;
  for (std::size_t index = use.time.word + 1;
       index < use.time.word + reach && use.sentence.holds(index); ++index) {
    const Word& word = prose.word(index);
    is_alternative = is_alternative || word.is(Cue::alternative);
    if (word.is(Cue::free) && (is_alternative || word.is(Cue::roughly))) {
      return true;
    }
  }
  return false;
}

}  // namespace

void add_stances(const Prose& prose, std::span<Found> found, bool is_answer,
                 const Circumstances& circumstances) {
  const Stances stances(prose, is_answer);
  for (Found& own : found) {
    Fact& fact = own.fact;
    const Use use(prose, *own.time);
    fact.form = own.form;
    fact.cues = use.clause.cues;
    fact.cues.add(use.sentence.has(Cue::counts) ? Cues{Cue::counts} : Cues());
    fact.stance = stances.of(own);
    fact.distance = distance_of(use);
    fact.is_loose = is_loose(prose, use);
    fact.is_reminded_of = is_reminded_of(prose, use);
    fact.revises =
        fact.role != Role::replaced &&
        (use.clause.has_any({Cue::moves, Cue::instead}) ||
         prose.word(0).is_any({Cue::denies, Cue::corrects}) || use.sentence.has(Cue::corrects));
    fact.clocks = clocks_of(own.time->phrase, circumstances.policy);
    const Word* place = fact.clocks.empty() ? nullptr : place_of(prose, own.time->word);
    fact.place =
        place != nullptr &&
                place[place + 1 == prose.words.data() + prose.words.size() ? 0 : 1].is(Cue::clock)
            ? place->zone
            : "";
  }
}

}  // namespace nowline::discourse
