#include "language/grammar/builder.hpp"

#include <algorithm>

#include "language/grammar/refusals.hpp"

// Days and periods, and one time by another.
namespace nowline::language {
namespace {

using Time = Builder::Time;
using Number = Builder::Number;

// Far above any that can be evaluated, and safe to multiply.
int bounded_count(Number number) {
  return static_cast<int>(std::clamp<Number>(number, -1e8, 1e8));
}

Unit unit_numbered(Number number) {
  return Unit(static_cast<int>(std::max<Number>(number, 0)));
}

template <class... Times>
bool lacks(Times... times) {
  return ((times == Time::none) || ...);
}

}  // namespace

Time Builder::today(Number offset) {
  return add(node::Relative{Unit::day, bounded_count(offset)});
}

Time Builder::relative(Number unit, Number offset) {
  return add(node::Relative{unit_numbered(unit),
                            std::clamp(bounded_count(offset), -1'000'000, 1'000'000)});
}

Time Builder::relative(Number unit, Number offset, Time base) {
  return lacks(base) ? base : add(node::Relative{unit_numbered(unit), bounded_count(offset), base});
}

Time Builder::unstated(Number unit) {
  return add(node::Unstated{unit_numbered(unit)});
}

Time Builder::current(Number unit) {
  return unit_numbered(unit) == Unit::day ? today() : understood(unit);
}

Time Builder::understood(Number unit) {
  return add(node::Unstated{unit_numbered(unit), true});
}

Time Builder::year_of(Number number) {
  return add(node::Year{static_cast<std::int64_t>(std::min(number, 1e17))});
}

Time Builder::year_of(Number number, Number unit, bool has_two_digits) {
  return add(node::Year{static_cast<std::int64_t>(std::min(number, 1e17)), unit_numbered(unit),
                        has_two_digits});
}

Time Builder::numbered(Number unit, Number index, Time parent, Number count) {
  return lacks(parent) ? parent
                       : add(node::Numbered{unit_numbered(unit), bounded_count(index), parent,
                                            bounded_count(count)});
}

Time Builder::month_of(Number month) {
  return add(node::Numbered{Unit::month, bounded_count(std::min<Number>(month, 99)),
                            add(node::Unstated{Unit::year})});
}

Time Builder::day_of(Number day) {
  return day_of(day, add(node::Unstated{Unit::month}));
}

Time Builder::day_of(Number day, Time month) {
  return lacks(month)
             ? month
             : add(node::Numbered{Unit::day, bounded_count(std::min<Number>(day, 99)), month});
}

Time Builder::weekday_of(Number weekday) {
  return nth_weekday(weekday, 1, add(node::Unstated{Unit::week}));
}

Time Builder::nth_weekday(Number weekday, Number index, Time parent) {
  return lacks(parent) || weekday < 1 || weekday > 7
             ? Time::none
             : add(node::WeekdayOf{Weekday(bounded_count(weekday)), parent, bounded_count(index)});
}

Time Builder::weekday_in_week(Number weekday, Number weeks) {
  const Time pattern = weekday_of(weekday);
  const Time in_week = within(pattern, relative(static_cast<Number>(Unit::week), weeks));
  return lacks(pattern) ? pattern
                        : add(node::Assumed{Convention::weekday_of_week, in_week,
                                            occurrence(pattern, weeks == 0 ? 1 : weeks)});
}

Time Builder::weekday_in(Number weekday, Time week) {
  const auto* relative = lacks(week) ? nullptr : tree_.get<node::Relative>(week);
  return relative != nullptr && lacks(relative->base) ? weekday_in_week(weekday, relative->offset)
                                                      : within(weekday_of(weekday), week);
}

Time Builder::last_weekday(Number weekday) {
  const Time pattern = weekday_of(weekday);
  const Time in_week = within(pattern, relative(static_cast<Number>(Unit::week), -1));
  return lacks(pattern)
             ? pattern
             : add(node::Assumed{Convention::last_weekday, occurrence(pattern, -1), in_week});
}

Time Builder::on_weekday(Number weekday, Time day) {
  if (lacks(day) || weekday < 1 || weekday > 7) {
    return Time::none;
  }
  const auto* shift = tree_.get<node::Shift>(day);
  if (shift == nullptr || shift->amount.smallest() != Unit::week) {
    return add(node::OnWeekday{Weekday(bounded_count(weekday)), day});
  }
  const Time week = add(node::Relative{Unit::week, 0, day});
  return within(weekday_of(weekday), week);
}

Time Builder::part(Number portion, Time whole) {
  return lacks(whole) ? whole : add(node::Part{Portion(bounded_count(portion)), whole});
}

Time Builder::festival_of(Number festival) {
  return add(
      node::Holiday{calendar::Festival(bounded_count(festival)), add(node::Unstated{Unit::year})});
}

Time Builder::lunar(Number month, Number day, bool is_leap, Time year) {
  return add(node::Lunar{bounded_count(month), bounded_count(day), is_leap,
                         lacks(year) ? add(node::Unstated{Unit::year}) : year});
}

Time Builder::season_of(Number season) {
  return season < 0 ? add(node::Refusal{refusals::season, Unit::quarter})
                    : add(node::Season{bounded_count(season), add(node::Unstated{Unit::year})});
}

Time Builder::around(Number kind, Time holiday) {
  return lacks(holiday) ? holiday
                        : add(node::Break{holiday, node::Break::Kind(bounded_count(kind))});
}

Time Builder::vague_time(Number word) {
  return add(node::Vague{VagueWord(bounded_count(word))});
}

Time Builder::own_term(Number index) {
  return add(node::Term{bounded_count(index)});
}

Time Builder::by_date_order(Time month_first, Time day_first, Time year_first) {
  return lacks(month_first, day_first) ? Time::none
                                       : add(node::ByDateOrder{month_first, day_first, year_first});
}

Time Builder::within(Time pattern, Time container) {
  return lacks(pattern, container) ? Time::none : add(node::Within{pattern, container});
}

Time Builder::in_period_reached(Time pattern, Time count) {
  const auto* shift = lacks(pattern, count) ? nullptr : tree_.get<node::Shift>(count);
  const auto cycle = shift != nullptr ? tree_.shape(pattern).cycle : std::nullopt;
  if (!cycle || *cycle < Unit::month || !shift->amount.is_exactly_in(*cycle)) {
    return Time::none;
  }
  return add(node::Within{pattern, add(node::Relative{*cycle, 0, count})});
}

Time Builder::occurrence(Time pattern, Number steps, Time from) {
  return lacks(pattern) ? pattern : add(node::Occurrence{pattern, bounded_count(steps), from});
}

Time Builder::shifted(const Amount& amount, Number direction, Time base) {
  return amount.size == 0 ? Time::none : add(node::Shift{amount, direction < 0 ? -1 : 1, base});
}

Time Builder::window(const Amount& amount, Number direction, Time base) {
  return amount.size == 0 ? Time::none : add(node::Window{amount, direction < 0 ? -1 : 1, base});
}

Time Builder::range(Time first, Time last) {
  return lacks(first, last) ? Time::none : add(node::Between{first, last});
}

Time Builder::open(Number bound, Time base, bool looks_back) {
  return lacks(base) ? base : add(node::Open{Bound(bounded_count(bound)), base, looks_back});
}

Time Builder::limited(Number limit, Time shift) {
  if (!is_a(shift, static_cast<Number>(NodeKind::shift))) {
    return Time::none;
  }
  auto [amount, direction, base] = *tree_.get<node::Shift>(shift);
  base = !lacks(base) && tree_.get<node::Now>(base) != nullptr ? Time::none : base;
  if (limit > 0) {
    const std::array bounds{Bound::until, Bound::since, Bound::before, Bound::after};
    return add(node::Open{bounds.at((limit > 1 ? 2 : 0) + (direction > 0 ? 1 : 0)), shift});
  }
  if (limit < -1) {
    return add(node::Window{amount, direction, base});
  }
  base = lacks(base) ? (amount.smallest() < Unit::day ? now() : today()) : base;
  return direction > 0 ? range(base, shift) : range(shift, base);
}

Time Builder::adjacent(Number unit, Number steps, Time base) {
  if (lacks(base)) {
    return base;
  }
  if (unit_numbered(unit) == Unit::weekend) {
    return relative(unit, 0, occurrence(weekday_of(steps > 0 ? 6 : 7), steps, base));
  }
  if (unit_numbered(unit) <= Unit::business_day) {
    return shifted(amount_of(std::abs(steps), unit), steps, base);
  }
  return relative(unit, steps, shifted(Amount::of(0, Unit::day), steps, base));
}

Time Builder::either(Time likelier, Time other, std::string_view reason) {
  return lacks(likelier, other) ? Time::none : add(node::Either{likelier, other, reason});
}

Time Builder::same_moment_in(Time period, bool with_time) {
  const auto* relative = lacks(period) ? nullptr : tree_.get<node::Relative>(period);
  if (relative == nullptr || !lacks(relative->base) ||
      (relative->unit < Unit::week && relative->unit != Unit::day)) {
    return Time::none;
  }
  const Time day =
      shifted(Amount::of(std::abs(relative->offset), relative->unit), relative->offset);
  return with_time
             ? add(node::Timed{{.clock = ClockTime{.form = ClockTime::Form::same_as_now}}, day})
             : day;
}

Time Builder::same_period_in(Time period) {
  if (lacks(period)) {
    return period;
  }
  const auto* assumed = tree_.get<node::Assumed>(period);
  period = assumed != nullptr ? assumed->base : period;
  if (const auto* relative = tree_.get<node::Relative>(period)) {
    return add(node::Compared{relative->unit, relative->offset});
  }
  const auto* year = tree_.get<node::Year>(period);
  const bool is_named = year != nullptr && year->unit == Unit::year && !year->two_digit &&
                        year->number <= Date::last_year;
  return is_named ? add(node::Compared{Unit::year, 0, static_cast<int>(year->number)}) : Time::none;
}

Time Builder::compared(Number unit) {
  return add(node::Compared{unit < 0 ? std::nullopt : std::optional(unit_numbered(unit))});
}

Time Builder::duration(const Amount& amount) {
  return amount.size == 0 ? Time::none : add(node::Duration{amount});
}

Time Builder::implied(Time meaning, bool is_so) {
  return lacks(meaning) || !is_so ? meaning
                                  : add(node::Assumed{Convention::implied_anchor, meaning});
}

Time Builder::from_earlier(Time meaning) {
  return lacks(meaning) ? meaning
                        : add(node::Refusal{.reason = refusals::earlier_time,
                                            .unit = tree_.shape(meaning).unit,
                                            .from_earlier = meaning});
}

Time Builder::from_event(Time meaning) {
  return lacks(meaning) ? meaning
                        : add(node::Refusal{.reason = refusals::unknown_event,
                                            .unit = std::max(tree_.shape(meaning).unit, Unit::day),
                                            .from_earlier = meaning});
}

Time Builder::refused(Number why, Number unit) {
  static constexpr std::array reasons{refusals::unknown_event, refusals::earlier_time,
                                      refusals::not_whole, refusals::other_calendar,
                                      refusals::before_common_era};
  const Status status =
      Why(bounded_count(why)) == Why::before_common_era ? Status::invalid : Status::unsupported;
  return add(node::Refusal{reasons.at(static_cast<std::size_t>(why)), unit_numbered(unit), status});
}

Time Builder::timed(const std::optional<Clock>& clock, Time day) {
  return !clock || lacks(day) ? Time::none : add(node::Timed{*clock, day});
}

Time Builder::timed(const Clock& clock) {
  return timed(clock, add(node::Assumed{Convention::implied_day, today()}));
}

}  // namespace nowline::language
