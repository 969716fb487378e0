#include "language/lexer/sieve.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <string>
#include <utility>

#include "language/lexer/character.hpp"
#include "text/text.hpp"

namespace nowline::language {
namespace {

static_assert(std::endian::native == std::endian::little);

// A run of ASCII letters, or one Chinese character.
struct Piece {
  std::size_t hash = 0;
  std::size_t size = 0;
};

std::size_t hash_of(std::uint64_t bytes) {
  return bytes * 0x9E3779B97F4A7C15ULL >> 49U;
}

// Reads eight bytes at once, and hashes no more than those.
inline Piece letters_at(std::string_view text, std::size_t position) {
  constexpr std::uint64_t each = 0x0101010101010101;
  std::uint64_t bytes = 0;
  if (position + sizeof bytes <= text.size()) {
    std::memcpy(&bytes, &text[position], sizeof bytes);
  } else {
    std::memcpy(&bytes, &text[position], text.size() - position);
  }

  const std::uint64_t lower = (bytes | 0x20 * each) & 0x7F * each;
  const std::uint64_t letters =
      (lower + (0x80 - 'a') * each) & ~(lower + (0x7F - 'z') * each) & ~bytes;
  const std::uint64_t others = ~letters & 0x80 * each;
  std::size_t size = std::countr_zero(others) / 8;
  while (others == 0 && position + size < text.size() && text::is_letter(text[position + size])) {
    ++size;
  }
  const std::uint64_t before_first_other = others == 0 ? ~others : ((others & -others) >> 7U) - 1;
  return {hash_of(lower & before_first_other), size};
}

// As it is typed with no accents.
std::vector<Piece> pieces_of(std::string_view phrase) {
  std::vector<Piece> pieces;
  std::string letters;
  for (std::size_t position = 0; position <= phrase.size();) {
    const Character character = character_at(phrase, position);
    position += std::max<std::size_t>(character.size, 1);
    if (character.folded < 0x80 && text::is_letter(character.folded)) {
      letters += static_cast<char>(character.folded);
      continue;
    }
    if (!letters.empty()) {
      pieces.push_back(letters_at(std::exchange(letters, {}), 0));
    }
    if (character.type == Character::Class::han) {
      pieces.push_back({hash_of(character.folded), character.size});
    }
  }
  return pieces;
}

}  // namespace

Sieve::Sieve(const std::vector<std::string_view>& phrases,
             std::vector<std::string_view> key_phrases) {
  for (const std::string_view phrase : phrases) {
    for (const Piece piece : pieces_of(phrase)) {
      interest_.at(piece.hash) = Interest::in_a_phrase;
    }
  }

  // One piece of a key phrase is enough to stop at: "day" for "this day", and not "this".
  std::ranges::sort(key_phrases, {}, &std::string_view::size);
  for (const std::string_view phrase : key_phrases) {
    const std::vector<Piece> pieces = pieces_of(phrase);
    const auto stops = [this](Piece piece) { return interest_.at(piece.hash) == Interest::stops; };
    if (!pieces.empty() && std::ranges::none_of(pieces, stops)) {
      const auto longest =
          std::ranges::max_element(pieces.rbegin(), pieces.rend(), {}, &Piece::size);
      interest_.at(longest->hash) = Interest::stops;
    }
  }
}

Sieve::Stop Sieve::next_stop(std::string_view text, std::size_t from) const {
  std::size_t resume = from;
  std::size_t previous_end = from;
  std::size_t position = from;
  while (position < text.size()) {
    Piece piece;
    if (text::is_letter(text[position])) {
      piece = letters_at(text, position);
    } else if (const Character character = character_at(text, position);
               character.is_alphanumeric()) {
      break;  // A digit, or a letter that only the lexer can fold.
    } else if (character.type == Character::Class::han) {
      piece = {hash_of(character.folded), character.size};
    } else {
      position += character.size;
      continue;
    }

    const Interest interest = interest_[piece.hash];
    // A word that goes on with an accent is one for the lexer too.
    const bool goes_on = text::is_letter(text[position]) && position + piece.size < text.size() &&
                         static_cast<unsigned char>(text[position + piece.size] - '\xC3') <= 9;
    if (interest == Interest::stops || goes_on) {
      break;
    }
    resume = interest == Interest::none ? previous_end : resume;
    previous_end = position + piece.size;
    position = previous_end + (previous_end < text.size() && text[previous_end] == ' ' ? 1 : 0);
  }
  return {position < text.size() ? resume : position, position};
}

}  // namespace nowline::language
