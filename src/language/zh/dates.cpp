#include "language/grammar/phrases.hpp"
#include "language/zh/chinese.hpp"

namespace nowline::language::zh {
namespace {

// 3月, Q1, 三季度, 上半年, 底 or 春节: what shows the 25年 before it to be a year and no duration.
bool sees_part_of_year(Cursor at) {
  const bool edge = at.peek().means(Tag::portion, Portion::end) || at.sees(Tag::lunar_day) ||
                    (at.sees_unit(Unit::year) && at.sees(Tag::portion, 1));
  if (edge || at.sees(Tag::month) || at.sees(Tag::numbered) || at.sees(Tag::festival) ||
      (at.sees(Tag::shift) && at.sees(Tag::half, 1))) {
    return true;
  }
  at.skip(Tag::ordinal_prefix);
  return read_small_number(at, 12) && (at.sees_unit(Unit::month) || at.sees_unit(Unit::quarter));
}

// 2026年, 二〇二六年, 零八年, 26年3月, 2026财年.
Match year(Cursor at) {
  Cursor counted = at;
  const bool in_words = at.peek().digits == 0;
  auto digits = read_digits(at);
  if (const auto number = in_words ? read_number(counted) : std::nullopt;
      number >= 1900 && number < 2200) {
    digits = Digits{static_cast<int>(*number), 4};
    at = counted;
  }
  const auto unit = digits && at.peek().is_han() ? at.take<Unit>(Tag::unit) : std::nullopt;
  if (unit != Unit::year && unit != Unit::fiscal_year) {
    return {};
  }

  const node::Year named{digits->value, *unit, digits->count == 2};
  const bool part_follows = sees_part_of_year(at);
  if (digits->count == 2) {
    // 18年 alone is as likely eighteen years, and 三五年 a few.
    const bool a_few = in_words && digits->value % 10 - digits->value / 10 > 0 &&
                       digits->value % 10 - digits->value / 10 <= 2 && digits->value >= 10;
    const bool is_year =
        part_follows || *unit == Unit::fiscal_year || (in_words && !a_few) || digits->value < 10;
    return is_year ? at.match(named) : Match();
  }
  const bool plausible = digits->value > 1000 && digits->value < 2200;
  return digits->count >= 3 && (part_follows || plausible) ? at.match(named) : Match();
}

// 公元800年, 民国三年.
Match year_of_era(Cursor at) {
  const auto era = at.take(Tag::era);
  if (!era) {
    return {};
  }
  Cursor counted = at;
  const auto number = read_number(counted);
  const auto digits = read_digits(at);
  const bool by_digits = digits && at.position() >= counted.position();
  at = by_digits ? at : counted;
  if (!number || !at.skip_unit(Unit::year)) {
    return {};
  }
  if (*era < 0) {
    return at.match(node::Refusal{refusals::before_common_era, Unit::year, Status::invalid});
  }
  return at.match(node::Year{
      *era + (by_digits ? digits->value : static_cast<std::int64_t>(std::min(*number, 1e9)))});
}

// 90年代, 1990年代, 20世纪.
Match decade_or_century(Cursor at) {
  Cursor spelled = at;
  const auto digits = read_digits(spelled);
  const bool by_digits = digits && spelled.sees(Tag::unit);
  const auto number = by_digits ? digits->value : read_small_number(at, 99).value_or(-1);
  at = by_digits ? spelled : at;
  if (number > 0 && number <= 100 && at.peek().is_han() && at.skip_unit(Unit::century)) {
    return at.match(node::Year{(number - 1) * 100, Unit::century});
  }
  if (number < 0 || number % 10 != 0 || !at.skip_unit(Unit::year) || !at.skip(Tag::decade)) {
    return {};
  }
  return at.match(node::Year{number, Unit::decade, number < 100});
}

// 3月, 十二月份.
Match month(Cursor at) {
  if (at.peek().is_han() && at.sees(Tag::month)) {
    return at.ahead(1).match(month_of_year(at, at.peek().value(Tag::month)), Evidence::likely);
  }
  const auto number = at.sees(Tag::couple) ? std::nullopt : read_small_number(at, 19);
  if (!number || !at.peek().is_han() || !at.skip_unit(Unit::month)) {
    return {};
  }
  // 13月 is a mistake only if a day follows.
  return at.match(month_of_year(at, *number), *number > 12 ? Evidence::likely : Evidence::certain);
}

// 5日, 二十三号.
Match day(Cursor at) {
  const auto number = at.sees(Tag::couple) ? std::nullopt : read_small_number(at, 39);
  if (!number || !at.skip(Tag::date_suffix)) {
    return {};
  }
  // 一日 is more often "one day", and a 号 before a noun numbers it.
  const bool names_a_thing = at.peek().is_unknown() && at.peek().is_han() &&
                             !at.sees(Tag::unit, -1) && at.peek(-2).digits == 0;
  return at.match(day_of(at, *number, unstated(at, Unit::month)),
                  likely_if(!names_a_thing &&
                            (at.peek(-2).digits > 0 || *number > 3 || !at.sees(Tag::unit, -1))));
}

// 第12周, which in a sentence is as likely a week of a course or a pregnancy.
Match week_of_year(Cursor at) {
  const auto number = at.skip(Tag::ordinal_prefix) ? read_small_number(at, 53) : std::nullopt;
  if (number < 1 || !at.peek().is_han() || !at.skip_unit(Unit::week)) {
    return {};
  }
  return at.match(node::Numbered{Unit::iso_week, number.value_or(1), current(at, Unit::year)},
                  Evidence::doubtful);
}

// 第三季度, 三季度, 前三季度, 上半年.
Match part_of_year(Cursor at) {
  if (at.sees(Tag::repeats) && at.sees(Tag::shift) && at.peek().number == 1 &&
      at.sees(Tag::half, 1) && at.sees_unit(Unit::year, 2)) {
    return at.ahead(3).match(node::Numbered{Unit::half, at.peek().value(Tag::shift) < 0 ? 1 : 2,
                                            current(at, Unit::year)});
  }

  const bool first_few =
      at.peek().means(Tag::relation, -1) && !at.sees(Tag::whole) && at.skip(Tag::relation);
  const bool ordinal = at.skip(Tag::ordinal_prefix);
  const auto number = read_small_number(at, 4);
  at.skip_if(ordinal && at.sees(Tag::classifier));
  const bool abbreviated = at.sees(Tag::abbreviation);
  const auto unit = number && at.peek().is_han() ? at.take<Unit>(Tag::unit) : std::nullopt;
  if (!unit || calendar::months_in(*unit) != 3 || (first_few && *number == 1)) {
    return {};
  }
  const Unit year_unit = *unit == Unit::quarter ? Unit::year : Unit::fiscal_year;
  // 第三季 alone is a season of a series.
  const Evidence evidence = certain_if(!abbreviated);
  return first_few ? at.match(node::Numbered{*unit, 1, current(at, year_unit), *number}, evidence)
                   : at.match(node::Numbered{*unit, *number, unstated(at, year_unit)}, evidence);
}

}  // namespace

Match written_date(Cursor at) {
  at.skip(Tag::solar);
  return longest(at, year, year_of_era, decade_or_century, month, day, part_of_year, week_of_year);
}

// The 5 of 3月5, with no 日 after it.
Match with_bare_day(Cursor at, Match month) {
  const auto* named = at.tree().get<node::Numbered>(month.node);
  const auto* placed = at.tree().get<node::Within>(month.node);
  named = placed != nullptr ? at.tree().get<node::Numbered>(placed->pattern) : named;
  const Token& first = at.peek();
  const bool month_in_words = at.peek(-2).digits == 0;
  const auto day = named != nullptr && named->unit == Unit::month && !first.is(Tag::couple)
                       ? read_small_number(at, 31)
                       : std::nullopt;
  const bool one_numeral = first.digits == 0 && at.position() == &first + 1;
  if (!day || *day == 0 || !number_stands_alone(at) || at.sees(Tag::date_suffix) ||
      at.sees(Tag::after_one) || at.sees(Tag::and_more) ||
      (one_numeral && at.peek().is_unknown() && at.peek().is_word())) {
    return month;
  }

  const int month_number = named->index;
  const NodeId parent = placed != nullptr ? placed->container : named->parent;
  const NodeId solar = day_of(at, *day, month.node);
  // 八月十五 and 九月九 are the names of lunar festivals.
  const bool traditional =
      *day == month_number || (*day == 15 && (month_number == 7 || month_number == 8));
  if (!traditional || first.digits > 0 || !month_in_words) {
    return at.match(solar);
  }
  return at.match(node::Either{at.add(node::Lunar{month_number, *day, false, parent}), solar,
                               "It is a lunar date or a Gregorian one. Add 农历 or 日."});
}

}  // namespace nowline::language::zh
