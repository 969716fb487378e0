#include "language/words.hpp"

#include <array>

#include <utf8proc.h>

#include "language/lexer/character.hpp"

namespace nowline::language {
namespace {

void append(std::string& text, char32_t code) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto size = utf8proc_encode_char(static_cast<utf8proc_int32_t>(code), bytes.data());
  text.append(bytes.begin(), bytes.begin() + size);
}

// A run of kana, Hangul or Arabic is a word too.
bool is_in_word(Character character) {
  return character.is_alphanumeric() ||
         (!character.is_ideograph() && character.size > 1 &&
          utf8proc_category(static_cast<utf8proc_int32_t>(character.folded)) ==
              UTF8PROC_CATEGORY_LO);
}

}  // namespace

std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words;
  Character previous;
  for (std::size_t position = 0; position < text.size(); position += previous.size) {
    const Character character = character_at(text, position);
    if (character.is_ideograph()) {
      if (previous.is_ideograph()) {
        append(words.emplace_back(), previous.folded);
        append(words.back(), character.folded);
      }
      append(words.emplace_back(), character.folded);
    } else if (is_in_word(character)) {
      append(is_in_word(previous) ? words.back() : words.emplace_back(), character.exact());
    }
    previous = character;
  }
  return words;
}

}  // namespace nowline::language
