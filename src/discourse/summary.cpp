#include "discourse/summary.hpp"

#include <algorithm>

#include "discourse/frames.hpp"
#include "discourse/quantities.hpp"

namespace nowline::discourse {
namespace {

// What the next message may lean on: the last question, or else the surest clause.
void add_leaning(const Prose& prose, std::span<const Prose::Clause> clauses, History::Said& said) {
  for (const Prose::Clause& clause : clauses) {
    const Leaning leaning = leaning_of(prose, clause);
    const bool asks = prose.sentences[clause.sentence].is_question ||
                      (said.speaker == Speaker::assistant && clause.has(Cue::wish));
    const bool is_first_question = asks && !said.asks;
    if (leaning && (is_first_question ||
                    ((asks || !said.asks) && leaning.strength >= said.leaning.strength))) {
      said.leaning = leaning;
    }
    said.asks = said.asks || asks;
  }
}

// "Book a gym session", but not "book it" or "how about Union City?".
bool opens_request(const Prose::Clause& clause) {
  const bool has_object = clause.has(Cue::indefinite) || clause.unknown_han > 1 ||
                          (clause.has(Cue::determiner) && clause.unknown_words > 0);
  return clause.has_any({Cue::plans, Cue::requests}) && has_object &&
         !clause.has_any({Cue::pronoun, Cue::instead, Cue::refers, Cue::moves});
}

void add_places(const Prose& prose, History::Said& said) {
  constexpr std::size_t most_zones = 8;
  for (std::size_t index = 0; index < prose.words.size(); ++index) {
    const Prose::Word& word = prose.words[index];
    if (word.is(Cue::place) && said.zones.size() < most_zones) {
      said.zones.push_back(word.zone);
    }
    said.names_other_place =
        said.names_other_place ||
        (word.capital && word.is_unknown() &&
         (prose.word(index - 1).is_any({Cue::locating, Cue::toward, Cue::source}) ||
          prose.word(index + 1).is(Cue::clock)));
  }
}

}  // namespace

History::Said summary_of(const Prose& prose, Speaker speaker) {
  constexpr std::size_t most_clauses = 24;
  const auto clauses = std::span(prose.clauses).last(std::min(prose.clauses.size(), most_clauses));
  History::Said said{
      .speaker = speaker,
      .cues = prose.cues,
      .opens_request = std::ranges::any_of(clauses, opens_request) &&
                       (prose.cues.has(Cue::indefinite) || !prose.cues.has(Cue::accepts)),
      .accepts = prose.word(0).is(Cue::accepts) && !prose.sentences.front().has(Cue::denies),
      .invents = speaker == Speaker::user && (prose.cues.has(Cue::wording) || is_invented(prose))};
  add_leaning(prose, clauses, said);
  add_places(prose, said);
  for (const Prose::Time& time : prose.times) {
    said.cues.add(time.inner.has(Cue::newest) ? Cues{Cue::newest} : Cues());
  }
  for (const Quantity& stay :
       prose.cues.has(Cue::nights) ? quantities_in(prose) : std::vector<Quantity>()) {
    said.nights = stay.is_nights ? stay.count : said.nights;
  }
  return said;
}

}  // namespace nowline::discourse
