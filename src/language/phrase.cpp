#include "language/phrase.hpp"

#include <algorithm>

#include "language/grammar/expressions.hpp"
#include "language/grammar/finder.hpp"
#include "language/identify.hpp"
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

std::vector<Phrase> phrases_in(std::string_view text, const Policy& policy,
                               const Language* language) {
  text::require_readable(text);
  std::vector<Phrase> phrases;
  Expressions expressions(text, language != nullptr ? *language : identify(text, policy.locale),
                          policy, true);
  std::size_t believed = 0;
  while (Expressions::Source* source = expressions.next()) {
    const Found& found = source->rest.front();
    source->kept = source->kept ? source->kept : tree_of(source->finder, source->rest);
    believed += found.is_doubted ? 0 : 1;
    require_few_enough(believed, policy);
    // Doubted ones are not counted, so they may not be what fills the memory.
    if (!found.is_doubted || phrases.size() - believed < most_doubted) {
      phrases.push_back({source->kept, found.node, found.bytes(), found.is_doubted,
                         found.evidence == Evidence::certain, found.borrowed});
    }
  }
  return phrases;
}

bool is_number(std::string_view word, const Language& language) {
  const Word* found = language.dictionary().lexicon.find(word);
  return found != nullptr && found->tags.has_any({Tag::cardinal, Tag::numeral, Tag::tens}) &&
         std::max({found->value(Tag::cardinal), found->value(Tag::numeral),
                   found->value(Tag::tens)}) > 1;
}

std::optional<Phrase> phrase_of(std::string_view text, const Policy& policy,
                                const Language* language) {
  Finder finder(text, language != nullptr ? *language : identify(text, policy.locale), policy);
  const auto found = finder.whole_text();
  return found ? std::optional<Phrase>({tree_of(finder, {&*found, 1}), found->node, found->bytes()})
               : std::nullopt;
}

}  // namespace nowline::language
