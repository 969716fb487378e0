#include "timeline/words.hpp"

#include <algorithm>

#include "discourse/cues.hpp"
#include "language/lexer/character.hpp"
#include "text/stem.hpp"
#include "text/text.hpp"

namespace nowline::timeline {
namespace {

bool is_grammar(std::string_view word) {
  using discourse::Cue;
  const discourse::Spelling known = discourse::spelling_at(
      word, 0, text::is_letter(word.front()) ? Language::usual() : Language::named("zh"));
  return known.cues.has_any({Cue::joins, Cue::embeds, Cue::subject, Cue::personal, Cue::determiner,
                             Cue::toward, Cue::source, Cue::locating, Cue::about, Cue::copula,
                             Cue::perfect, Cue::pronoun, Cue::plain, Cue::clock});
}

}  // namespace

Words words_of(std::string_view text) {
  using Class = language::Character::Class;
  constexpr std::size_t longest = 1024;
  text = text::prefix(text, longest);
  Words words;
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end) {
    const language::Character first = language::character_at(text, begin);
    language::Character next = language::character_at(text, end = begin + first.size);
    if (first.type == Class::han && next.type == Class::han) {
      words.emplace(text.substr(begin, first.size + next.size));
    }
    for (bool was_capital = first.capital; first.type == Class::letter &&
                                           next.type == Class::letter &&
                                           (was_capital || !next.capital);) {
      was_capital = next.capital;
      next = language::character_at(text, end += next.size);
    }
    if (const std::string word = text::lower(text.substr(begin, end - begin));
        first.type == Class::letter && word.size() > 2 && !is_grammar(word)) {
      // The stemmer leaves "delivery" and "delivered" apart, and their first letters do not.
      constexpr std::size_t first_letters = 5;
      words.emplace(text::stem_of(word).substr(0, first_letters));
    }
  }
  return words;
}

std::size_t shared(const Words& one, const Words& other) {
  return static_cast<std::size_t>(std::ranges::count_if(
      one, [&other](const std::string& word) { return other.contains(word); }));
}

}  // namespace nowline::timeline
