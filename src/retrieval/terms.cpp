#include "retrieval/terms.hpp"

#include <algorithm>
#include <memory>

#include <libstemmer.h>

#include "data/retrieval_words_toml.hpp"
#include "language/words.hpp"
#include "text/text.hpp"

namespace nowline::retrieval {

Term term_of(std::string_view word) {
  constexpr std::size_t longest_stemmed = 40;
  if (!text::is_letter(word.front()) || word.size() > longest_stemmed) {
    return hash_of(word);
  }
  thread_local const std::unique_ptr<sb_stemmer, void (*)(sb_stemmer*)> stemmer(
      sb_stemmer_new("english", "UTF_8"), sb_stemmer_delete);
  const sb_symbol* stem =
      sb_stemmer_stem(stemmer.get(), reinterpret_cast<const sb_symbol*>(word.data()),
                      static_cast<int>(word.size()));
  return hash_of({reinterpret_cast<const char*>(stem),
                  static_cast<std::size_t>(sb_stemmer_length(stemmer.get()))});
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
