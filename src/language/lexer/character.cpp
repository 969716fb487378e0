#include "language/lexer/character.hpp"

#include <vector>

#include <utf8proc.h>

#include "data/language_traditional_toml.hpp"
#include "text/word_lists.hpp"

namespace nowline::language {
namespace {

constexpr char32_t first_han = 0x4E00;
constexpr char32_t last_han = 0x9FFF;

struct Decoded {
  char32_t code;
  utf8proc_ssize_t size;  // Negative if the bytes are not UTF-8.
};

Decoded decode(std::string_view text, std::size_t position) {
  utf8proc_int32_t code = 0;
  const utf8proc_ssize_t size =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data() + position),
                       static_cast<utf8proc_ssize_t>(text.size() - position), &code);
  return {static_cast<char32_t>(code), size};
}

std::vector<char16_t> read_simplified_forms() {
  std::vector<char16_t> forms(last_han - first_han + 1);
  const WordLists lists = word_lists_in(data::language_traditional_toml);
  for (const std::string_view pair : lists.at("pairs")) {
    const Decoded traditional = decode(pair, 0);
    forms.at(traditional.code - first_han) =
        static_cast<char16_t>(decode(pair, traditional.size).code);
  }
  return forms;
}

char32_t without_accent(char32_t code) {
  constexpr char32_t after_latin = 0x250;
  std::array<utf8proc_int32_t, 4> parts{};
  const bool is_composed =
      code < after_latin &&
      utf8proc_decompose_char(static_cast<utf8proc_int32_t>(code), parts.data(), parts.size(),
                              UTF8PROC_DECOMPOSE, nullptr) > 1;
  return is_composed ? static_cast<char32_t>(parts.front()) : code;
}

Character classify(char32_t code) {
  using enum Character::Class;
  if (code >= U'！' && code <= U'～') {
    return ascii_characters.at(code - U'！' + '!');
  }
  if (Character{code}.is_syllable()) {
    return {code, 0, han};
  }
  switch (code) {
    case U'。':
    case U'、':
      return {code, 0, other};
    case U'〇':
    case U'○':
      return {U'零', 0, han};
    case U'‐':
    case U'‑':
    case U'−':
      return ascii_characters['-'];
    case U'’':
    case U'‘':
      return ascii_characters['\''];
    case U'∶':
      return ascii_characters[':'];
    case U'\uFE0F':
      return {code, 0, invisible};
    default:
      break;
  }

  const auto point = static_cast<utf8proc_int32_t>(code);
  const auto lower = static_cast<char32_t>(utf8proc_tolower(point));
  switch (utf8proc_category(point)) {
    case UTF8PROC_CATEGORY_ZS:
      return ascii_characters[' '];
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP:
      return ascii_characters['\n'];
    case UTF8PROC_CATEGORY_CF:
      return {code, 0, invisible};
    case UTF8PROC_CATEGORY_LU:
    case UTF8PROC_CATEGORY_LL:
    case UTF8PROC_CATEGORY_MN: {
      const char32_t plain = without_accent(lower);
      return {plain, 0, letter, lower != code, static_cast<char16_t>(plain == lower ? 0 : lower)};
    }
    default:
      return {code, 0, other};
  }
}

}  // namespace

Character wide_character_at(std::string_view text, std::size_t position) {
  const auto bits = [&](std::size_t offset, unsigned mask) {
    return static_cast<unsigned char>(text[position + offset]) & mask;
  };
  // Chinese characters have three bytes, and are too many to make a call for each.
  const Decoded decoded =
      bits(0, 0xF0U) == 0xE0U && position + 2 < text.size()
          ? Decoded{bits(0, 0x0FU) << 12U | bits(1, 0x3FU) << 6U | bits(2, 0x3FU), 3}
          : decode(text, position);
  const auto size = static_cast<std::uint8_t>(decoded.size);
  if (decoded.code >= first_han && decoded.code <= last_han) {
    static const std::vector<char16_t> simplified = read_simplified_forms();
    const char32_t form = simplified[decoded.code - first_han];
    return {form != 0 ? form : decoded.code, size, Character::Class::han};
  }
  Character character = classify(decoded.code);
  character.size = size;
  return character;
}

}  // namespace nowline::language
