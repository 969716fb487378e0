#include "language/grammar/numeric.hpp"
#include "language/grammar/phrases.hpp"
#include "language/zh/chinese.hpp"

namespace nowline::language::zh {
namespace {

// 下午, 一大早, and the 晚 of 今晚 or 晚8点.
std::optional<DayPart> read_day_part(Cursor& at) {
  Cursor next = at;
  const bool first_thing = next.peek().means(Tag::numeral, 1) && next.skip(Tag::numeral);
  next.skip_if(first_thing && next.sees(Tag::further));
  const Token& word = next.peek();
  const auto part = word.is_han() ? next.take<DayPart>(Tag::day_part) : std::nullopt;
  if (!part || (first_thing && (part != DayPart::morning || !word.is(Tag::abbreviation)))) {
    return std::nullopt;
  }

  // One character alone is as likely 早就, 晚会 or 晚一点.
  const bool in_day_word =
      at.previous().is_han() &&
      (at.sees(Tag::day_offset, -1) || at.sees(Tag::relation, -1) || at.sees(Tag::every, -1));
  const bool before_clock = is_number(next.peek()) && !next.peek().means(Tag::numeral, 1);
  if (word.is(Tag::abbreviation) && !first_thing && !in_day_word && !before_clock &&
      !clause_ends(next)) {
    return std::nullopt;
  }
  at = next;
  return part;
}

// 15分, 一刻, 半: what is added to an hour or taken from it.
std::optional<int> read_minutes(Cursor& at) {
  if (at.peek().is_han() && !at.sees(Tag::unit, 1) && !at.sees(Tag::classifier, 1) &&
      at.skip(Tag::half)) {
    return 30;
  }
  Cursor next = at;
  const bool padded = at.peek().digits == 2 || at.peek().means(Tag::numeral, 0);
  const auto number = read_small_number(next, 99);
  if (!number) {
    return std::nullopt;
  }
  const bool quarters = next.skip(Tag::quarter_hour);
  const bool marked = quarters || next.skip(Tag::minute_mark);
  if (!marked && (!(padded || *number >= 10) || !number_stands_alone(next))) {
    return std::nullopt;
  }
  at = next;
  return quarters ? *number * 15 : *number;
}

// 3点, 十点半, 15时30分20秒, 差五分八点, 10:30.
std::optional<ClockTime> read_clock(Cursor& at, bool has_part) {
  Cursor next = at;
  if (auto digital = read_digital_clock(next)) {
    next.skip_if(next.sees(Tag::minute_mark) || (next.peek().is_han() && next.sees(Tag::oclock)));
    at = next;
    return digital;
  }

  const auto short_first =
      next.peek().is_han() && next.skip(Tag::short_of) ? read_minutes(next) : std::nullopt;
  const bool one = next.peek().means(Tag::numeral, 1);
  const auto hour = read_small_number(next, 29);
  if (!hour || !next.skip(Tag::hour_mark)) {
    return std::nullopt;
  }
  const Token* after_hour = next.position();
  ClockTime clock{.hour = *hour,
                  .form = *hour == 0 || *hour > 12 ? ClockTime::Form::twenty_four_hour
                                                   : ClockTime::Form::either};
  if (short_first) {
    clock.minute = -*short_first;
  } else if (Cursor minutes = next; !next.skip_if(next.peek().is_han() && next.sees(Tag::oclock))) {
    const int sign = minutes.skip(Tag::short_of) ? -1 : 1;
    minutes.skip(Tag::past_hour);
    if (const auto read = read_minutes(minutes)) {
      clock.minute = sign * *read;
      next = minutes;
    }
  }
  if (Cursor seconds = next; next.sees(Tag::minute_mark, -1)) {
    if (const auto second = read_small_number(seconds, 99);
        second && seconds.skip_unit(Unit::second)) {
      clock.second = *second;
      clock.has_seconds = true;
      next = seconds;
    }
  }

  // 一点 is "a little", 三点建议 three suggestions and 三点五 a decimal.
  const bool bare = next.position() == after_hour && !short_first;
  const bool counts = at.peek().digits == 0 && next.sees(Tag::measure) && (one || !has_part);
  if (bare && ((one && !has_part && *hour == 1) || counts ||
               (next.sees(Tag::numeral) && !next.sees(Tag::after_one, 1) &&
                !next.sees(Tag::together, 1) && !has_part))) {
    return std::nullopt;
  }
  at = next;
  return clock;
}

// 3点到5点, 3-5点, 下午3点至晚上8点.
bool read_clock_or_range(Cursor& at, TimeOfDay& time) {
  Cursor next = at;
  const bool has_part = time.part != DayPart::none;
  const bool opened = next.peek().is_han() && next.skip(Tag::from);
  auto first = read_clock(next, has_part);
  const Cursor after_first = next;
  const bool complete = first.has_value();
  if (const auto hour = complete ? std::nullopt : read_small_number(next, 24)) {
    first =
        ClockTime{.hour = *hour,
                  .form = *hour > 12 ? ClockTime::Form::twenty_four_hour : ClockTime::Form::either};
  }

  if (first && next.skip(Tag::to)) {
    const auto part = read_day_part(next);
    if (auto last = read_clock(next, true); last && (complete || !next.sees(Tag::digits, -1))) {
      last->part = part.value_or(DayPart::none);
      next.skip(Tag::range_close);
      time.clock = first;
      time.clock_end = last;
      at = next;
      return true;
    }
  }
  if (!complete || opened) {
    return false;
  }
  time.clock = first;
  at = after_first;
  return true;
}

}  // namespace

bool time_piece(Cursor& at, TimeOfDay& time) {
  if (time.clock) {
    return false;
  }
  if (const auto part =
          time.part == DayPart::none || is_number(at.peek(1)) ? read_day_part(at) : std::nullopt) {
    // 今晚凌晨两点 is still of the night.
    time.part =
        time.part >= DayPart::evening && *part == DayPart::small_hours ? DayPart::night : *part;
    return true;
  }
  return read_clock_or_range(at, time);
}

}  // namespace nowline::language::zh
