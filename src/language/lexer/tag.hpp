#pragma once

#include <array>
#include <concepts>
#include <cstdint>

namespace nowline::language {

// The tags that the lexer and the finder act on. The word files in data/language have others, which
// only rules read, and which are numbered after these.
// clang-format off
#define NOWLINE_TAGS(TAG) \
  TAG(key)        /* No expression is without such a word or a number. */ \
  TAG(noise)      /* A fixed phrase that hides a time word: "good morning". */ \
  TAG(compound)   /* No expression begins inside it: 线上 in 线上周报. */ \
  TAG(repeats)    /* A run of it is one token with a count: 上上上. */ \
  TAG(prefix)     /* Two such words may be written as one: Montagabend. */ \
  TAG(elided)     /* It leans on the next word: l'. */ \
  TAG(label)      /* The number after it is no date: "version". */ \
  TAG(measure)    /* The number before it is no date: "dollars". */ \
  TAG(filler)     /* May stand around a whole expression: "on", 在. */ \
  TAG(term)       /* = its place in the user's vocabulary */ \
  TAG(digits) TAG(dash) TAG(slash) TAG(dot) TAG(colon) TAG(comma) TAG(underscore) TAG(apostrophe) \
  TAG(stop) TAG(quote) TAG(copula) TAG(conjunction) TAG(article) TAG(classifier) TAG(of) TAG(in) \
  TAG(cardinal) TAG(numeral) TAG(tens) TAG(multiplier) TAG(ordinal) TAG(ordinal_prefix) \
  TAG(ordinal_suffix) TAG(unit) TAG(plural) TAG(abbreviation) TAG(date_suffix) TAG(hour_mark) \
  TAG(meridiem) TAG(month) TAG(weekday) TAG(day_offset) TAG(relation) TAG(final) TAG(but_one) \
  TAG(moon_sighted) TAG(zone) TAG(zone_area)
// clang-format on

enum class Tag : std::uint8_t {
#define NOWLINE_ENUMERATOR(name) name,
  NOWLINE_TAGS(NOWLINE_ENUMERATOR)
#undef NOWLINE_ENUMERATOR
};

class Tags {
 public:
  constexpr Tags() = default;
  // Not a list, whose loop the compiler would leave to run each time.
  template <std::same_as<Tag>... Others>
  constexpr Tags(Tag first, Others... others) {
    bits_[index_of(first)] |= bit_of(first);
    ((bits_[index_of(others)] |= bit_of(others)), ...);
  }

  constexpr bool has(Tag tag) const { return (bits_[index_of(tag)] & bit_of(tag)) != 0; }
  constexpr bool has_any(const Tags& other) const {
    return ((bits_[0] & other.bits_[0]) | (bits_[1] & other.bits_[1]) |
            (bits_[2] & other.bits_[2]) | (bits_[3] & other.bits_[3])) != 0;
  }
  constexpr bool has_only(const Tags& other) const {
    return ((bits_[0] & ~other.bits_[0]) | (bits_[1] & ~other.bits_[1]) |
            (bits_[2] & ~other.bits_[2]) | (bits_[3] & ~other.bits_[3])) == 0;
  }
  constexpr void add(const Tags& other) {
    bits_ = {bits_[0] | other.bits_[0], bits_[1] | other.bits_[1], bits_[2] | other.bits_[2],
             bits_[3] | other.bits_[3]};
  }

 private:
  static constexpr std::size_t index_of(Tag tag) { return static_cast<std::size_t>(tag) / 64; }
  static constexpr std::uint64_t bit_of(Tag tag) {
    return std::uint64_t{1} << static_cast<std::size_t>(tag) % 64;
  }

  std::array<std::uint64_t, 4> bits_{};
};

}  // namespace nowline::language
