#include "language/phrase.hpp"

#include <algorithm>

#include "language/grammar/finder.hpp"
#include "language/language.hpp"
#include "language/lexer/character.hpp"
#include "language/lexer/dictionary.hpp"
#include "language/lexer/lexicon.hpp"
#include "language/vocabulary.hpp"
#include "text/text.hpp"

namespace nowline::language {
namespace {

constexpr std::size_t most_doubted = 10'000;

std::shared_ptr<Tree> tree_of(Finder& finder, std::span<const Found> island) {
  auto tree = std::make_shared<Tree>(finder.tree());
  tree->home_region = finder.region_of(island.front().first - 1, island.back().end + 1);
  return tree;
}

}  // namespace

std::vector<Phrase> phrases_in(std::string_view text, const Policy& policy) {
  text::require_readable(text);
  std::vector<Phrase> phrases;
  Finder finder(text, Language::reader_of(text), policy);
  std::size_t believed = 0;
  for (auto island = finder.next_with_doubted(); !island.empty();
       island = finder.next_with_doubted()) {
    const std::shared_ptr<Tree> tree = tree_of(finder, island);
    for (const Found& found : island) {
      believed += found.is_doubted ? 0 : 1;
      require_few_enough(believed, policy);
      // Doubted ones are not counted, so they may not be what fills the memory.
      if (!found.is_doubted || phrases.size() - believed < most_doubted) {
        phrases.push_back({tree, found.node, found.bytes(), found.is_doubted,
                           found.evidence == Evidence::certain, found.borrowed});
      }
    }
  }
  return phrases;
}

bool is_number(std::string_view word) {
  const Lexicon& lexicon = Language::named("zh").dictionary().lexicon;
  Lexicon::State state = Lexicon::root;
  for (std::size_t position = 0;
       position < word.size() && (position == 0 || state != Lexicon::root);) {
    const Character next = character_at(word, position);
    state = lexicon.step(state, next.folded);
    position += next.size;
  }
  const Word* found = lexicon.word_at(state);
  return found != nullptr && std::max({found->value(Tag::cardinal), found->value(Tag::numeral),
                                       found->value(Tag::tens)}) > 1;
}

std::optional<Phrase> phrase_of(std::string_view text, const Policy& policy) {
  Finder finder(text, Language::reader_of(text), policy);
  const auto found = finder.whole_text();
  return found ? std::optional<Phrase>({tree_of(finder, {&*found, 1}), found->node, found->bytes()})
               : std::nullopt;
}

}  // namespace nowline::language
