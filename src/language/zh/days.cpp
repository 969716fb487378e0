#include "language/grammar/phrases.hpp"
#include "language/zh/chinese.hpp"

namespace nowline::language::zh {
namespace {

// 今天, 明年, 昨晚. In 今晚 the part of the day is left for the clock rules.
Match by_today(Cursor at) {
  const Token& word = at.advance();
  if (word.is(Tag::year_offset) && at.skip_unit(Unit::year)) {
    return at.match(node::Relative{Unit::year, word.value(Tag::year_offset)});
  }
  if (!word.is(Tag::day_offset)) {
    return {};
  }
  const bool complete = word.is(Tag::whole) || at.sees(Tag::day_part) || at.skip_unit(Unit::day);
  if (!complete && !(word.value(Tag::day_offset) == 0 && at.sees(Tag::to, -2))) {  // 至今.
    return {};
  }
  return at.match(today(at, word.value(Tag::day_offset)));
}

// 后天, 前年, 大大后天.
Match two_away(Cursor at) {
  const int further = at.sees(Tag::further) ? static_cast<int>(at.advance().number) : 0;
  const bool one_character = !at.sees(Tag::whole);
  const auto direction = one_character ? at.take(Tag::relation) : std::nullopt;
  if (!direction) {
    return {};
  }
  const int offset = *direction * (2 + further);
  if (at.skip_unit(Unit::year)) {
    return at.match(node::Relative{Unit::year, offset});
  }
  const bool evening = *direction < 0 && at.sees(Tag::day_part) && at.sees(Tag::abbreviation);
  if (!evening && (!at.skip_unit(Unit::day) || at.sees(Tag::after_day))) {
    return {};
  }
  return at.match(today(at, offset));
}

// 今明两天, 明后天, 昨今两日, 今明两年.
Match two_in_a_row(Cursor at) {
  const auto first = at.sees(Tag::whole) ? std::nullopt : at.take(Tag::day_offset);
  const auto second = at.peek().means(Tag::relation, 1) ? 2 : at.peek().value(Tag::day_offset);
  if (!first || second != *first + 1 || at.advance().is(Tag::whole)) {
    return {};
  }
  at.skip(Tag::couple);
  const auto unit = at.take<Unit>(Tag::unit);
  if (!unit || (*unit != Unit::day && *unit != Unit::year)) {
    return {};
  }
  return at.match(
      node::Between{at.add(node::Relative{*unit, *first}), at.add(node::Relative{*unit, second})});
}

Match now_or_vague(Cursor at) {
  if (at.skip(Tag::now)) {
    return at.match(node::Now{});
  }
  const auto word = at.take<VagueWord>(Tag::vague);
  return word ? at.match(node::Vague{*word}) : Match();
}

std::optional<Weekday> read_weekday_number(Cursor& at) {
  const Token& word = at.peek();
  if (word.is(Tag::weekday) && word.is_han()) {
    return at.sees(Tag::after_day, 1) ? std::nullopt : at.take<Weekday>(Tag::weekday);
  }
  const auto number = word.digits == 1 ? word.number : word.value(Tag::numeral);
  if (number < 1 || number > 7 || word.is(Tag::couple)) {
    return std::nullopt;
  }
  at.advance();
  return Weekday(number);
}

Match weekday_alone(Cursor at) {
  const auto weekday = read_weekday(at);
  if (!weekday) {
    return {};
  }
  const bool counts = at.previous().digits > 0 && !number_stands_alone(at);
  return counts ? Match() : at.match(weekday_of_week(at, *weekday));
}

}  // namespace

std::optional<Weekday> read_weekday(Cursor& at) {
  Cursor next = at;
  const auto weekday =
      next.peek().is_han() && next.skip_unit(Unit::week) ? read_weekday_number(next) : std::nullopt;
  at = weekday ? next : at;
  return weekday;
}

Match named_day(Cursor at) {
  return longest(at, by_today, two_away, two_in_a_row, now_or_vague, weekday_alone);
}

// The 五 of 下周五, which may instead begin the next word: 下周|一定, 上周|三个人.
Match weekday_of(Cursor at, Match week) {
  const Cursor numeral = at;
  const auto weekday = at.sees_unit(Unit::week, -1) ? read_weekday_number(at) : std::nullopt;
  if (!weekday || (*weekday == Weekday::monday && at.sees(Tag::after_one))) {
    return week;
  }
  TimeOfDay time;
  Cursor clock = at;
  const bool clock_follows = time_piece(clock, time);
  if (Cursor longer_number = numeral;
      !clock_follows && read_number(longer_number) && longer_number.position() > at.position()) {
    return week;
  }

  const auto* relative = at.tree().get<node::Relative>(week.node);
  const NodeId day = relative != nullptr
                         ? weekday_in_week(at, *weekday, relative->offset)
                         : at.add(node::Within{weekday_of_week(at, *weekday), week.node});
  const bool together =
      *weekday == Weekday::monday && at.sees(Tag::together) && !at.sees(Tag::from, -4);
  const bool counts =
      !numeral.sees(Tag::weekday) && !at.sees(Tag::weak) &&
      (at.sees(Tag::classifier) || at.sees(Tag::frequency) || at.sees(Tag::hour_mark) ||
       at.sees(Tag::date_suffix) || (at.sees(Tag::unit) && !at.sees(Tag::after_day, 1)));
  if (counts && numeral.peek().digits > 0) {
    return week;
  }
  if (together || counts) {
    return at.ahead(1).match(
        node::Either{day, week.node, "The number is a weekday, or belongs to the next word."});
  }
  return at.match(day);
}

// 3月5日（周四）, 明天周五.
Match with_weekday(Cursor at, Match day) {
  const Shape shape = at.shape(day);
  const bool after_weekday = at.sees_unit(Unit::week, -2) && !at.sees(Tag::offset, -1);
  at.skip_if(at.sees(Tag::offset, -1) && at.sees(Tag::of));
  const bool bracketed = at.skip(Tag::open_paren);
  const bool comma = !bracketed && !at.sees(Tag::conjunction) && at.skip(Tag::comma);
  const auto weekday = shape.is_day() && !after_weekday ? read_weekday(at) : std::nullopt;
  if (!weekday || (bracketed && !at.skip(Tag::close_paren)) || (comma && !clause_ends(at))) {
    return day;
  }
  return at.match(on_weekday(at, *weekday, day.node));
}

}  // namespace nowline::language::zh
