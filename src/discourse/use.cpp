#include "discourse/use.hpp"

#include <algorithm>

namespace nowline::discourse {
namespace {

// How many words around a mention are looked at one by one.
constexpr std::size_t nearby = 16;

const Prose::Word* first_near(const Use& use, Cues cues) {
  const auto words = use.prose.words_of(use.prose.around(use.time.word, nearby, nearby));
  const auto found =
      std::ranges::find_if(words, [cues](const Prose::Word& word) { return word.is_any(cues); });
  return found == words.end() ? nullptr : &*found;
}

Function function_of(const Use& use) {
  if (use.next.is(Cue::attributive) || (use.lead.has(Cue::determiner) && use.next.is_content())) {
    return Function::modifier;
  }
  for (const auto& [cue, function] : {std::pair{Cue::indefinite, Function::topic},
                                      {Cue::toward, Function::target},
                                      {Cue::source, Function::source},
                                      {Cue::about, Function::topic},
                                      {Cue::copula, Function::predicate}}) {
    if (use.lead.has(cue)) {
      return function;
    }
  }
  return Function::adverbial;
}

}  // namespace

Use::Use(const Prose& whole, const Prose::Time& own)
    : prose(whole),
      time(own),
      clause(whole.clause_of(own.word)),
      sentence(whole.sentence_of(own.word)),
      next(whole.word(own.word + 1)) {
  std::size_t index = own.word - 1;
  while (clause.holds(index) && index + 3 > own.word &&
         (prose.word(index).is(Cue::determiner) || prose.word(index).is_mark(U"*\"“"))) {
    lead.add(prose.word(index--).cues);
  }
  if (clause.syntax.is_postpositional) {
    // The particle before it belongs to another noun.
    lead = next.is_any(placing) || next.is(Cue::about) ? next.cues : Cues();
  } else if (clause.holds(index)) {
    lead.add(prose.word(index).cues);
  }
  lead.add(own.opening.has_any(placing) ? own.opening : Cues());
  function = function_of(*this);
}

Prose::Run Use::before() const {
  return prose.run(std::max(clause.first, time.word - std::min(time.word, nearby)), time.word);
}

bool Use::is_elliptical() const {
  constexpr std::size_t few_words = 7;
  return clause.has(Cue::instead) ||
         (clause.content <= 1 && clause.end - clause.first <= few_words &&
          clause.mood != Mood::order && !clause.has_any({Cue::plans, Cue::begins, Cue::past}) &&
          function != Function::modifier);
}

bool Use::stands_free() const {
  const bool is_noun =
      next.is_content() || next.is_number || next.is_any({Cue::vacant, Cue::soonest, Cue::clock});
  return !is_noun && !next.is(Cue::about) && !(next.joined && next.is_mark(U"-/%"));
}

bool Use::is_counted() const {
  return sentence.has(Cue::counts) && sentence.has_any({Cue::until, Cue::since, Cue::source});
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
  // "Closed on Friday" refuses it, but "were closed on Friday" and "which are not due on Friday" do
  // not.
  const bool is_refusal = clause.has(Cue::denies) && clause.tense != Tense::past &&
                          !clause.has_any({Cue::asks, Cue::shows});
  return is_refusal && (lead.has(Cue::denies) || times.size() == 1);
}

bool Use::extends() const {
  const Prose::Word* verb = first_near(*this, {Cue::moves});
  return verb != nullptr && verb->is(Cue::onward);
}

Link Use::movement() const {
  if (!clause.has_any(arranging)) {
    return Link::none;
  }
  if (clause.has(Cue::alerts) && next.is(Cue::sooner)) {
    return Link::sooner;  // "Remind me an hour ahead".
  }
  // A particle says more than its verb, and "move it forward" is said both ways.
  Link link = Link::none;
  const bool moves = clause.has(Cue::moves);
  for (const Prose::Word& word :
       prose.words_of(prose.around(time.word, moves ? nearby : 2, moves ? nearby : 0))) {
    if (word.is(Cue::later) && word.is(Cue::sooner)) {
      return link == Link::sooner ? link : Link::none;
    }
    link =
        word.is(Cue::later) ? Link::later : (word.is(Cue::sooner) && moves ? Link::sooner : link);
  }
  // "Extend it by an hour" moves an end that we may not know.
  const auto* length = time.phrase.as<language::node::Duration>();
  const bool is_unsure =
      extends() && length != nullptr && length->amount.smallest() < language::Unit::day;
  return is_unsure ? Link::none : link;
}

const Prose::Word* Use::event() const {
  if (clause.syntax.is_head_final) {
    const Prose::Word& last = prose.word(time.word - 1);
    return last.is_content() || last.is(Cue::begins) ? &last : nullptr;
  }
  const Prose::Word* last = nullptr;
  for (const Prose::Word& word :
       prose.words_of({time.word + 1, std::min(clause.end, time.word + 5)})) {
    if (!word.is_spelled() || word.is_any(placing)) {
      break;
    }
    // "After the meeting ends" counts from a time that we do not know.
    if (word.is(Cue::present) && word.is_any({Cue::begins, Cue::onward})) {
      return word.is(Cue::begins) ? (last != nullptr ? last : &word) : nullptr;
    }
    last = word.is_content() || word.is(Cue::embeds) ? &word : last;
  }
  return last;
}

Span Use::moving_words() const {
  constexpr std::size_t longest = 60;
  const Span own = time.phrase.bytes;
  const Prose::Word* verb = first_near(*this, {clause.has(Cue::moves) ? Cue::moves : Cue::plans});
  const Span both = verb == nullptr ? own
                                    : Span{std::min(verb->bytes.begin, own.begin),
                                           std::max(verb->bytes.end, own.end)};
  // The user's other words stay out of the note.
  return both.end - both.begin <= longest && clause.content <= 2 ? both : own;
}

}  // namespace nowline::discourse
