#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace nowline::language {

/// One character, with the differences that do not matter folded away: letter case, accents,
/// full-width forms, traditional characters, and the many kinds of space, hyphen and apostrophe.
struct Character {
  /// `han` is for every script in which a character may be a word: kana and Hangul too.
  enum class Class : std::uint8_t { other, letter, digit, han, space, newline, invisible, end };

  // Eight bytes in all, so that it stays in one register.
  char32_t folded = 0;
  std::uint8_t size = 1;
  Class type = Class::other;
  bool capital : 1 = false;
  /// In lower case with its accent, if it has one. Otherwise 0.
  char16_t accented : 15 = 0;

  char32_t exact() const { return accented != 0 ? char32_t{accented} : folded; }
  /// One that is typed apart from its letter.
  bool is_accent() const { return folded >= 0x300 && folded < 0x370; }
  bool is_syllable() const {
    return (folded >= U'ぁ' && folded <= U'ー' && folded != U'・') ||
           (folded >= U'가' && folded <= U'힣');
  }
  bool is_ideograph() const { return type == Class::han && !is_syllable(); }
  bool is_blank() const { return type == Class::space || type == Class::newline; }
  bool is_alphanumeric() const { return type == Class::letter || type == Class::digit; }
};

constexpr Character ascii_character(char32_t code) {
  using enum Character::Class;
  if (code >= 'A' && code <= 'Z') {
    return {code - 'A' + 'a', 1, letter, true};
  }
  if (code >= 'a' && code <= 'z') {
    return {code, 1, letter};
  }
  if (code >= '0' && code <= '9') {
    return {code, 1, digit};
  }
  if (code == ' ' || code == '\t' || code == '\r') {
    return {' ', 1, space};
  }
  return {code, 1, code == '\n' ? newline : other};
}

inline constexpr auto ascii_characters = [] {
  std::array<Character, 128> table;
  for (char32_t code = 0; code < table.size(); ++code) {
    table.at(code) = ascii_character(code);
  }
  return table;
}();

Character wide_character_at(std::string_view text, std::size_t position);

/// The character that begins at a byte of valid UTF-8. Past the text it has the class `end`.
inline Character character_at(std::string_view text, std::size_t position) {
  if (position >= text.size()) {
    return {0, 0, Character::Class::end};
  }
  const auto byte = static_cast<unsigned char>(text[position]);
  return byte < ascii_characters.size() ? ascii_characters[byte]
                                        : wide_character_at(text, position);
}

}  // namespace nowline::language
