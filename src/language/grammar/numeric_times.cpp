#include <cmath>

#include "language/grammar/numeric.hpp"

namespace nowline::language {
namespace {

bool sees_joined_digits(Cursor at, Tag separator) {
  return at.peek().is_joined(separator) && at.peek(1).is_joined(Tag::digits);
}

// ".25" as 0.25.
double read_fraction(Cursor& at) {
  if (!sees_joined_digits(at, Tag::dot) || at.peek(1).digits > 15) {
    return 0;
  }
  at.advance();
  const Token& digits = at.advance();
  return static_cast<double>(digits.number) / std::pow(10, digits.digits);
}

// +08:00, -0500, and after "UTC" also +8.
std::optional<int> read_offset(Cursor& at, bool after_utc) {
  Cursor next = at;
  const int sign = next.sees(Tag::plus) ? 1 : -1;
  if ((!next.skip(Tag::plus) && !next.skip(Tag::dash)) || !next.peek().is_joined(Tag::digits)) {
    return std::nullopt;
  }
  const Token& first = next.advance();
  auto hour = first.number;
  std::int64_t minute = 0;
  if (first.digits == 4) {
    hour = first.number / 100;
    minute = first.number % 100;
  } else if (sees_joined_digits(next, Tag::colon)) {
    minute = next.peek(1).number;
    next = next.ahead(2);
  }

  const bool goes_on = sees_joined_digits(next, Tag::colon) || next.sees(Tag::meridiem);
  if (hour > 14 || minute > 59 || goes_on || (first.digits == 1 && !after_utc)) {
    return std::nullopt;
  }
  at = next;
  return sign * static_cast<int>(hour * 60 + minute);
}

// In "10:00-11:00" the dash makes a range. Only a timestamp's dash is a minus sign.
bool offset_may_follow(Cursor at, const ClockTime& clock) {
  const bool is_timestamp = clock.has_seconds || at.peek(-4).is_joined(Tag::letter_t);
  return at.previous().digits > 0 && (at.sees(Tag::plus) || is_timestamp || at.peek(1).digits == 4);
}

std::string_view spelling(Cursor at, const Token& token) {
  return at.parse().text.substr(token.begin, token.end - token.begin);
}

}  // namespace

std::optional<double> read_decimal(Cursor& at) {
  if (at.peek().digits == 0) {
    return std::nullopt;
  }
  auto value = static_cast<double>(at.advance().number);
  for (int groups = 0; groups < 8 && sees_joined_digits(at, Tag::comma) && at.peek(1).digits == 3;
       ++groups) {
    value = value * 1000 + static_cast<double>(at.peek(1).number);
    at = at.ahead(2);
  }
  return value + read_fraction(at);
}

std::optional<ClockTime> read_digital_clock(Cursor& at) {
  const Token& hour = at.peek();
  if (hour.digits == 0 || hour.digits > 2 || !at.sees(Tag::colon, 1) || at.peek(2).digits != 2 ||
      at.peek(1).joined != at.peek(2).joined) {
    return std::nullopt;
  }
  ClockTime clock{.hour = static_cast<int>(hour.number),
                  .minute = static_cast<int>(at.peek(2).number)};
  at = at.ahead(3);
  if (sees_joined_digits(at, Tag::colon) && at.peek(1).digits == 2) {
    clock.second = static_cast<int>(at.peek(1).number);
    clock.has_seconds = true;
    at = at.ahead(2);
    clock.millisecond = static_cast<int>(std::floor(read_fraction(at) * 1000 + 1e-6));
  }

  const bool padded = hour.digits == 2 && hour.number < 10;
  const bool in_timestamp = clock.has_seconds || (&hour)[-1].is_joined(Tag::letter_t);
  clock.form = padded || in_timestamp || hour.number == 0 || hour.number > 12
                   ? ClockTime::Form::twenty_four_hour
                   : ClockTime::Form::either;
  return clock;
}

bool read_zone(Cursor& at, TimeOfDay& time) {
  Cursor next = at;
  const bool bracketed = next.skip(Tag::open_paren);
  // Only Chinese puts the zone first.
  if (!time.clock && !next.peek().is_han()) {
    return false;
  }

  const bool has_zone = time.utc_offset || !time.zones.empty();
  TimeOfDay zoned = time;
  if (next.sees(Tag::zone)) {
    zoned.zones = next.advance().word->zones;
  } else if (next.sees(Tag::zone_area)) {
    zoned.zones = spelling(next, next.advance());
  } else if (next.skip(Tag::utc)) {
    zoned.utc_offset = read_offset(next, true).value_or(0);
  } else if (next.skip_joined(Tag::letter_z)) {
    zoned.utc_offset = 0;
  } else if (time.clock && !has_zone && offset_may_follow(next, *time.clock)) {
    zoned.utc_offset = read_offset(next, false);
  }
  if (next.position() == at.position() + (bracketed ? 1 : 0) || (has_zone && !bracketed) ||
      (bracketed && !next.skip(Tag::close_paren))) {
    return false;
  }

  // In "+0800 (CST)" the name only repeats the offset.
  time = has_zone ? time : zoned;
  at = next;
  return true;
}

}  // namespace nowline::language
