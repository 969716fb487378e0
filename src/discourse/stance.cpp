#include "discourse/stance.hpp"

#include <algorithm>

#include "discourse/clocks.hpp"
#include "discourse/requests.hpp"
#include "text/text.hpp"

namespace nowline::discourse {
namespace {

class Stances {
 public:
  Stances(const Prose& prose, bool is_answer) : prose_(prose), is_answer_(is_answer) {
    for (const Prose::Clause& clause : prose.clauses) {
      plainest_ = std::max(plainest_, std::min(clause.mood, Mood::question));
      asks_for_other_thing_ =
          asks_for_other_thing_ || (clause.mood == Mood::order && clause.has(Cue::shows) &&
                                    clause.content > 1 && !clause.has(Cue::indefinite));
      const bool has_no_object =
          clause.has(Cue::pronoun) || (clause.content == 0 && !clause.has(Cue::indefinite));
      points_back_ = points_back_ ||
                     (clause.mood >= Mood::wish && clause.has(Cue::plans) &&
                      !clause.has(Cue::alerts) && has_no_object && prose.times_in(clause).empty());
    }
  }

  Stance of(const Found& own, const Use& use) const {
    const Prose::Clause& clause = head_of(use.clause);
    if (clause.has_any({Cue::condition, Cue::example}) || only_describes(own, use)) {
      return Stance::background;
    }
    const bool is_plainest = clause.mood == Mood::wish
                                 ? plainest_ == Mood::wish
                                 : clause.mood == Mood::fragment && plainest_ <= Mood::statement;
    if (clause.asks() || is_plainest) {
      return Stance::asked;
    }
    // Beside a request with an object of its own, a time may only be the reason for it.
    const bool replies = is_answer_ && clause.tense != Tense::past;
    const bool stands_alone = plainest_ <= Mood::statement && prose_.sentences.size() == 1;
    const bool is_wanted =
        clause.mood == Mood::wish
            ? !clause.has(Cue::copula) && !asks_for_other_thing_
            : (clause.mood == Mood::fragment && clause.content <= 2) || completes_request(clause);
    return points_back_ || replies || stands_alone || is_wanted ? Stance::stated
                                                                : Stance::background;
  }

 private:
  // "…, due Friday", "…and have it arrive at 9": it has nothing else to be about.
  bool completes_request(const Prose::Clause& clause) const {
    const bool follows = clause.first != prose_.sentences[clause.sentence].first ||
                         plainest_ <= Mood::statement ||
                         prose_.word(clause.head).kind == Prose::Word::Kind::time;
    return follows && clause.tense != Tense::past && !clause.has(Cue::personal) &&
           clause.content <= (clause.has(Cue::pronoun) ? 1 : 0);
  }

  // "For last week, show…" and "Book the room, Friday at 3" are one request, and so is "Show the
  // orders that came in last week".
  const Prose::Clause& head_of(const Prose::Clause& clause) const {
    const Prose::Sentence& sentence = prose_.sentences[clause.sentence];
    const Prose::Word& first = prose_.word(clause.first);
    // "The first time I am free tomorrow" has no "that".
    const bool is_relative =
        first.is(Cue::embeds) ||
        (first.is(Cue::subject) && prose_.word(clause.first - 1).is_any({Cue::clock, Cue::vacant}));
    const bool is_dependent =
        clause.mood == Mood::fragment
            ? (clause.content == 0 || first.is(Cue::joins)) && !first.is(Cue::condition)
            : is_relative && !clause.asks() &&
                  (clause.tense != Tense::past || !clause.has(Cue::subject));
    const bool is_own =
        !is_dependent || (clause.first == sentence.first && clause.end == sentence.end);
    const auto index = static_cast<std::size_t>(&clause - prose_.clauses.data());
    return prose_
        .clauses[is_own ? index : (clause.first == sentence.first ? index + 1 : index - 1)];
  }

  // "Around June 3", "the 2008 crisis", "the same as last Tuesday", "a hotel for the wedding on
  // June 3".
  bool only_describes(const Found& own, const Use& use) const {
    const Prose::Run near = prose_.around(use.time.word, 4, 0);
    const bool is_rough = own.fact.kind == Kind::date &&
                          (use.clause.syntax.is_head_final
                               ? use.next.is(Cue::roughly)
                               : use.lead.has(Cue::roughly) && use.lead.has(Cue::locating));
    const bool is_model = use.lead.has(Cue::about) && near.has(Cue::refers);
    if (is_rough || is_model || use.clause.syntax.is_head_final) {
      // 上周买的手机.
      return is_rough || is_model ||
             (use.clause.has(Cue::personal) && own.fact.footing.direction == Prefer::past &&
              use.function != Function::modifier &&
              prose_.around(use.time.word, 0, 2).has(Cue::attributive));
    }
    switch (use.function) {
      case Function::modifier:
        return own.form == Form::calendar ||
               (use.next.is(Cue::attributive) && !prose_.word(use.time.word + 2).is_spelled()) ||
               (use.lead.has(Cue::purpose) && own.form != Form::length &&
                !use.clause.has_any({Cue::shows, Cue::plans}));
      case Function::source:
        return near.has(Cue::personal) && own.fact.kind == Kind::date &&
               !use.clause.has_any({Cue::moves, Cue::shows, Cue::plans});
      default:
        return use.lead.has(Cue::locating) && prose_.word(near.first).is(Cue::purpose) &&
               prose_.word(near.first + 1).is(Cue::determiner) && use.before().has(Cue::indefinite);
    }
  }

