#include <algorithm>

#include "language/grammar/numeric.hpp"
#include "language/zh/chinese.hpp"

namespace nowline::language::zh {
namespace {

bool sees_multiplier(Cursor at) {
  return at.peek().is_han() && at.sees(Tag::multiplier);
}

// The count before a unit, with its 两三, 十几 and 3到5.
std::optional<double> read_count(Cursor& at, Amount& amount) {
  std::optional<double> count = read_number(at);
  if (at.peek().is_han() && at.skip(Tag::several)) {
    read_number(at);
    amount.inexact = true;
    return count.value_or(1);
  }
  Cursor next = at;
  const bool linked =
      next.skip(Tag::to) || next.skip_if(next.sees(Tag::comma) && next.sees(Tag::conjunction));
  if (const auto up_to = count ? read_number(next) : std::nullopt;
      up_to > count && (linked || *up_to <= *count + 2)) {
    amount.up_to = *up_to;
    at = next;
  }
  return count;
}

bool skip_more(Cursor& at, Amount& amount) {
  const bool found = at.peek().is_han() && at.sees(Tag::and_more) && !at.sees(Tag::year_offset);
  amount.inexact = amount.inexact || found;
  return at.skip_if(found);
}

bool read_part(Cursor& at, Amount& amount, bool loose) {
  Cursor next = at;
  Amount extended = amount;
  auto count = read_count(next, extended);
  if (count) {
    skip_more(next, extended);
  }
  bool classified = count && next.skip(Tag::classifier);
  if (next.peek().is_han() && next.skip(Tag::half)) {
    count = count.value_or(0) + 0.5;
    next.skip(Tag::classifier);
    classified = true;
  }
  if (!count) {
    return false;
  }
  skip_more(next, extended);

  const auto whole_from = next.take<Unit>(Tag::complete);
  classified = classified || whole_from;
  const Token& word = next.peek();
  const bool minutes =
      amount.size > 0 && amount.smallest() == Unit::hour && next.skip(Tag::minute_mark);
  const auto unit = minutes ? Unit::minute : next.take<Unit>(Tag::unit);
  if (!unit || !word.is_han() || (amount.size > 0 && *unit >= amount.smallest())) {
    return false;
  }
  extended.in_whole_periods = whole_from && *unit >= *whole_from;
  // 3月 is March, 3日 the 3rd, 三季度 Q3 and 三周年 an anniversary.
  const bool names_a_date = (*unit == Unit::month || *unit == Unit::quarter)
                                ? !classified && !at.sees(Tag::couple) && !extended.inexact
                                : word.is(Tag::date_suffix) && !whole_from;
  if ((names_a_date && (!loose || amount.size > 0)) ||
      (*unit == Unit::week && next.sees_unit(Unit::year))) {
    return false;
  }
  if (next.peek().is_han() && next.sees(Tag::half) && !next.sees(Tag::classifier, 1) &&
      !next.sees(Tag::unit, 1)) {
    next.advance();
    *count += 0.5;
  }
  if (next.sees(Tag::offset, 1) || next.sees(Tag::within, 1) || !next.peek(1).is_word()) {
    skip_more(next, extended);
  }
  if (!extended.append({*count * std::max(word.value(Tag::times), 1), *unit})) {
    return false;
  }
  at = next;
  amount = extended;
  return true;
}

}  // namespace

bool is_number(const Token& token) {
  return token.digits > 0 || token.is(Tag::numeral) || token.is(Tag::tens) ||
         (token.is_han() && token.is(Tag::multiplier));
}

std::optional<double> read_number(Cursor& at) {
  std::optional<double> digit = read_decimal(at);
  if (!digit &&
      !(at.sees(Tag::numeral) || at.sees(Tag::tens) || at.peek().means(Tag::multiplier, 10))) {
    return std::nullopt;
  }

  double total = 0;  // Whole 万 and 亿.
  double group = at.take(Tag::tens).value_or(0);
  double last_multiplier = group > 0 ? 10 : 0;
  bool after_zero = false;
  for (int words = 0; words < 16; ++words) {
    if (sees_multiplier(at) && (digit || group > 0 || total > 0 || words == 0)) {
      const int multiplier = at.peek().value(Tag::multiplier);
      if (multiplier < 10000 && multiplier >= last_multiplier && last_multiplier > 0 &&
          last_multiplier < 10000) {
        break;
      }
      at.advance();
      if (multiplier >= 10000) {
        total = (total + group + digit.value_or(0)) * multiplier;
        group = 0;
      } else {
        group += digit.value_or(1) * multiplier;
      }
      digit.reset();
      last_multiplier = multiplier;
      after_zero = false;
    } else if (!digit && at.sees(Tag::numeral)) {
      const int value = at.advance().value(Tag::numeral);
      if (value == 0 && (last_multiplier > 10 || at.sees(Tag::numeral))) {
        after_zero = true;
      } else {
        digit = value;
      }
    } else {
      break;
    }
  }
  // 一百五 is 150.
  const double scale = last_multiplier > 10 && !after_zero ? last_multiplier / 10 : 1;
  return total + group + digit.value_or(0) * scale;
}

std::optional<int> read_small_number(Cursor& at, int most) {
  Cursor next = at;
  const auto number = next.peek().digits > 0
                          ? std::optional(static_cast<double>(next.advance().number))
                          : read_number(next);
  if (!number || *number > most) {
    return std::nullopt;
  }
  at = next;
  return static_cast<int>(*number);
}

std::optional<Digits> read_digits(Cursor& at) {
  if (at.peek().digits > 0) {
    const Token& token = at.advance();
    return Digits{token.number, token.digits};
  }
  Cursor next = at;
  Digits digits;
  // 二O二六 is often typed with a letter or a figure for the zero.
  const auto sees_zero = [&] {
    return digits.count > 0 &&
           (next.sees(Tag::oh) || (next.peek().digits == 1 && next.peek().number == 0));
  };
  for (; digits.count < 6 && ((next.sees(Tag::numeral) && !next.sees(Tag::couple)) || sees_zero());
       ++digits.count) {
    digits.value = digits.value * 10 + std::max(next.advance().value(Tag::numeral), 0);
  }
  if (digits.count < 2) {
    return std::nullopt;
  }
  at = next;
  return digits;
}

std::optional<Amount> read_amount(Cursor& at, bool loose) {
  Amount amount;
  if (!read_part(at, amount, loose)) {
    return std::nullopt;
  }
  while (true) {
    Cursor next = at;
    next.skip_if(next.peek().is_han() && next.sees(Tag::plus_word));
    if (!read_part(next, amount, loose)) {
      return amount;
    }
    at = next;
  }
}

}  // namespace nowline::language::zh
