#include "language/en/english.hpp"
#include "language/grammar/numeric.hpp"
#include "language/grammar/phrases.hpp"

namespace nowline::language::en {
namespace {

// A clock time, and whether anything but its place in the sentence shows it to be one.
struct Clock {
  ClockTime time;
  bool marked = false;
};

std::optional<int> read_hour(Cursor& at) {
  if (at.peek().digits > 0) {
    const auto hour = at.take_digits(1, 2);
    return hour ? std::optional(static_cast<int>(*hour)) : std::nullopt;
  }
  return at.sees(Tag::cardinal) && at.peek().value(Tag::cardinal) <= 12 ? at.take(Tag::cardinal)
                                                                        : std::nullopt;
}

// The "half past", "quarter to" or "ten past" before an hour, in minutes.
std::optional<int> read_minutes_first(Cursor& at) {
  Cursor next = at;
  next.skip_if(next.sees(Tag::article) && next.sees_unit(Unit::quarter, 1));
  const bool in_words = next.peek().digits == 0;
  std::optional<double> minutes;
  if (next.skip(Tag::half)) {
    minutes = 30;
  } else {
    minutes = next.skip_unit(Unit::quarter) ? 15 : read_cardinal(next);
  }
  const bool named = next.skip_unit(Unit::minute) || next.sees(Tag::unit, -1);
  // "Five to six" and "10 to 11" are more often ranges.
  const bool past = next.sees(Tag::past_hour) && (!next.sees(Tag::relation) || named || in_words);
  const bool before = next.sees(Tag::short_of) && (named || (in_words && minutes >= 20));
  if (!minutes || *minutes < 1 || *minutes > 30 || (!past && !before)) {
    return std::nullopt;
  }
  at = next.ahead(1);
  return static_cast<int>(*minutes) * (past ? 1 : -1);
}

// 8.30, 830 before "pm", "seven twenty-seven", "half past 3", or only an hour.
std::optional<Clock> read_spoken_clock(Cursor& at) {
  const auto minutes_first = read_minutes_first(at);
  if (const auto hour = at.take(Tag::named_hour)) {
    const bool midnight = *hour == 24;
    return Clock{{.hour = *hour,
                  .minute = minutes_first.value_or(0),
                  .form = midnight ? ClockTime::Form::midnight : ClockTime::Form::twenty_four_hour},
                 true};
  }
  if (at.peek().digits >= 3 && at.peek().digits <= 4 && at.sees(Tag::meridiem, 1) &&
      !at.sees(Tag::abbreviation, 1)) {
    const int number = static_cast<int>(at.advance().number);
    return Clock{{.hour = number / 100, .minute = number % 100}};
  }

  const bool in_digits = at.peek().digits > 0;
  const auto hour = read_hour(at);
  if (!hour) {
    return std::nullopt;
  }
  Clock clock{{.hour = *hour, .minute = minutes_first.value_or(0)}, minutes_first.has_value()};
  // 15h30, which after "for" or "in" is a length.
  if (at.peek().is_joined(Tag::abbreviation) && at.sees_unit(Unit::hour) && at.peek(1).joined &&
      at.peek(1).digits == 2 && !at.sees(Tag::over, -2) && !at.sees(Tag::unit, 2) &&
      !(at.peek(2).joined && at.peek(2).is_letters())) {
    at = at.ahead(2);
    return Clock{{.hour = *hour,
                  .minute = static_cast<int>(at.previous().number),
                  .form = ClockTime::Form::twenty_four_hour},
                 true};
  }
  if (in_digits && at.peek().is_joined(Tag::dot) && at.peek(1).joined && at.peek(1).digits == 2) {
    clock.time.minute = static_cast<int>(at.peek(1).number);
    at = at.ahead(2);
  } else if (Cursor next = at; !in_digits && !minutes_first) {
    next.skip_joined(Tag::dash);
    const bool oh = next.skip(Tag::oh);
    if (const auto minute = read_spelled_below_100(next);
        minute && *minute < 60 && oh == (*minute < 10)) {
      clock.time.minute = static_cast<int>(*minute);
      at = next;
      at.skip_unit(Unit::minute);
    }
  }
  return clock;
}

std::optional<Clock> read_clock(Cursor& at) {
  Cursor next = at;
  const auto digital = read_digital_clock(next);
  auto clock = digital ? Clock{*digital, true} : read_spoken_clock(next);
  if (!clock) {
    return std::nullopt;
  }

  clock->marked = (next.peek().is_letters() && next.skip(Tag::oclock)) || clock->marked;
  const Token& word = next.peek();
  // The "am" of "at 5 am I late?" is still a time; the "a" of "5 a day" is not.
  if (word.is(Tag::meridiem) && (!word.is(Tag::abbreviation) || word.joined)) {
    clock->time.meridiem = Meridiem(next.advance().value(Tag::meridiem));
    clock->marked = true;
  } else if (clock->time.hour == 12 && word.is(Tag::named_hour)) {
    const int minute = clock->time.minute;
    clock = read_spoken_clock(next);
    clock->time.minute = minute;
  }
  at = next;
  return clock;
}

// "Morning", "in the morning", "at night".
std::optional<DayPart> read_day_part(Cursor& at) {
  Cursor next = at;
  next.skip_if(next.sees(Tag::portion) && next.sees(Tag::in, 1));
  next.skip(Tag::in);
  next.skip(Tag::the);
  const auto part = next.sees(Tag::day_offset) ? std::nullopt : next.take<DayPart>(Tag::day_part);
  at = part ? next : at;
  return part;
}

// Whether the words around a bare number make it an hour: "at 3", "8 in the morning", "9 tonight".
bool is_cued(Cursor start, Cursor end, const TimeOfDay& time) {
  Cursor next = end;
  next.skip(Tag::comma);
  next.skip(Tag::at);
  // "1 night" is a stay.
  Cursor noun = end;
  const bool is_counted =
      noun.take<DayPart>(Tag::day_part) == DayPart::night && !end.sees(Tag::day_offset);
  const bool part_follows =
      (next.sees(Tag::day_part) && !is_counted) || (next.sees(Tag::in) && read_day_part(next)) ||
      ((next.sees(Tag::shift) || next.sees(Tag::day_offset)) && next.sees(Tag::day_part, 1));
  // "A table for two tonight".
  if (start.sees(Tag::over, -1) && !end.sees(Tag::in) &&
      start.ahead(1).position() == end.position()) {
    return false;
  }
  const bool after_at = start.sees(Tag::at, -1) || (time.part != DayPart::none && clause_ends(end));
  const bool noun_follows = end.peek().is_unknown() && end.peek().capital;
  return number_stands_alone(end) && !end.sees(Tag::ordinal_suffix) && !end.sees(Tag::slash) &&
         !end.sees(Tag::month) && (part_follows || (after_at && !noun_follows));
}

// "3pm", "3-5pm", "from 9 to 11am", "between 3:00 and 5:00".
bool read_clock_or_range(Cursor& at, TimeOfDay& time) {
  Cursor next = at;
  const bool between = next.skip(Tag::between);
  const bool opened = between || next.skip(Tag::from);
  const Cursor start = next;
  const auto first = read_clock(next);
  if (!first) {
    return false;
  }

  Cursor end = next;
  TimeOfDay zoned = time;
  zoned.clock = first->time;
  const bool zone_read = read_zone(end, zoned);
  if (!(zone_read && zoned.utc_offset) &&
      (end.skip(Tag::to) || (between && end.skip(Tag::plus_word)))) {
    const auto last = read_clock(end);
    // "Today 3pm to 5pm tomorrow" ends on another day.
    const Match day = point(end.ahead(end.sees(Tag::on) ? 1 : 0));
    const bool own_day = day && end.shape(day).is_day() && at.sees(Tag::key, -1) && !opened;
    const bool cued = opened && first->time.hour <= 12 &&
                      (end.sees(Tag::zone) || (at.sees(Tag::key, -1) && clause_ends(end)));
    if (last && !own_day &&
        (last->marked ||
         ((first->marked || cued) && number_stands_alone(end) && !end.sees(Tag::month)))) {
      time = zoned;
      time.clock_end = last->time;
      at = end;
      return true;
    }
  }

  const bool possible = first->time.hour <= 12 || first->time.minute != 0;
  if (opened || !(first->marked || (possible && is_cued(start, next, time)))) {
    return false;
  }
  time.clock = first->time;
  at = next;
  return true;
}

}  // namespace

bool time_piece(Cursor& at, TimeOfDay& time) {
  if (time.part == DayPart::none) {
    if (const auto part = read_day_part(at)) {
      time.part = *part;
      return true;
    }
  }
  if (time.clock) {
    return false;
  }

  // "Tomorrow after 3pm". Before the day, the same words make an open range.
  if (Cursor next = at;
      (at.sees(Tag::key, -1) || at.sees(Tag::ordinal_suffix, -1)) && at.sees(Tag::bound)) {
    const auto bound = next.take<Bound>(Tag::bound);
    const Cursor start = next;
    const auto clock = read_clock(next);
    if (clock && (clock->marked || (clock->time.hour <= 12 && is_cued(start, next, time))) &&
        !point(next)) {
      time.bound = bound;
      time.clock = clock->time;
      at = next;
      return true;
    }
  }
  return read_clock_or_range(at, time);
}

}  // namespace nowline::language::en
