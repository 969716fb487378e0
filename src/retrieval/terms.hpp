#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "nowline/locale.hpp"

namespace nowline::retrieval {

/// The hash of a word's stem. It is stored, so it must never change.
using Term = std::uint64_t;

Term hash_of(std::string_view bytes);
Term term_of(std::string_view word);
/// In the text's order, with repeats.
std::vector<Term> terms_of(std::string_view text);
/// What a text in another language is found by besides: the stems of its own language with no
/// accents, and pairs of kana.
std::vector<Term> further_terms_of(std::string_view text);

/// Sorted, each once.
std::vector<Term> distinct(std::vector<Term> terms);
/// "The", 的 and the like, in any language.
bool is_common(Term term);

/// A question's terms, each once.
struct AskedTerms {
  explicit AskedTerms(std::string_view text, const Locale& locale = {});

  std::vector<Term> rare;
  /// With the Chinese pairs that straddle a common word, as 了多 does.
  std::vector<Term> common;
};

}  // namespace nowline::retrieval
