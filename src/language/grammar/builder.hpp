#pragma once

#include <string_view>

#include "language/grammar/engine.hpp"

namespace nowline::language {

/// The functions that rules call, to build the neutral tree and to ask about it. A number stands
/// for an enumeration's value too. One that cannot build its result, or is given an absent part,
/// gives none, and the rule then reads nothing.
class Builder {
 public:
  using Time = NodeId;
  using Number = double;
  using Clock = TimeOfDay;

  explicit Builder(Parse& parse) : parse_(parse), tree_(parse.tree) {}

  // Days and periods.
  Time now() { return add(node::Now{}); }
  Time today(Number offset = 0);
  /// The period so many on from the one that holds today, or `base`.
  Time relative(Number unit, Number offset);
  Time relative(Number unit, Number offset, Time base);
  /// The year of "March 5".
  Time unstated(Number unit);
  /// The month of "month end". The day is today.
  Time current(Number unit);
  /// The same, where the day too may be any: "during the day".
  Time understood(Number unit);
  Time year_of(Number number);
  /// A year, fiscal year, decade or century, by its first year.
  Time year_of(Number number, Number unit, bool has_two_digits = false);
  Time numbered(Number unit, Number index, Time parent, Number count = 1);
  Time month_of(Number month);
  Time day_of(Number day);
  Time day_of(Number day, Time month);
  Time date(Time year, Number month, Number day) {
    return within(day_of(day, month_of(month)), year);
  }
  Time weekday_of(Number weekday);
  Time nth_weekday(Number weekday, Number index, Time parent);
  /// That day of this, next or last week.
  Time weekday_in_week(Number weekday, Number weeks);
  /// That day of a week.
  Time weekday_in(Number weekday, Time week);
  /// The latest one before today.
  Time last_weekday(Number weekday);
  /// A day with the weekday that it is said to be. After a count of weeks the weekday picks the
  /// day.
  Time on_weekday(Number weekday, Time day);
  Time part(Number portion, Time whole);
  Time festival_of(Number festival);
  Time lunar(Number month, Number day, bool is_leap, Time year);
  /// A negative one is a term of school, which is refused.
  Time season_of(Number season);
  Time around(Number kind, Time holiday);
  Time vague_time(Number word);
  Time own_term(Number index);
  Time by_date_order(Time month_first, Time day_first, Time year_first);

  // One time by another.
  Time within(Time pattern, Time container);
  /// "March in 2 years".
  Time in_period_reached(Time pattern, Time count);
  Time occurrence(Time pattern, Number steps, Time from = Time::none);
  Time shifted(const Amount& amount, Number direction, Time base = Time::none);
  Time window(const Amount& amount, Number direction, Time base = Time::none);
  Time range(Time first, Time last);
  Time open(Number bound, Time base, bool looks_back = false);
  /// "More than 2 weeks ago". The limit is 2 for "more than", 1 "at least", -1 "at most", -2 "less
  /// than".
  Time limited(Number limit, Time shift);
  /// So many days, weekends or periods before or after a time.
  Time adjacent(Number unit, Number steps, Time base);
  Time either(Time likelier, Time other, std::string_view reason);
  /// "This time last year", 去年今天.
  Time same_moment_in(Time period, bool with_time);
  Time same_period_in(Time period);
  /// A negative unit stands for the window before.
  Time compared(Number unit);
  Time duration(const Amount& amount);
  /// It counts from now only if the text gives nothing else to count from.
  Time implied(Time meaning, bool is_so = true);
  /// It names a time only beside an earlier one: "that day".
  Time from_earlier(Time meaning);
  /// It counts from an event: "the day before the launch".
  Time from_event(Time meaning);
  Time refused(Number why, Number unit = static_cast<Number>(Unit::day));

  // Repeats. Whatever an RFC 5545 rule cannot say leaves one with no dates.
  Time every(const Amount& amount);
  /// A negative unit says only that it repeats.
  Time every(Number unit, Number interval = 1);
  Time every_part(Number day_part);
  /// As a day of its own, so that a time of day may follow.
  Time as_days(Time repeat);
  Time every_nth(Time repeat, Number interval);
  /// The weekdays are digits: 67 for the weekend.
  Time on_weekdays(Time repeat, Number weekdays);
  Time on_days(Time repeat, Time pattern, bool is_through = false);
  Time undated(Time repeat);

  // Amounts.
  static Amount count(Number count) { return Amount::of(count, Unit::day); }
  static Amount amount_of(Number count, Number unit);
  /// A count in a unit, of which one word may be several.
  static Amount in_unit(Amount count, Number unit, Number times = 1);
  static Amount and_half(Amount amount, bool has_half = true);
  static Amount up_to(Amount count, Number most);
  static Amount inexact(Amount amount, bool is_so = true);
  static Amount in_whole_periods(Amount amount, bool is_so = true);
  /// The second must be in a smaller unit.
  static Amount sum(Amount larger, const Amount& smaller);
  static Amount iso_duration(std::string_view spelled);

