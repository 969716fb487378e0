#include "language/grammar/finder.hpp"
#include "language/identify.hpp"
#include "language/lexer/character.hpp"
#include "language/vocabulary.hpp"
#include "nowline/error.hpp"
#include "nowline/policy.hpp"
#include "text/text.hpp"

namespace nowline {
namespace {

using namespace language;

std::shared_ptr<const Vocabulary> with_term(const Vocabulary* known, std::string_view phrase,
                                            Definition definition) {
  constexpr std::size_t longest_phrase = 100;
  constexpr std::size_t most_terms = 1000;
  text::require_readable(phrase);
  phrase = text::trim(phrase);
  if (phrase.empty() || phrase.size() > longest_phrase) {
    throw Error(ErrorCode::invalid_setting,
                "The term " + text::quoted(phrase) + " must have 1 to 100 bytes.");
  }
  if (known != nullptr && known->definitions.size() >= most_terms) {
    throw Error(ErrorCode::limit_exceeded, "There can be at most 1000 terms.");
  }

  auto vocabulary =
      known != nullptr ? std::make_shared<Vocabulary>(*known) : std::make_shared<Vocabulary>();
  Word& word = vocabulary->lexicon.entry(phrase);
  word.add(Tag::term);
  word.add(Tag::key);
  word.folders = ~0U;
  word.values = {{Tag::term, static_cast<int>(vocabulary->definitions.size())}};
  vocabulary->definitions.push_back(std::move(definition));
  return vocabulary;
}

}  // namespace

void Terms::add(std::string_view phrase, std::string_view meaning) {
  text::require_readable(meaning);
  Definition definition{.source = std::make_shared<const std::string>(meaning)};
  Finder finder(*definition.source, language::identify(*definition.source), {});
  const auto whole = finder.whole_text();
  if (!whole || finder.tree().get<node::Duration>(whole->node) != nullptr ||
      finder.tree().get<node::Refusal>(whole->node) != nullptr) {
    throw Error(
        ErrorCode::invalid_setting,
        "The term " + text::quoted(phrase) + " is said to mean " + text::quoted(meaning) +
            ", which is not a day or a range. Write one such as \"2026-06-01 to 2026-06-18\".");
  }
  definition.tree = finder.tree();
  definition.root = whole->node;
  vocabulary_ = with_term(vocabulary(), phrase, std::move(definition));
}

void Terms::add_cycle(std::string_view phrase, Date start, int days, int offset) {
  if (days < 1 || days > 3660 || std::abs(offset) > 100) {
    throw Error(ErrorCode::invalid_setting,
                "The term " + text::quoted(phrase) +
                    " needs 1 to 3660 days, and an offset from -100 to 100.");
  }
  Definition definition;
  definition.root = definition.tree.add(node::Cycle{start, days, offset});
  vocabulary_ = with_term(vocabulary(), phrase, std::move(definition));
}

}  // namespace nowline
