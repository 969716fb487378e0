#include "language/en/english.hpp"
#include "language/grammar/numeric.hpp"
#include "language/grammar/phrases.hpp"

namespace nowline::language::en {
namespace {

std::optional<int> read_month(Cursor& at) {
  // "May I", "may be".
  const bool modal = at.peek().means(Tag::month, 5) && at.sees(Tag::modal_follower, 1) &&
                     !(at.peek().capital && at.previous().is_word());
  const auto month = modal ? std::nullopt : at.take(Tag::month);
  // After a full name the dot ends a sentence, unless all that follows it is a day.
  const bool only_day_follows =
      at.peek(1).digits > 0 && at.peek(1).digits <= 2 && at.peek(2).type == Character::Class::end;
  at.skip_if(month && (at.sees(Tag::abbreviation, -1) || only_day_follows) &&
             at.peek().is_joined(Tag::dot) && (at.peek(1).digits > 0 || at.sees(Tag::comma, 1)));
  return month;
}

// The mark between the fields of 23-Mar-26.
bool skip_separator(Cursor& at) {
  return at.skip_if(at.peek().joined && at.peek(1).joined &&
                    (at.sees(Tag::dash) || at.sees(Tag::slash) || at.sees(Tag::dot)));
}

Evidence evidence_of_month(const Token& word, bool cued) {
  return certain_if(!word.is(Tag::weak) || word.capital || cued);
}

// "Nineteen ninety-six", "twenty oh five", "two thousand and fifteen".
Match spelled_year(Cursor at) {
  const bool cued = at.sees(Tag::year_cue, -1);
  Cursor whole = at;
  if (const auto number = at.sees(Tag::cardinal) ? read_cardinal(whole) : std::nullopt;
      number >= 1000 && number < 2200 && number_stands_alone(whole)) {
    return whole.match(node::Year{static_cast<int>(*number)}, likely_if(cued));
  }

  const auto century = at.take(Tag::cardinal);
  at.skip_joined(Tag::dash);
  const bool oh = at.skip(Tag::oh);
  const auto year = century >= 15 && century <= 20 ? read_spelled_below_100(at) : std::nullopt;
  if (!year || oh != (*year < 10) || !number_stands_alone(at)) {
    return {};
  }
  return at.match(node::Year{*century * 100 + *year}, likely_if(cued || century >= 19));
}

// '26, "44 BC", "AD 800".
Match marked_year(Cursor at) {
  if (!(at.peek().joined && at.previous().is_word()) && at.sees(Tag::apostrophe) &&
      at.peek(1).digits == 2 && at.peek(1).joined) {
    at = at.ahead(2);
    return at.sees(Tag::apostrophe) ? Match()
                                    : at.match(node::Year{at.previous().number, Unit::year, true},
                                               likely_if(at.sees(Tag::year_cue, -3)));
  }
  const bool era_first = at.sees(Tag::era) && at.peek().capital;
  const Token& era = at.peek(era_first ? 0 : 1);
  const Token& number = at.peek(era_first ? 1 : 0);
  if (!era.is(Tag::era) || !era.capital || number.digits == 0) {
    return {};
  }
  at = at.ahead(2);
  return era.value(Tag::era) < 0
             ? at.match(node::Refusal{refusals::before_common_era, Unit::year, Status::invalid})
             : at.match(node::Year{number.number}, Evidence::likely);
}

// Two digits are a year only where they can be nothing else: 23-Mar-26, "April of 87".
Match with_short_year(Cursor at, Match date, bool separated) {
  const bool marked = separated ? skip_separator(at) : at.skip(Tag::of);
  const bool after_month = at.sees(Tag::month, -1);
  const bool comma = !marked && at.skip(Tag::comma);
  const Token& number = at.peek();
  const bool beyond_range = number.digits > 4 && (comma || after_month);
  if (!at.skip_if(number.digits == 2 || beyond_range) || !number_stands_alone(at)) {
    return date;
  }
  const bool closes = (clause_ends(at) && !at.sees(Tag::to) && !at.sees(Tag::slash)) ||
                      at.peek(1).is_joined(Tag::colon);
  const bool cannot_be_day =
      number.number > 39 || (after_month && at.shape(date).is_day() && !comma);
  if (!marked && !(closes && cannot_be_day)) {
    return date;
  }
  const NodeId year = at.add(node::Year{number.number, Unit::year, !beyond_range});
  return at.match(node::Within{date.node, year},
                  beyond_range || (!marked && date.evidence != Evidence::certain)
                      ? Evidence::likely
                      : Evidence::certain);
}

// "March", "March 5th", "Mar-23-26", "September-2020-23".
Match month_first(Cursor at) {
  const Token& word = at.peek();
  const Token& before = at.previous();
  const auto number = read_month(at);
  if (!number) {
    return {};
  }
  const NodeId month = month_of_year(at, *number);

  Cursor end = at;
  const bool separated = skip_separator(end);
  if (separated && end.peek().digits == 4 && end.peek(1).is_joined(Tag::dash) &&
      end.peek(2).digits > 0 && end.peek(2).digits <= 2) {
    const NodeId year = at.add(node::Year{end.peek().number});
    return end.ahead(3).match(node::Within{day_of(at, end.peek(2).number, month), year});
  }
  end.skip(Tag::the);
  const bool spelled_count = end.sees(Tag::cardinal);
  const auto day = read_day_number(end);
  const bool ordinal = end.sees(Tag::ordinal_suffix, -1) || end.sees(Tag::ordinal, -1);
  if (day && (number_stands_alone(end) || (ordinal && !end.sees(Tag::unit)))) {
    const bool cued = before.is(Tag::preposition) ||
                      (!spelled_count && !before.is(Tag::pronoun) && end.previous().digits > 0) ||
                      end.sees(Tag::ordinal_suffix, -1) || (ordinal && *day > 2) ||
                      clause_ends(end);
    return with_short_year(end, end.match(day_of(at, *day, month), evidence_of_month(word, cued)),
                           separated);
  }

  // "Theresa May", "April said", "the Long March".
  const bool name = before.is_unknown() && before.capital && !before.joined;
  const bool cued =
      before.is(Tag::preposition) &&
      (word.capital || clause_ends(at) || (before.is(Tag::year_cue) && !at.sees(Tag::the)));
  const bool in_sentence = word.capital && before.is_word() && !name && clause_ends(at);
  return with_short_year(
      at, at.match(month, certain_if(!word.is(Tag::weak) || cued || in_sentence)), separated);
}

// "5 March", "the ninth of April", "23-Mar-26", "the 23rd day of September", "23-2020-September".
Match day_first(Cursor at) {
  const bool cued = at.sees(Tag::preposition, -1);
  at.skip(Tag::the);
  const bool spelled_count = at.sees(Tag::cardinal);
  const auto day = read_day_number(at);
  if (!day) {
    return {};
  }
  const bool ordinal = at.sees(Tag::ordinal_suffix, -1) || at.sees(Tag::ordinal, -1);
  // "16. Nov. 2016" is written so in much of Europe, but "1. March 2026" is an item of a list.
  const bool year_follows =
      at.peek(2).digits == 4 || (at.sees(Tag::dot, 2) && at.peek(3).digits == 4);
  at.skip_if(at.peek().is_joined(Tag::dot) && !at.peek(1).joined && year_follows &&
             (cued || *day > 10));
  const bool separated = skip_separator(at);
  if (separated && at.peek().digits == 4 && at.peek(1).is_joined(Tag::dash) &&
      at.sees(Tag::month, 2)) {
    const NodeId date = day_of(at, *day, month_of_year(at, at.peek(2).value(Tag::month)));
    return at.ahead(3).match(node::Within{date, at.add(node::Year{at.peek().number})});
  }
  at.skip_if(ordinal && at.sees_unit(Unit::day) && at.sees(Tag::of, 1));
  const bool of = at.skip(Tag::of);

  const Token& word = at.peek();
  const auto month = read_month(at);
  if (!month || at.sees(Tag::possessive)) {
    return {};
  }
  // In "room 5 March 23" the day is the later number.
  Cursor later = at;
  if (!ordinal && !of && !separated && later.take_digits(1, 2) &&
      (later.sees(Tag::ordinal_suffix) || later.peek(1).digits == 4)) {
    return {};
  }
  const Evidence evidence = evidence_of_month(
      word, cued || ordinal || of || separated || (!spelled_count && clause_ends(at)));
  const Match date = at.match(day_of(at, *day, month_of_year(at, *month)),
                              ordinal ? evidence : std::min(evidence, Evidence::likely));
  return with_short_year(at, date, separated);
}

// "The 4th".
Match day_alone(Cursor at) {
  const bool cued = at.sees(Tag::day_cue, -1);
  const bool article = at.skip(Tag::the);
  const auto day = read_ordinal(at);
  if (!day || *day > 39 || at.sees(Tag::unit) || at.sees(Tag::weekday) || at.sees(Tag::half)) {
    return {};
  }
  const bool in_digits = at.sees(Tag::ordinal_suffix, -1);
  const bool no_noun =
      clause_ends(at) || at.sees(Tag::at) || at.sees(Tag::conjunction) || at.sees(Tag::pronoun);
  return at.match(day_of(at, *day, unstated(at, Unit::month)),
                  likely_if(no_noun && (in_digits ? article || cued : article && cued)));
}

// "On 15", and the 20 of "20 of next month".
Match unmarked_day(Cursor at) {
  const bool after_on = at.sees(Tag::on, -1);
  at.skip(Tag::the);
  const auto day = at.take_digits(1, 2);
  if (!day || *day < 1 || *day > 31 || !number_stands_alone(at)) {
    return {};
  }
  const Match month = at.sees(Tag::of) && at.sees(Tag::shift, 1) ? point(at.ahead(1)) : Match();
  const bool placed = month && at.shape(month).unit == Unit::month;
  const bool complete = at.sees(Tag::at) || at.sees(Tag::stop) ||
                        at.peek().type == Character::Class::end ||
                        (at.sees(Tag::comma) && at.sees(Tag::meridiem, 2));
  return placed || (after_on && complete)
             ? at.match(day_of(at, *day, unstated(at, Unit::month)), Evidence::likely)
             : Match();
}

// "The 1990s", "the '90s", "the nineties", "the 21st century".
Match decade_or_century(Cursor at) {
  const bool article = at.skip(Tag::the);
  Cursor century = at;
  if (const auto number = read_ordinal(century)) {
    century.skip_joined(Tag::dash);
    return century.skip_unit(Unit::century)
               ? century.match(node::Year{(*number - 1) * 100, Unit::century})
               : Match();
  }

  const bool owned = at.sees(Tag::determiner, -1) && !article;  // "In her nineties".
  if (at.sees(Tag::cardinal) && at.sees(Tag::decade, 1)) {
    const int first_year = at.peek().value(Tag::cardinal) * 100 + at.peek(1).value(Tag::decade);
    return at.ahead(2).match(node::Year{first_year, Unit::decade});
  }
  if (const auto decade = at.peek().is_letters() ? at.take(Tag::decade) : std::nullopt) {
    return at.match(node::Year{*decade, Unit::decade, *decade < 100}, certain_if(!owned));
  }

  const bool elided = at.skip(Tag::apostrophe);
  const int digits = at.peek().digits;
  const auto year = digits == 3 ? std::nullopt : at.take_digits(2, 4);
  if (!year || *year % 10 != 0 ||
      !(at.skip_joined(Tag::letter_s) || at.skip_joined(Tag::possessive))) {
    return {};
  }
  const NodeId decade = at.add(node::Year{*year, Unit::decade, digits == 2});
  if (digits == 2) {
    return at.match(decade, likely_if(elided || article));
  }
  if (*year % 100 != 0 || *year >= 2000) {
    return at.match(decade, likely_if(*year >= 1000 && *year < 2200));
  }
  return at.match(node::Either{at.add(node::Year{*year, Unit::century}), decade,
                               "It is a century, or its first decade."},
                  likely_if(article));
}

}  // namespace

Match written_date(Cursor at) {
  return longest(at, opened_by<month_first, Tag::month>, needing<day_first, Tag::month>,
                 needing<day_alone, Tag::ordinal, Tag::ordinal_suffix>,
                 needing<unmarked_day, Tag::on, Tag::shift>,
                 needing<decade_or_century, Tag::ordinal, Tag::ordinal_suffix, Tag::decade,
                         Tag::letter_s, Tag::possessive>,
                 opened_by<spelled_year, Tag::cardinal>,
                 needing<marked_year, Tag::apostrophe, Tag::era>);
}

}  // namespace nowline::language::en
