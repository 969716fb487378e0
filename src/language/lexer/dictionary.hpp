#pragma once

#include <span>
#include <string_view>

#include "language/lexer/lexicon.hpp"
#include "language/lexer/sieve.hpp"

namespace nowline::language {

/// One line of a word file, as the build has compiled it.
struct WordLine {
  std::span<const std::string_view> phrases;
  /// A tag with no value has `no_value`.
  std::span<const Word::Value> meanings;
  std::string_view zones;
  std::uint16_t literal = 0;
};

constexpr int no_value = -1'000'000;

struct WordFolder {
  std::span<const WordLine> lines;
  /// For Word::folders.
  std::uint32_t readers = 0;
};

/// The words by which one language's texts are read.
struct Dictionary {
  static Dictionary of(std::span<const WordFolder> folders);

  Lexicon lexicon;
  Sieve sieve;
};

}  // namespace nowline::language