  const Prose& prose_;
  bool is_answer_;
  Mood plainest_ = Mood::fragment;
  /// A request takes its time from another clause: "Put it in my calendar".
  bool points_back_ = false;
  bool asks_for_other_thing_ = false;
};

// Not so in "remind me at 3 to call" and 三点提醒我.
bool is_reminded_of(const Use& use) {
  return use.before().has(Cue::alerts) && (use.clause.syntax.is_head_final ||
                                           !use.prose.around(use.time.word, 3, 0).has(Cue::alerts));
}

// "An hour fifty" and "2 to 5 this afternoon" are more than was read.
bool is_fragment(const Use& use) {
  const Prose& prose = use.prose;
  const std::size_t word = use.time.word;
  if (time_of(use.time.phrase) != nullptr) {
    const bool follows_figure =
        (prose.word(word - 1).is(Cue::toward) || prose.word(word - 1).mark == '-') &&
        prose.word(word - 2).kind == Prose::Word::Kind::number;
    return follows_figure && !use.clause.has(Cue::moves) && !prose.word(word - 3).is(Cue::toward);
  }
  const Prose::Word& rest = prose.word(word + (use.next.is(Cue::joins) ? 2 : 1));
  const bool is_short = use.time.phrase.as<language::node::Duration>() != nullptr ||
                        use.time.phrase.shape().unit < language::Unit::day;
  return is_short && !use.clause.syntax.is_head_final &&
         (rest.is_number || (use.next.is(Cue::joins) && rest.kind == Prose::Word::Kind::time &&
                             time_of((&use.time)[1].phrase) == nullptr &&
                             (&use.time)[1].phrase.shape().unit != language::Unit::day));
}

// "Friday or whenever", "at 3 or so", "Friday at the earliest", "about an hour".
bool is_loose(const Use& use) {
  constexpr std::size_t reach = 8;
  const Prose::Run rest =
      use.prose.run(use.time.word + 1, std::min(use.sentence.end, use.time.word + reach));
  const bool is_bound = use.next.is(Cue::locating) &&
                        use.prose.word(use.time.word + 3).is(Cue::first) &&
                        !use.prose.word(use.time.word + 4).is_spelled();
  const bool is_rough_length =
      use.time.phrase.as<language::node::Duration>() != nullptr &&
      (use.lead.has_any({Cue::roughly, Cue::against}) ||
       (use.lead.has(Cue::until) && !use.clause.has(Cue::moves)) || use.clause.has(Cue::denies));
  return is_fragment(use) || is_bound || is_rough_length ||
         (rest.has(Cue::free) && rest.has_any({Cue::alternative, Cue::roughly}));
}

End end_of(const Use& use, Cues question) {
  const bool is_head_final = use.clause.syntax.is_head_final;
  const auto* open = use.time.phrase.as<language::node::Open>();
  // Its own verb may stand anywhere, but the "back" of "take the books back" says nothing of it.
  const bool is_verbs = use.prose.times_in(use.clause).size() == 1 &&
                        use.clause.has(Cue::present) && !use.clause.has_any(arranging);
  const Cues own =
      is_verbs ? use.clause.cues : use.prose.around(use.time.word, 3, is_head_final ? 1 : 0).cues;
  const Cues said =
      own.has_any({Cue::begins, Cue::onward}) || use.clause.content > 0 ? own : question;
  const bool moves = use.clause.has(Cue::moves) && !use.extends();
  const bool is_up_to = (use.lead.has(Cue::onward) && !use.lead.has(Cue::begins)) ||
                        (is_head_final && use.lead.has(Cue::toward) &&
                         !use.clause.has_any(arranging) && !use.clause.has(Cue::instead));
  if (is_up_to || use.extends() || (said.has(Cue::onward) && !said.has(Cue::begins) && !moves)) {
    return End::end;
  }
  const bool is_from = open == nullptr && use.lead.has_any({Cue::source, Cue::since}) && !moves;
  return is_from || use.lead.has(Cue::against) ? End::start : End::neither;
}

}  // namespace

void add_stances(const Prose& prose, std::span<Found> found, const History& history,
                 const Circumstances& circumstances) {
  const std::optional<Cues> question = history.question();
  const Stances stances(prose, question.has_value());
  for (Found& own : found) {
    Fact& fact = own.fact;
    const Use use(prose, *own.time);
    fact.form = own.form;
    fact.cues = use.clause.cues;
    fact.cues.add(use.sentence.has(Cue::counts) ? Cues{Cue::counts} : Cues());
    // "How long until Friday?" asks for nothing on that day.
    fact.stance = use.sentence.has(Cue::counts) ? Stance::background : stances.of(own, use);
    const auto* length = own.time->phrase.as<language::node::Duration>();
    fact.length = length != nullptr && !use.clause.has(Cue::moves) ? std::optional(length->amount)
                                                                   : std::nullopt;
    fact.distance = distance_of(use);
    fact.is_loose = is_loose(use);
    fact.end = end_of(use, question.value_or(Cues()));
    fact.is_between = use.time.opening.has(Cue::locating) && use.time.opening.has(Cue::source);
    fact.is_reminded_of = is_reminded_of(use);
    fact.revises =
        fact.role != Role::replaced && !use.clause.has(Cue::alerts) &&
        (use.clause.has_any({Cue::moves, Cue::instead}) ||
         prose.word(0).is_any({Cue::denies, Cue::corrects}) || use.sentence.has(Cue::corrects));
    fact.clocks = clocks_of(own.time->phrase, circumstances.policy);
    const Prose::Word* place = fact.clocks.empty() ? nullptr : place_of(prose, own.time->word);
    fact.place =
        place != nullptr &&
                prose.word(static_cast<std::size_t>(place - prose.words.data()) + 1).is(Cue::clock)
            ? place->zone
            : "";
  }
}

}  // namespace nowline::discourse
