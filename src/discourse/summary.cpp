#include "discourse/summary.hpp"

#include <algorithm>

#include "discourse/frames.hpp"
#include "discourse/quantities.hpp"

namespace nowline::discourse {
namespace {

// What the next message may lean on: the last question, or else the surest clause.
void add_leaning(const Prose& prose, std::span<const Prose::Clause> clauses, History::Said& said) {
  for (const Prose::Clause& clause : clauses) {
    const Leaning leaning = leaning_of(clause);
    const bool asks = prose.sentences[clause.sentence].is_question ||
                      (said.speaker == Speaker::assistant && clause.has(Cue::wish));
    const bool is_first_question = asks && !said.asks;
    if (leaning && (is_first_question ||
                    ((asks || !said.asks) && leaning.strength >= said.leaning.strength))) {
      said.leaning = leaning;
    }
    said.asks = said.asks || asks;
    said.question = prose.sentences[clause.sentence].is_question
                        ? prose.sentences[clause.sentence].cues
                        : said.question;
  }
}

// "Book a gym session", but not "book it" or "how about Union City?".
bool opens_request(const Prose::Clause& clause) {
  const bool has_object =
      clause.has(Cue::indefinite) ||
      (clause.content > 0 && (clause.has(Cue::determiner) || clause.syntax.is_head_final));
  return (clause.mood == Mood::order || clause.has(Cue::plans)) && has_object &&
         !clause.has_any({Cue::pronoun, Cue::instead, Cue::refers, Cue::moves});
}

// "Write a poem", "Draft a letter".
bool composes(const Prose::Clause& clause) {
  return clause.has(Cue::said) && clause.has(Cue::indefinite) && clause.tense != Tense::past;
}

void add_places(const Prose& prose, History::Said& said) {
  constexpr std::size_t most_zones = 8;
  for (std::size_t index = 0; index < prose.words.size(); ++index) {
    const Prose::Word& word = prose.words[index];
    if (word.is(Cue::place) && said.zones.size() < most_zones) {
      said.zones.push_back(word.zone);
    }
    said.names_other_place =
        said.names_other_place || (word.is_name() && (prose.word(index - 1).is_any(placing) ||
                                                      prose.word(index + 1).is(Cue::clock)));
  }
}

}  // namespace

History::Said summary_of(const Prose& prose, Speaker speaker) {
  constexpr std::size_t most_clauses = 24;
  const auto clauses = std::span(prose.clauses).last(std::min(prose.clauses.size(), most_clauses));
  History::Said said{.speaker = speaker, .cues = prose.cues};
  said.accepts = prose.word(0).is(Cue::accepts) && !prose.sentences.front().has(Cue::denies);
  said.opens_request = std::ranges::any_of(clauses, opens_request) &&
                       (prose.cues.has(Cue::indefinite) || !prose.cues.has(Cue::accepts));
  said.reopens =
      prose.cues.has_any({Cue::free, Cue::moves}) || (prose.cues.has(Cue::apart) && !said.accepts);
  said.composes = std::ranges::any_of(clauses, composes);
  said.asks_now = std::ranges::any_of(clauses, [](const Prose::Clause& clause) {
    return clause.is_of_clock() && clause.mood != Mood::statement &&
           !(clause.has(Cue::wish) && clause.has(Cue::subject));
  });
  said.invents = speaker == Speaker::user && (prose.cues.has(Cue::wording) || is_invented(prose));
  said.refuses = prose.cues.has(Cue::denies);
  said.corrects = prose.cues.has_any({Cue::corrects, Cue::instead});
  said.takes_it = prose.cues.has(Cue::pronoun);
  add_leaning(prose, clauses, said);
  said.asks_when = said.question.has(Cue::when);
  said.asks_birth = prose.cues.has(Cue::birth);
  add_places(prose, said);
  for (const Quantity& stay :
       prose.cues.has(Cue::nights) ? quantities_in(prose) : std::vector<Quantity>()) {
    said.nights = stay.is_nights ? stay.count : said.nights;
  }
  // "The night before, and the night of".
  said.reopens = said.reopens || std::ranges::any_of(prose.times, [](const Prose::Time& time) {
                   return time.phrase.is_doubted && time.inner.has(Cue::nights);
                 });
  return said;
}

}  // namespace nowline::discourse