  // Times of day.
  static Clock clock_of(Number form, Number hour, Number minute = 0);
  static Clock with_seconds(Clock clock, Number seconds);
  static Clock with_meridiem(Clock clock, Number meridiem);
  static Clock part_of_day(Number day_part);
  static Clock stretch(Clock first, const Clock& last);
  static Clock bounded(Number bound, Clock clock);
  static Clock in_zone(std::string_view zones) { return {.zones = zones}; }
  static Clock at_offset(Number minutes) { return {.utc_offset = static_cast<int>(minutes)}; }
  /// Nothing if both say the same thing.
  static std::optional<Clock> both(Clock first, const Clock& second);
  /// The same, where the second's part of the day takes the place of the first's.
  static Clock merged(Clock first, const Clock& second);
  Time timed(const std::optional<Clock>& clock, Time day);
  Time timed(const Clock& clock);

  // Questions. A unit that a time lacks is -1.
  Number unit_of(Time time) const;
  Number cycle_of(Time time) const;
  bool is_day(Time time) const { return time != Time::none && tree_.shape(time).is_day(); }
  bool is_picked(Time time) const { return time != Time::none && tree_.shape(time).picked; }
  bool is_current(Time time) const { return time != Time::none && tree_.shape(time).current; }
  bool fits(Time pattern, Time container) const;
  bool is_a(Time time, Number kind) const;
  /// Of a year, of a numbered period, of a relative one's offset, or of a part's portion.
  Number number_of(Time time) const;
  bool is_short_year(Time time) const;
  /// It is a year that few texts mean.
  bool is_odd_year(Time time) const;
  /// It is one of this unit, or a fiscal one.
  bool is_of_unit(Time time, Number unit) const;
  /// It can be one end of a range, as a window or a repeat cannot.
  bool is_end(Time time) const;
  /// One range would join them, unlike "today - 2019".
  bool are_alike(Time first, Time last) const;
  /// The "March 5" of "March 5, 2026", and the "2026". The day of a time of day is its pattern too.
  Time pattern_of(Time time) const;
  Time container_of(Time time) const;
  Amount amount_of(Time shift) const;
  bool has_weekdays(Time repeat) const;
  static Number largest(const Amount& amount) { return static_cast<Number>(amount.largest()); }
  static Number smallest(const Amount& amount) {
    return amount.size == 0 ? -1 : static_cast<Number>(amount.smallest());
  }
  static Number count_of(const Amount& amount) { return amount.parts.front().count; }
  /// It has one unit, and one count of it.
  static bool is_exact(const Amount& amount) {
    return amount.size == 1 && amount.up_to == 0 && !amount.inexact;
  }
  static bool is_inexact(const Amount& amount) { return amount.inexact; }
  static bool has_clock(const Clock& clock) { return clock.clock.has_value(); }
  static bool has_part(const Clock& clock) { return clock.part != DayPart::none; }
  static bool has_zone(const Clock& clock) { return clock.utc_offset || !clock.zones.empty(); }
  static bool has_offset(const Clock& clock) { return clock.utc_offset.has_value(); }
  static bool has_meridiem(const Clock& clock);
  static bool has_seconds(const Clock& clock) { return clock.clock && clock.clock->has_seconds; }
  static Number form_of(const Clock& clock) {
    return clock.clock ? static_cast<Number>(clock.clock->form) : -1;
  }
  static Number hour_of(const Clock& clock) { return clock.clock ? clock.clock->hour : -1; }
  static Number minute_of(const Clock& clock) { return clock.clock ? clock.clock->minute : -1; }
  Clock clock_in(Time timed) const;
  /// The regions are two-letter codes with spaces between. An empty text stands for no locale.
  bool in_region(std::string_view regions) const;

  Number fiscal_month() const { return parse_.fiscal_month; }

  // Numbers and spellings.
  static bool is_modern(Number year) { return year >= 1900 && year <= 2199; }
  static bool is_padded(Number number, Number figures) { return figures == 2 && number < 10; }
  static Number length_of(std::string_view text) { return static_cast<Number>(text.size()); }
  /// Whether a text ends with this article and one more word, which lacks this ending.
  static bool is_described(std::string_view text, std::string_view article,
                           std::string_view ending);
  /// Times a hundred or a thousand, but for what is greater already.
  static Number scaled(Number number, Number multiplier);
  static Number months_in(Number unit);
  static Number power(Number base, Number exponent);
  static Number remainder(Number number, Number divisor);
  static Number whole(Number number);

 private:
  Time add(const Node& node) { return tree_.add(node); }
  template <class Change>
  Time changed(Time repeat, const Change& change);

  Parse& parse_;
  Tree& tree_;
};

/// For Builder::is_a.
enum class NodeKind {
  relative,
  year,
  shift,
  window,
  vague,
  repeat,
  refusal,
  part,
  festival,
  numbered,
  on_weekday,
  timed
};

/// For Builder::refused.
enum class Why { unknown_event, earlier_time, not_whole, other_calendar, before_common_era };

inline bool is_built(NodeId time) {
  return time != NodeId::none;
}

inline bool is_built(const Amount& amount) {
  return amount.size > 0;
}

inline bool is_built(const auto& /*value*/) {
  return true;
}

}  // namespace nowline::language
