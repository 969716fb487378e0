#include "retrieval/terms.hpp"

#include <algorithm>

#include "language/identify.hpp"
#include "language/lexer/character.hpp"
#include "language/words.hpp"
#include "text/stem.hpp"
#include "text/text.hpp"

namespace nowline::retrieval {
namespace {

std::vector<Term> common_terms(const text::WordTable& lists) {
  std::vector<Term> terms;
  std::ranges::transform(lists.of("search_common"), std::back_inserter(terms), term_of);
  return distinct(terms);
}

std::string without_accents(std::string_view word) {
  std::string plain;
  for (std::size_t at = 0; at < word.size(); at += language::character_at(word, at).size) {
    const language::Character letter = language::character_at(word, at);
    plain += letter.folded < 0x80 ? std::string(1, static_cast<char>(letter.folded))
                                  : std::string(word.substr(at, letter.size));
  }
  return plain;
}

void add_further_terms(std::string_view word, const Language& language, std::vector<Term>& terms) {
  constexpr std::size_t syllable_size = 3;
  if (language::character_at(word, 0).is_syllable()) {
    for (std::size_t at = 0;
         word.size() > 2 * syllable_size && at + 2 * syllable_size <= word.size();
         at += syllable_size) {
      terms.push_back(hash_of(word.substr(at, 2 * syllable_size)));
    }
    return;
  }
  if (language::character_at(word, 0).type != language::Character::Class::letter) {
    return;
  }
  // A stemmer needs the accents, and people leave them out, so the word is stemmed both ways. The
  // mark keeps a stem from counting twice with the word's own term.
  const auto term_for = [&language](std::string_view spelled) {
    return hash_of('~' + without_accents(text::stem_of(spelled, language.tag)));
  };
  terms.push_back(term_for(word));
  if (const Term typed = term_for(without_accents(word)); typed != terms.back()) {
    terms.push_back(typed);
  }
}

}  // namespace

Term term_of(std::string_view word) {
  constexpr std::size_t longest_stemmed = 40;
  if (!text::is_letter(word.front()) || word.size() > longest_stemmed) {
    return hash_of(word);
  }
  return hash_of(text::stem_of(word));
}

// FNV-1a.
Term hash_of(std::string_view bytes) {
  Term hash = 0xCBF29CE484222325;
  for (const char byte : bytes) {
    hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  }
  return hash;
}

std::vector<Term> terms_of(std::string_view text) {
  std::vector<Term> terms;
  std::ranges::transform(language::words_of(text), std::back_inserter(terms), term_of);
  return terms;
}

std::vector<Term> further_terms_of(std::string_view text) {
  std::vector<Term> terms;
  if (const Language& language = language::identify(text); !language.reads_english()) {
    for (const std::string_view word : language::words_of(text)) {
      add_further_terms(word, language, terms);
    }
  }
  return terms;
}

std::vector<Term> distinct(std::vector<Term> terms) {
  std::ranges::sort(terms);
  terms.erase(std::ranges::unique(terms).begin(), terms.end());
  return terms;
}

bool is_common(Term term) {
  static const std::vector<Term> common = common_terms(Language::all_lists());
  return std::ranges::binary_search(common, term);
}

AskedTerms::AskedTerms(std::string_view text, const Locale& locale) {
  const Language& language = language::identify(text, locale);
  const auto& listed =
      for_language<std::vector<Term>>(language, [&] { return common_terms(language.lists()); });
  const auto is_listed = [&listed](std::string_view word) {
    return std::ranges::binary_search(listed, term_of(word));
  };
  constexpr std::size_t han_size = 3;
  for (const std::string_view word : language::words_of(text)) {
    const bool is_pair = word.size() == 2 * han_size && text::length(word) == 2;
    const bool straddles =
        is_pair && (is_listed(word.substr(0, han_size)) || is_listed(word.substr(han_size)));
    std::vector<Term>& terms = straddles || is_listed(word) ? common : rare;
    terms.push_back(term_of(word));
    if (!language.reads_english()) {
      add_further_terms(word, language, terms);
    }
  }
  rare = distinct(std::move(rare));
  common = distinct(std::move(common));
}

}  // namespace nowline::retrieval
