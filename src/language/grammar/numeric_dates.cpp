#include "language/grammar/numeric.hpp"
#include "language/grammar/phrases.hpp"

namespace nowline::language {
namespace {

bool is_modern_year(std::int64_t year) {
  return year >= 1900 && year <= 2199;
}

std::optional<Tag> separator_at(Cursor at) {
  for (const Tag tag : {Tag::dash, Tag::slash, Tag::dot, Tag::underscore}) {
    if (at.sees(tag) && at.peek(1).digits > 0) {
      return tag;
    }
  }
  return std::nullopt;
}

NodeId month_and_day(Cursor at, std::int64_t month, std::int64_t day) {
  return day_of(at, day, month_of_year(at, month));
}

NodeId full_date(Cursor at, node::Year year, std::int64_t month, std::int64_t day) {
  return at.add(node::Within{month_and_day(at, month, day), at.add(year)});
}

// 2026-03-23, 2026/3/23, 2026.3.23 and 2026 03 23.
Match year_month_day(Cursor at) {
  const auto year = at.take_digits(4, 6);
  const auto separator = separator_at(at);
  const auto field = [&] {
    return !separator || at.skip(*separator) ? at.take_digits(separator ? 1 : 2, 2) : std::nullopt;
  };
  const auto month = year ? field() : std::nullopt;
  const auto day = month ? field() : std::nullopt;
  if (!day || (!separator && !number_stands_alone(at))) {
    return {};
  }

  const bool padded = at.peek(-1).digits == 2 && at.peek(-3).digits == 2;
  const bool iso = separator == Tag::dash && padded;
  Evidence evidence = likely_if(is_modern_year(*year));
  if (iso ? is_modern_year(*year) || (*month <= 12 && *day <= 31 && *year <= Date::last_year)
          : separator && separator != Tag::dot && is_modern_year(*year) && *month <= 12) {
    evidence = Evidence::certain;
  }
  return at.match(full_date(at, {*year}, *month, *day), evidence);
}

// 03/04/2026, 23.04.2022 and 12-11-10.
Match three_short_fields(Cursor at) {
  const bool cued = at.sees(Tag::day_cue, -1);
  const Token& first = at.peek();
  const auto separator = at.take_digits(1, 2) ? separator_at(at) : std::nullopt;
  if (!separator || !at.skip(*separator)) {
    return {};
  }
  const Token& second = at.peek();
  if (!at.take_digits(1, 2) || !at.skip(*separator)) {
    return {};
  }
  const Token& third = at.peek();
  const bool four_digits = third.digits == 4;
  if (!at.take_digits(1, 4) || third.digits == 3 || (third.digits == 1 && first.digits == 1)) {
    return {};
  }

  const node::Year year{third.number, Unit::year, !four_digits};
  const NodeId year_first =
      !four_digits && first.digits == 2
          ? full_date(at, {first.number, Unit::year, true}, second.number, third.number)
          : NodeId::none;
  const NodeId date =
      third.digits == 1
          ? year_first
          : at.add(node::ByDateOrder{full_date(at, year, first.number, second.number),
                                     full_date(at, year, second.number, first.number), year_first});
  if (four_digits) {
    const bool in_range = first.number <= 31 && second.number <= 31 && is_modern_year(third.number);
    return at.match(date, in_range ? Evidence::certain : likely_if(cued));
  }
  // 1.2.10 is a version, and 4-4-2 or 3-1-10 a formation or a record.
  const bool long_fields = third.digits == 2 && first.digits + second.digits > 2;
  return at.match(
      date, likely_if(cued || separator == Tag::slash || (separator == Tag::dash && long_fields)));
}

// 3/23, and with a cue or a 号, 3.23 and 03-23.
Match two_short_fields(Cursor at) {
  const Token& before = at.previous();
  const Token& first = at.peek();
  const auto separator = at.take_digits(1, 2) ? separator_at(at) : std::nullopt;
  if (!separator || !at.skip_joined(*separator) || !at.peek().joined) {
    return {};
  }
  const Token& second = at.peek();
  if (!at.take_digits(1, 2) || first.number > 31 || second.number > 31) {
    return {};
  }

  const NodeId month_first = month_and_day(at, first.number, second.number);
  if (separator != Tag::dash && at.skip(Tag::date_suffix)) {
    return at.match(month_first, Evidence::likely);
  }
  const bool padded =
      (first.digits == 2 && first.number < 10) || (second.digits == 2 && second.number < 10);
  const bool cued = before.is(Tag::on) || (before.is(Tag::day_cue) && separator == Tag::slash);
  if (!number_stands_alone(at) ||
      (separator == Tag::dash && !padded && !(cued && second.number > 12))) {
    return {};
  }
  const bool fraction =
      first.number <= second.number && (second.number <= 10 || second.number == 20);
  const bool idiom = first.number == 24 && second.number == 7;
  const NodeId date = at.add(
      node::ByDateOrder{month_first, month_and_day(at, second.number, first.number), month_first});
  return at.match(
      date, likely_if(!idiom && (cued || (separator == Tag::slash && (padded || !fraction)))));
}

// 2026-03, 2026/3 and 03/2026.
Match year_and_month(Cursor at) {
  const Token& first = at.peek();
  const Token& second = at.peek(2);
  const auto separator = at.take_digits(1, 4) ? separator_at(at) : std::nullopt;
  const Token& year = first.digits == 4 ? first : second;
  const Token& month = first.digits == 4 ? second : first;
  if (!separator || year.digits != 4 || month.digits > 2 || month.number > 12 ||
      !is_modern_year(year.number) || !at.skip_joined(*separator) || !at.skip_joined(Tag::digits)) {
    return {};
  }
  const Evidence evidence = likely_if(separator != Tag::dot || at.sees_unit(Unit::month));
  if (!at.skip_unit(Unit::month) && !number_stands_alone(at)) {
    return {};
  }
  const NodeId that_month =
      at.add(node::Within{month_of_year(at, month.number), at.add(node::Year{year.number})});
  if (&year != &first || separator == Tag::dot || month.digits != 2 ||
      (year.number + 1) % 100 != month.number) {
    return at.match(that_month, evidence);
  }
  const NodeId two_years =
      at.add(node::Between{at.add(node::Year{year.number}), at.add(node::Year{year.number + 1})});
  return at.match(node::Either{that_month, two_years, "It is a month, or two years."}, evidence);
}

// 20260323.
Match compact_date(Cursor at) {
  const auto digits = at.take_digits(8, 8);
  if (!digits || !is_modern_year(*digits / 10000)) {
    return {};
  }
  return at.match(full_date(at, {*digits / 10000}, *digits / 100 % 100, *digits % 100),
                  likely_if(*digits % 100 != 0));
}

// FY26, FY 2026, "fiscal year 2025-26", "the year 800".
Match prefixed_year(Cursor at) {
  at.skip(Tag::the);
  const bool spelled_out = at.sees_unit(Unit::year);
  const auto unit = at.take<Unit>(Tag::year_prefix);
  if (!unit) {
    return {};
  }
  at.skip(Tag::of);
  at.skip(Tag::apostrophe);
  const int digits = at.peek().digits;
  const auto year = at.take_digits(spelled_out ? 3 : 2, 18);
  if (!year || (digits == 3 && !spelled_out) || !number_stands_alone(at)) {
    return {};
  }

  // A name with both years leaves no doubt which end it is named for.
  const bool both_years = *unit == Unit::fiscal_year && separator_at(at) && at.peek().joined &&
                          at.peek(1).number % 100 == (*year + 1) % 100;
  if (both_years) {
    const NodeId first_year = at.add(node::Year{*year, Unit::year, digits == 2});
    const NodeId last_day = at.add(node::Part{Portion::end, first_year});
    return at.ahead(2).match(node::Relative{Unit::fiscal_year, 0, last_day});
  }
  return at.match(node::Year{*year, *unit, digits == 2},
                  spelled_out ? likely_if(digits == 4) : Evidence::certain);
}

// Q3, H1, "week 31", W13-1 and 1Q26.
Match numbered_period(Cursor at) {
  const bool number_first = at.peek().digits == 1 && at.peek(1).is_joined(Tag::numbered);
  const Token& letter = at.peek(number_first ? 1 : 0);
  const Token& number = at.peek(number_first ? 0 : 1);
  const bool one_letter = !letter.is(Tag::unit) || letter.is(Tag::abbreviation);
  if (!letter.is(Tag::numbered) || number.digits == 0 || number.digits > 2 ||
      (letter.end - letter.begin == 1 && !at.peek(1).joined)) {
    return {};
  }
  const auto unit = Unit(letter.value(Tag::numbered));
  const bool is_week = unit == Unit::iso_week;
  if (number.number < 1 || number.number > (is_week ? 54 : 12 / calendar::months_in(unit)) ||
      (number_first && is_week)) {
    return {};
  }
  at = at.ahead(2);

  const Unit year_unit = unit == Unit::fiscal_quarter ? Unit::fiscal_year : Unit::year;
  NodeId period =
      at.add(node::Numbered{unit, static_cast<int>(number.number),
                            is_week ? current(at, year_unit) : unstated(at, year_unit)});
  if (number_first && at.peek().joined && at.peek().digits == 2) {
    return at.ahead(1).match(
        node::Within{period, at.add(node::Year{at.peek().number, Unit::year, true})});
  }
  if (is_week && one_letter && at.peek().is_joined(Tag::dash) && at.peek(1).digits == 1 &&
      at.peek(1).number >= 1 && at.peek(1).number <= 7) {
    period = at.add(node::WeekdayOf{Weekday(at.peek(1).number), period});
    at = at.ahead(2);
  }
  // H1 is also a heading, W2 a form and "week 2" part of a course.
  const bool quarter = calendar::months_in(unit) == 3 && !number_first;
  const bool cued = at.sees(Tag::preposition, -3) || at.sees(Tag::the, -3);
  return at.match(period, likely_if(quarter || (is_week && !one_letter && number.number > 8) ||
                                    (cued && (is_week != one_letter))));
}

// 2025Q4, 25Q4, FY25Q1 and 2026W13.
Match year_and_period(Cursor at) {
  const auto prefix = at.take<Unit>(Tag::year_prefix);
  const Token& digits = at.advance();
  const bool is_year = digits.digits == 2 || (digits.digits == 4 && is_modern_year(digits.number));
  const Match period =
      is_year && at.peek().is_joined(Tag::numbered) ? at.read(numbered_period) : Match();
  if (!period) {
    return {};
  }
  const NodeId year =
      at.add(node::Year{digits.number, prefix.value_or(Unit::year), digits.digits == 2});
  // 10H2 is not a half-year, nor 10W30 a week.
  const bool plain = prefix || digits.digits == 4 || at.shape(period).unit == Unit::quarter;
  return at.match(node::Within{period.node, year}, likely_if(plain));
}

// T+2: the second business day after today's trade.
Match settlement_day(Cursor at) {
  if (!at.peek().capital || !at.skip(Tag::letter_t)) {
    return {};
  }
  // T-1 is the business day before, but T-34 is a model.
  const bool before =
      at.peek().is_joined(Tag::dash) && at.peek(1).digits == 1 && at.skip(Tag::dash);
  if (!before && !at.skip(Tag::plus)) {
    return {};
  }
  const auto days = at.take_digits(1, 3);
  if (!days) {
    return {};
  }
  at.skip_if(at.peek().is_han() && (at.sees_unit(Unit::day) || at.sees_unit(Unit::business_day)));
  return at.match(
      node::Shift{Amount::of(static_cast<double>(*days), Unit::business_day), before ? -1 : 1});
}

Match term(Cursor at) {
  const auto index = at.take(Tag::term);
  return index ? at.match(node::Term{*index}) : Match();
}

}  // namespace

Match four_digit_year(Cursor at) {
  const bool cued = at.sees(Tag::year_cue, -1);
  const auto year = at.take_digits(4, 4);
  if (!year || *year < 1000 || !number_stands_alone(at)) {
    return {};
  }
  // The year of "2015 - 32" belongs to something longer. 2000 and 2048 are more often counts.
  const bool goes_on =
      separator_at(at) == Tag::dash && at.peek(1).digits != 4 && !at.peek(2).is_joined(Tag::colon);
  const bool recent = *year >= 1950 && *year <= 2045 && *year != 2000;
  const bool historic = cued && *year <= 2100 && (*year >= 1900 || *year % 100 != 0);
  return at.match(node::Year{*year}, likely_if(!goes_on && (recent || historic)));
}

Match compact_timestamp(Cursor at) {
  const Match date = at.read(compact_date);
  const bool marked = date && at.skip_joined(Tag::letter_t);
  const int digits = at.peek().digits;
  if (!marked || (digits != 4 && digits != 6)) {
    return {};
  }
  const int number = static_cast<int>(at.advance().number) * (digits == 4 ? 100 : 1);
  TimeOfDay time{.clock = ClockTime{.hour = number / 10000,
                                    .minute = number / 100 % 100,
                                    .second = number % 100,
                                    .has_seconds = true,
                                    .form = ClockTime::Form::twenty_four_hour}};
  read_zone(at, time);
  return at.match(node::Timed{time, date.node});
}

Match numeric_point(Cursor at) {
  if (at.peek().digits == 0) {
    return longest(at, prefixed_year, year_and_period, numbered_period, settlement_day, term);
  }
  if (at.peek().digits <= 2 && !separator_at(at.ahead(1)) && !at.sees(Tag::numbered, 1)) {
    return {};
  }
  return longest(at, year_month_day, three_short_fields, two_short_fields, year_and_month,
                 compact_date, four_digit_year, year_and_period, numbered_period);
}

}  // namespace nowline::language
