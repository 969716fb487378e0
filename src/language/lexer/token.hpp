#pragma once

#include <cstdint>

#include "language/lexer/character.hpp"
#include "language/lexer/lexicon.hpp"

namespace nowline::language {

/// The meaning of every word that no lexicon has, and of the edges of a text.
extern const Word unknown_word;

struct Token {
  const Word* word = &unknown_word;
  /// The value of a run of digits, capped far above any usable count. Or how often a word repeats.
  std::int64_t number = 0;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::uint8_t digits = 0;
  /// The class of its first character.
  Character::Class type = Character::Class::end;
  /// No space stands before it.
  bool joined = false;
  bool capital = false;
  /// It begins inside a compound word.
  bool inside_compound = false;

  bool is(Tag tag) const { return word->has(tag); }
  int value(Tag tag) const { return word->value(tag); }

  bool is_unknown() const { return word == &unknown_word; }
  bool is_letters() const { return type == Character::Class::letter; }
  bool is_han() const { return type == Character::Class::han; }
  bool is_alphanumeric() const { return is_letters() || digits > 0; }
  bool is_word() const { return is_alphanumeric() || is_han(); }
  bool is_joined(Tag tag) const { return joined && is(tag); }

  template <class Enum>
  bool means(Tag tag, Enum meaning) const {
    return is(tag) && value(tag) == static_cast<int>(meaning);
  }
};

}  // namespace nowline::language
