#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>

// What a word can mean. The lexicons in data/language use these names, with a value where a comment
// gives one. A word may have several tags: "second" is an ordinal and a unit.
// clang-format off
#define NOWLINE_TAGS(TAG) \
  /* For the lexer and the scanner. */ \
  TAG(key)        /* No expression is without such a word or a number. */ \
  TAG(weak)       /* Usually means something else: "may", "sat". */ \
  TAG(noise)      /* A fixed phrase that hides a time word: "good morning". */ \
  TAG(compound)   /* No expression begins inside it: 线上 in 线上周报. */ \
  TAG(repeats)    /* A run of it is one token with a count: 上上上. */ \
  TAG(label)      /* The number after it is no date: "version". */ \
  TAG(measure)    /* The number before it is no date: "dollars". */ \
  TAG(copula) TAG(pronoun) TAG(determiner) TAG(own) TAG(modal_follower) TAG(adverb) \
  TAG(filler)     /* May stand around a whole expression: "on", 在. */ \
  TAG(preposition) TAG(year_cue) TAG(day_cue) TAG(clock_cue) \
  TAG(term)       /* = its place in the user's vocabulary */ \
  /* Punctuation and letters. */ \
  TAG(digits) TAG(dash) TAG(slash) TAG(dot) TAG(colon) TAG(comma) TAG(plus) TAG(underscore) \
  TAG(open_paren) TAG(close_paren) TAG(apostrophe) TAG(possessive) TAG(stop) TAG(quote) \
  TAG(letter_s) TAG(letter_t) TAG(letter_w) TAG(letter_z) \
  /* Numbers. */ \
  TAG(cardinal) TAG(ordinal) TAG(multiplier) TAG(numeral) TAG(tens) /* = the number */ \
  TAG(ordinal_suffix) TAG(ordinal_prefix) TAG(article) TAG(classifier) TAG(half) TAG(couple) \
  TAG(several) TAG(and_more) TAG(about) TAG(whole) TAG(oh) TAG(conjunction) TAG(plus_word) \
  TAG(complete)   /* = the shortest unit that it makes whole: "full months" */ \
  TAG(limit)      /* = 2 for "more than", 1 "at least", -1 "at most", -2 "less than" */ \
  /* Calendar words. */ \
  TAG(unit)       /* = a unit */ \
  TAG(times)      /* = how many of its unit a word is: 2 for "fortnight" */ \
  TAG(plural) TAG(abbreviation) TAG(date_suffix) \
  TAG(month) TAG(weekday) TAG(day_offset) TAG(year_offset) TAG(decade) /* = the number */ \
  TAG(numbered)   /* = a unit: the Q of Q3 */ \
  TAG(year_prefix) /* = year or fiscal_year */ \
  TAG(era)        /* = the year before its first, or -1 for BC */ \
  TAG(festival)   /* = a festival */ \
  TAG(eve) TAG(days_off) TAG(sale) TAG(moon_sighted) \
  TAG(season)     /* = its place from spring, or none for a term */ \
  TAG(solar_term) TAG(lunar) TAG(solar) TAG(leap) TAG(lunar_day) TAG(lunar_month) /* = the number */ \
  TAG(now) TAG(same_time) \
  TAG(vague)      /* = a vague word */ \
  TAG(portion)    /* = a portion */ \
  TAG(edge_of)    /* = a unit: the month of "EOM" */ \
  TAG(to_date)    /* = a unit, or none */ \
  /* Words that place one time by another. */ \
  TAG(shift) TAG(rolling) TAG(offset) TAG(relation) /* = the direction */ \
  TAG(anaphor)    /* = how many periods on from the earlier time, or none */ \
  TAG(coming) TAG(final) TAG(from_end) TAG(but_one) TAG(then) TAG(following) TAG(same) TAG(further) TAG(period) \
  TAG(the) TAG(of) TAG(in) TAG(on) TAG(at) TAG(over) TAG(within) TAG(from) TAG(between) TAG(to) \
  TAG(looks_back) TAG(starting) TAG(ending) TAG(range_close) TAG(time_word) TAG(old) \
  TAG(bound) TAG(bound_after) /* = a bound, said before or after its time */ \
  TAG(every) TAG(frequency) \
  TAG(other)      /* = the interval */ \
  TAG(recurring)  /* = a unit, or none if it could be two */ \
  TAG(on_days)    /* = the weekdays that it stands for, as digits: 67 for "weekends" */ \
  TAG(comparison) /* = a unit, or none */ \
  /* These make another word of a 一, of a 日 or 天, or of a 前 or 后 before them. */ \
  TAG(after_one) TAG(after_day) TAG(after_relation) \
  TAG(together)   /* The 起 of 下周一起, which is "from Monday" or "together". */ \
  /* Clock times. */ \
  TAG(meridiem)   /* = am or pm */ \
  TAG(day_part)   /* = a part of the day */ \
  TAG(named_hour) /* = the hour */ \
  TAG(oclock) TAG(hour_mark) TAG(minute_mark) TAG(quarter_hour) TAG(past_hour) TAG(short_of) \
  TAG(time_link) TAG(zone_area) TAG(utc) \
  TAG(zone)       /* = the zones that it could be, with commas between */
// clang-format on

namespace nowline::language {

enum class Tag : std::uint8_t {
#define NOWLINE_ENUMERATOR(name) name,
  NOWLINE_TAGS(NOWLINE_ENUMERATOR)
#undef NOWLINE_ENUMERATOR
      count,
};

class Tags {
 public:
  constexpr Tags() = default;
  constexpr Tags(std::initializer_list<Tag> tags) {
    for (const Tag tag : tags) {
      bits_[index_of(tag)] |= bit_of(tag);
    }
  }

  constexpr bool has(Tag tag) const { return (bits_[index_of(tag)] & bit_of(tag)) != 0; }
  constexpr bool has_any(const Tags& other) const {
    return ((bits_[0] & other.bits_[0]) | (bits_[1] & other.bits_[1]) |
            (bits_[2] & other.bits_[2])) != 0;
  }
  constexpr bool has_only(const Tags& other) const {
    return ((bits_[0] & ~other.bits_[0]) | (bits_[1] & ~other.bits_[1]) |
            (bits_[2] & ~other.bits_[2])) == 0;
  }
  constexpr void add(const Tags& other) {
    bits_ = {bits_[0] | other.bits_[0], bits_[1] | other.bits_[1], bits_[2] | other.bits_[2]};
  }

 private:
  static_assert(static_cast<int>(Tag::count) <= 3 * 64);
  static constexpr std::size_t index_of(Tag tag) { return static_cast<std::size_t>(tag) / 64; }
  static constexpr std::uint64_t bit_of(Tag tag) {
    return std::uint64_t{1} << static_cast<std::size_t>(tag) % 64;
  }

  std::array<std::uint64_t, 3> bits_{};
};

}  // namespace nowline::language
