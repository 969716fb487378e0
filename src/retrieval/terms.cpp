#include "retrieval/terms.hpp"

#include <algorithm>

#include "data/retrieval_words_toml.hpp"
#include "language/words.hpp"
#include "text/stem.hpp"
#include "text/text.hpp"

namespace nowline::retrieval {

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

std::vector<Term> distinct(std::vector<Term> terms) {
  std::ranges::sort(terms);
  terms.erase(std::ranges::unique(terms).begin(), terms.end());
  return terms;
}

bool is_common(Term term) {
  static const std::vector<Term> common = [] {
    std::vector<Term> terms;
    std::ranges::transform(word_lists().of("common"), std::back_inserter(terms), term_of);
    return distinct(terms);
  }();
  return std::ranges::binary_search(common, term);
}

AskedTerms::AskedTerms(std::string_view text) {
  constexpr std::size_t han_size = 3;
  for (const std::string_view word : language::words_of(text)) {
    const bool is_pair = word.size() == 2 * han_size && text::length(word) == 2;
    const bool straddles = is_pair && (is_common(term_of(word.substr(0, han_size))) ||
                                       is_common(term_of(word.substr(han_size))));
    const Term term = term_of(word);
    (straddles || is_common(term) ? common : rare).push_back(term);
  }
  rare = distinct(std::move(rare));
  common = distinct(std::move(common));
}

const text::WordTable& word_lists() {
  static const text::WordTable lists(data::retrieval_words_toml);
  return lists;
}

}  // namespace nowline::retrieval
