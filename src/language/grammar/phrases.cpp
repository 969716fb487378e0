#include "language/grammar/phrases.hpp"

#include <algorithm>

namespace nowline::language {

NodeId today(Cursor at, int offset) {
  return at.add(node::Relative{Unit::day, offset});
}

NodeId unstated(Cursor at, Unit unit) {
  return at.add(node::Unstated{unit});
}

NodeId current(Cursor at, Unit unit) {
  return at.add(node::Unstated{unit, true});
}

NodeId month_of_year(Cursor at, std::int64_t month) {
  return at.add(node::Numbered{Unit::month, static_cast<int>(std::min<std::int64_t>(month, 99)),
                               unstated(at, Unit::year)});
}

NodeId day_of(Cursor at, std::int64_t day, NodeId month) {
  return at.add(
      node::Numbered{Unit::day, static_cast<int>(std::min<std::int64_t>(day, 99)), month});
}

NodeId weekday_of_week(Cursor at, Weekday weekday) {
  return at.add(node::WeekdayOf{weekday, unstated(at, Unit::week)});
}

NodeId weekday_in_week(Cursor at, Weekday weekday, int weeks) {
  const NodeId pattern = weekday_of_week(at, weekday);
  return at.add(
      node::Assumed{Convention::weekday_of_week,
                    at.add(node::Within{pattern, at.add(node::Relative{Unit::week, weeks})}),
                    at.add(node::Occurrence{pattern, weeks == 0 ? 1 : weeks})});
}

NodeId on_weekday(Cursor at, Weekday weekday, NodeId day) {
  const auto* shift = at.tree().get<node::Shift>(day);
  if (shift == nullptr || shift->amount.smallest() != Unit::week) {
    return at.add(node::OnWeekday{weekday, day});
  }
  const NodeId week = at.add(node::Relative{Unit::week, 0, day});
  return at.add(node::Within{weekday_of_week(at, weekday), week});
}

NodeId from_implied_anchor(Cursor at, const Node& node) {
  return at.add(node::Assumed{Convention::implied_anchor, at.add(node)});
}

NodeId from_event(Cursor at, const Node& meaning) {
  const NodeId known = at.add(meaning);
  return at.add(node::Refusal{.reason = refusals::unknown_event,
                              .unit = std::max(at.tree().shape(known).unit, Unit::day),
                              .from_earlier = known});
}

NodeId from_earlier(Cursor at, NodeId meaning) {
  return at.add(node::Refusal{.reason = refusals::earlier_time,
                              .unit = at.tree().shape(meaning).unit,
                              .from_earlier = meaning});
}

std::optional<NodeId> in_period_reached(Cursor at, NodeId pattern, NodeId count) {
  const auto* shift = at.tree().get<node::Shift>(count);
  const auto cycle = at.tree().shape(pattern).cycle;
  if (shift == nullptr || cycle < Unit::month || !shift->amount.is_exactly_in(*cycle)) {
    return std::nullopt;
  }
  return at.add(node::Within{pattern, at.add(node::Relative{*cycle, 0, count})});
}

NodeId season_of(Cursor at, const Token& word) {
  return word.value(Tag::season) < 0
             ? at.add(node::Refusal{refusals::season, Unit::quarter})
             : at.add(node::Season{word.value(Tag::season), unstated(at, Unit::year)});
}

std::optional<NodeId> same_moment_in(Cursor at, NodeId period, bool with_time) {
  const auto* relative = at.tree().get<node::Relative>(period);
  if (relative == nullptr || relative->base != NodeId::none ||
      (relative->unit < Unit::week && relative->unit != Unit::day)) {
    return std::nullopt;
  }
  const NodeId day = at.add(node::Shift{Amount::of(std::abs(relative->offset), relative->unit),
                                        relative->offset < 0 ? -1 : 1});
  if (!with_time) {
    return day;
  }
  return at.add(node::Timed{{.clock = ClockTime{.form = ClockTime::Form::same_as_now}}, day});
}

std::optional<NodeId> same_period_in(Cursor at, NodeId period) {
  if (const auto* relative = at.tree().get<node::Relative>(period)) {
    return at.add(node::Compared{relative->unit, relative->offset});
  }
  const auto* year = at.tree().get<node::Year>(period);
  if (year != nullptr && year->unit == Unit::year && !year->two_digit &&
      year->number <= Date::last_year) {
    return at.add(node::Compared{Unit::year, 0, static_cast<int>(year->number)});
  }
  return std::nullopt;
}

bool number_stands_alone(Cursor after) {
  const Token& next = after.peek();
  const Token& beyond = after.peek(1);
  const bool may_be_year = after.previous().digits == 4;
  if (next.joined && beyond.joined && beyond.digits > 0) {
    const bool log_time = may_be_year && after.sees(Tag::colon, 2);  // 25/Mar/2026:14:00:00
    return (!next.is(Tag::colon) || log_time) && !(next.is(Tag::dot) && beyond.digits != 4) &&
           !(next.is(Tag::comma) && beyond.digits == 3) &&
           !(next.is_letters() && !next.is(Tag::letter_t));
  }
  const bool abbreviated = next.is(Tag::abbreviation) && !next.joined;
  // A count of thousands would take the plural, so the unit of "2021 weekend" is not counted.
  const bool names_unit = may_be_year && next.is_letters() && !next.joined &&
                          next.means(Tag::unit, Unit::weekend) && !next.is(Tag::plural);
  const bool counts =
      next.is(Tag::measure) || next.is(Tag::oclock) || next.is(Tag::hour_mark) ||
      (next.is(Tag::unit) && !next.is(Tag::ordinal) && !abbreviated && !names_unit) ||
      (next.is(Tag::meridiem) && !abbreviated);
  return !counts && !(next.joined && next.is_letters() && after.previous().digits > 0);
}

bool clause_ends(Cursor at) {
  return !at.peek().is_word() && !at.sees(Tag::possessive);
}

}  // namespace nowline::language
