#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace nowline::language {

/// Finds where a text is worth reading with the lexicon, at one lookup for each word or Chinese
/// character. It may stop where there is nothing, but it never passes over a key word.
class Sieve {
 public:
  struct Stop {
    /// Where to begin reading: just before a word that is in no phrase, and so in no island.
    std::size_t resume = 0;
    /// The first byte of what may be a key word or a number, or the text's size.
    std::size_t position = 0;
  };

  Sieve(const std::vector<std::string_view>& phrases, std::vector<std::string_view> key_phrases);

  Stop next_stop(std::string_view text, std::size_t from) const;

 private:
  enum class Interest : std::uint8_t { none, in_a_phrase, stops };

  /// By the hash of a piece.
  std::array<Interest, std::size_t{1} << 15U> interest_{};
};

}  // namespace nowline::language
