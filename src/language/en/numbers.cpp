#include "language/en/english.hpp"
#include "language/grammar/numeric.hpp"

namespace nowline::language::en {
namespace {

bool is_small(const Token& token, Tag tag) {
  return token.is(tag) && token.value(tag) >= 1 && token.value(tag) <= 9;
}

// Moves past the hyphen of "twenty-one", if a digit word with this tag follows.
bool skip_to_small(Cursor& at, Tag tag) {
  const int hyphen = at.peek().is_joined(Tag::dash) ? 1 : 0;
  const bool found = is_small(at.peek(hyphen), tag);
  at = at.ahead(found ? hyphen : 0);
  return found;
}

// "and a half".
bool skip_and_a_half(Cursor& at) {
  const bool found = at.sees(Tag::plus_word) && at.sees(Tag::article, 1) && at.sees(Tag::half, 2);
  at = at.ahead(found ? 3 : 0);
  return found;
}

// The 3, "a couple of", "half an" or "3 to 5" before a unit.
std::optional<double> read_count(Cursor& at, Amount& amount) {
  const Token* start = at.position();
  const bool article = !at.sees(Tag::multiplier, 1) && at.skip(Tag::article);
  if (at.skip(Tag::half)) {
    at.skip(Tag::article);
    return 0.5;
  }
  if (article && at.sees_unit(Unit::quarter) && at.sees(Tag::of, 1) && at.sees(Tag::article, 2)) {
    at = at.ahead(3);
    return 0.25;
  }
  if (at.peek().is_letters() && at.skip(Tag::couple)) {
    return 2;
  }
  if (at.skip(Tag::several)) {
    amount.inexact = true;
    return 1;
  }
  if (article) {
    return 1;
  }

  const auto count = read_cardinal(at);
  if (!count || at.position() == start) {
    return std::nullopt;
  }
  if (Cursor next = at;
      next.skip(Tag::to) || (!next.sees(Tag::plus_word) && next.skip(Tag::conjunction))) {
    if (const auto up_to = read_cardinal(next); up_to > count) {
      amount.up_to = *up_to;
      at = next;
    }
  }
  return *count + (skip_and_a_half(at) ? 0.5 : 0);
}

bool read_part(Cursor& at, Amount& amount) {
  Cursor next = at;
  Amount extended = amount;
  auto count = read_count(next, extended);
  if (!count) {
    return false;
  }
  next.skip_joined(Tag::dash);
  const auto whole_from = next.take<Unit>(Tag::complete);
  next.skip(Tag::whole);

  const Token& word = next.peek();
  const bool counted = next.previous().digits > 0;
  const bool misread = (word.is(Tag::abbreviation) && !(counted && word.joined)) ||
                       (word.is(Tag::ordinal) && !counted);  // "A second look".
  const auto unit = word.is_letters() && !misread ? next.take<Unit>(Tag::unit) : std::nullopt;
  if (!unit || (amount.size > 0 && *unit >= amount.smallest())) {
    return false;
  }
  *count += skip_and_a_half(next) ? 0.5 : 0;
  const int times = word.is(Tag::times) ? word.value(Tag::times) : 1;
  extended.up_to *= times;
  extended.in_whole_periods = whole_from && *unit >= *whole_from;
  if (!extended.append({*count * times, *unit})) {
    return false;
  }
  at = next;
  amount = extended;
  return true;
}

}  // namespace

std::optional<std::int64_t> read_spelled_below_100(Cursor& at) {
  const auto first = at.take(Tag::cardinal);
  if (first >= 20 && skip_to_small(at, Tag::cardinal)) {
    return *first + at.advance().value(Tag::cardinal);
  }
  return first;
}

std::optional<double> read_cardinal(Cursor& at) {
  std::optional<double> group = read_decimal(at);
  if (!group) {
    group = at.sees(Tag::multiplier, 1) && at.skip(Tag::article) ? 1 : read_spelled_below_100(at);
  }

  double total = 0;
  for (int words = 0; group && words < 6 && at.peek().is_letters() && at.sees(Tag::multiplier);
       ++words) {
    const int multiplier = at.advance().value(Tag::multiplier);
    *group *= multiplier;
    if (multiplier >= 1000) {
      total += *group;
      group = 0;
    }
    at.skip_if(at.sees(Tag::plus_word) && at.sees(Tag::cardinal, 1));
    *group += static_cast<double>(read_spelled_below_100(at).value_or(0));
  }
  return group ? std::optional(total + *group) : std::nullopt;
}

std::optional<int> read_ordinal(Cursor& at) {
  if (at.peek().digits > 0 && at.peek().digits <= 3 && at.sees(Tag::ordinal_suffix, 1)) {
    at = at.ahead(2);
    return static_cast<int>(at.peek(-2).number);
  }
  Cursor next = at;
  if (const auto tens = next.take(Tag::cardinal); tens >= 20 && skip_to_small(next, Tag::ordinal)) {
    at = next;
    return *tens + at.advance().value(Tag::ordinal);
  }
  return at.take(Tag::ordinal);
}

std::optional<int> read_day_number(Cursor& at) {
  Cursor next = at;
  std::optional<std::int64_t> day = read_ordinal(next);
  day = day ? day : next.take_digits(1, 2);
  day = day ? day : read_spelled_below_100(next);
  // A little past 31, so that "March 32" is called invalid and not read as March.
  if (!day || *day > 39) {
    return std::nullopt;
  }
  at = next;
  return static_cast<int>(*day);
}

std::optional<Amount> read_amount(Cursor& at) {
  Amount amount;
  if (!read_part(at, amount)) {
    return std::nullopt;
  }
  while (true) {
    Cursor next = at;
    next.skip(Tag::comma);
    next.skip(Tag::plus_word);
    if (next.sees(Tag::article) || !read_part(next, amount)) {
      return amount;
    }
    at = next;
  }
}

}  // namespace nowline::language::en
