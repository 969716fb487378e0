#include <algorithm>

#include "language/grammar/numeric.hpp"
#include "language/grammar/phrases.hpp"

namespace nowline::language {
namespace {

// Deeper than any real phrase. Past it, what remains is an unknown event, so the whole is refused.
constexpr int deepest_nesting = 24;

Match remembered(Cursor at, std::optional<Match> Parse::Known::* slot, Rule rule) {
  Parse& parse = at.parse();
  const auto index = static_cast<std::size_t>(at.position() - parse.island.data());
  if (index >= parse.island.size() || parse.depth >= deepest_nesting) {
    return {};
  }
  if (!(parse.known[index].*slot)) {
    ++parse.depth;
    const Match found = rule(at);
    --parse.depth;
    parse.known[index].*slot = found;
  }
  return (parse.known[index].*slot).value_or(Match());
}

Match in_any_language(Cursor at, Rule Grammar::* rule) {
  Match best;
  for (const Grammar& grammar : at.parse().grammars) {
    if (grammar.begins(at.peek())) {
      best = longer(best, (grammar.*rule)(at));
    }
  }
  return best;
}

// Moves past the longest next fact about the time of day.
bool read_time_piece(Cursor& at, TimeOfDay& time) {
  const Cursor start = at;
  const TimeOfDay before = time;
  for (const Grammar& grammar : at.parse().grammars) {
    Cursor attempt = start;
    TimeOfDay extended = before;
    if (grammar.begins(start.peek()) && grammar.time_piece(attempt, extended) &&
        attempt.position() > at.position()) {
      at = attempt;
      time = extended;
    }
  }
  return at.position() != start.position() || read_zone(at, time);
}

// Moves past the facts that follow, and the words that link them: ", at 9am (Paris time)".
bool read_time(Cursor& at, TimeOfDay& time, bool linked) {
  const Token* start = at.position();
  while (true) {
    Cursor next = at;
    bool found = read_time_piece(next, time);
    for (int links = 0; !found && links < 2 && (linked || at.position() != start); ++links) {
      const bool in_timestamp =
          next.peek().is_joined(Tag::letter_t) ||
          (next.peek().is_joined(Tag::colon) && next.peek(1).joined && next.previous().digits == 4);
      if (!next.skip(Tag::time_link) && !next.skip_if(in_timestamp)) {
        break;
      }
      found = read_time_piece(next, time);
    }
    if (!found) {
      return at.position() != start;
    }
    at = next;
  }
}

// A day whose own word names a part of it, or that one follows: "tonight", "last night".
Match day_with_part(Cursor at, TimeOfDay& time) {
  // "That evening", "the next morning", 当晚.
  const bool is_next = at.sees(Tag::the, -1) && at.sees(Tag::shift) && !at.sees(Tag::final) &&
                       at.peek().value(Tag::shift) != 0;
  const bool is_that =
      at.sees(Tag::anaphor) && (at.peek().is_letters() || at.sees(Tag::abbreviation, 1));
  if ((is_next || is_that) && at.sees(Tag::day_part, 1)) {
    const int days =
        is_next ? at.peek().value(Tag::shift) : std::max(at.peek().value(Tag::anaphor), 0);
    time.part = DayPart(at.peek(1).value(Tag::day_part));
    return at.ahead(2).match(from_earlier(at, today(at, days)));
  }
  const bool one_word = at.sees(Tag::day_offset) && at.sees(Tag::day_part);
  const bool two_words = at.sees(Tag::shift) && at.sees(Tag::day_part, 1) &&
                         at.peek().is_letters() &&
                         (at.peek().value(Tag::shift) == 0 || at.sees(Tag::final));
  if (!one_word && !two_words) {
    return {};
  }
  const int offset = one_word ? at.peek().value(Tag::day_offset) : at.advance().value(Tag::shift);
  time.part = DayPart(at.advance().value(Tag::day_part));
  return at.match(today(at, offset));
}

Evidence evidence_of_time_alone(Cursor start, Cursor end, const TimeOfDay& time) {
  if (!time.clock) {
    return Evidence::doubtful;
  }
  const ClockTime& clock = *time.clock;
  const auto has = [&](Tag tag) {
    return std::any_of(start.position(), end.position(),
                       [tag](const Token& token) { return token.is(tag); });
  };
  const bool spelled_out = time.part != DayPart::none || has(Tag::oclock) || has(Tag::named_hour) ||
                           (time.clock_end && time.clock_end->meridiem != Meridiem::none);
  if (spelled_out || !time.zones.empty() || time.utc_offset) {
    return Evidence::certain;
  }
  if (clock.meridiem != Meridiem::none) {
    return certain_if(!end.previous().is(Tag::abbreviation) || start.sees(Tag::clock_cue, -1));
  }
  if (has(Tag::hour_mark)) {
    return likely_if(start.peek().digits > 0 || has(Tag::half) || has(Tag::minute_mark) ||
                     clock.hour > 3);
  }
  if (clock.minute != 0 && (has(Tag::past_hour) || has(Tag::short_of))) {
    return Evidence::likely;
  }
  if (clock.form == ClockTime::Form::twenty_four_hour && has(Tag::abbreviation)) {
    return likely_if(start.sees(Tag::at, -1));
  }
  // 3:16 is as likely a verse or a score.
  return likely_if(has(Tag::colon) && (start.sees(Tag::clock_cue, -1) || clock.minute % 5 == 0 ||
                                       clock.form == ClockTime::Form::twenty_four_hour));
}

// "Mon Mar 23 10:00:00 2026".
NodeId with_trailing_year(Cursor& at, NodeId day) {
  Cursor next = at;
  next.skip(Tag::comma);
  const Match year = next.read(four_digit_year);
  if (!year || at.tree().shape(day).cycle != Unit::year) {
    return day;
  }
  at = next;
  return at.add(node::Within{day, year.node});
}

Match time_then_day(Cursor start) {
  Cursor at = start;
  TimeOfDay time;
  if (day_with_part(at, time) || !read_time(at, time, false) ||
      (!time.clock && time.part == DayPart::none)) {
    return {};
  }
  const NodeId implied_day = at.add(node::Assumed{Convention::implied_day, today(at)});
  const Match alone =
      at.match(node::Timed{time, implied_day}, evidence_of_time_alone(start, at, time));

  at.skip(Tag::comma);
  const bool linked = at.skip(Tag::on) || (at.peek().is_letters() && at.skip(Tag::of));
  Match day = day_with_part(at, time);
  day = day ? day : point(at);
  const bool may_follow = time.clock ? !at.peek().is_han() || !start.peek().is_han() : linked;
  if (!day || !may_follow || !at.shape(day).is_day() || at.after(day).sees(Tag::possessive)) {
    return alone;
  }
  at = at.after(day);
  read_time(at, time, true);
  return at.match(node::Timed{time, day.node});
}

Match day_then_time(Cursor at) {
  TimeOfDay time;
  if (read_zone(at, time)) {  // 北京时间明天9点.
    const Match day = at.read(point);
    const bool timed = day && at.shape(day).is_day() && read_time(at, time, true) && time.clock;
    return timed ? at.match(node::Timed{time, day.node}) : Match();
  }
  const Match with_part = day_with_part(at, time);
  const Match day = with_part ? with_part : point(at);
  if (!day || !at.shape(day).is_day()) {
    return day;
  }

  at = at.after(day);
  const bool read = read_time(at, time, true);
  if (!with_part && (!read || (!time.clock && time.part == DayPart::none))) {
    return day;
  }
  const NodeId dated = with_trailing_year(at, day.node);
  const bool bare_hour = time.clock && time.clock->form == ClockTime::Form::twelve_hour &&
                         time.clock->meridiem == Meridiem::none;
  return at.match(node::Timed{time, dated}, bare_hour ? day.evidence : Evidence::certain);
}

}  // namespace

Match point(Cursor at) {
  return remembered(at, &Parse::Known::point,
                    [](Cursor start) { return in_any_language(start, &Grammar::point); });
}

Match moment(Cursor at) {
  return remembered(at, &Parse::Known::moment, [](Cursor start) {
    return longest(start, needing<compact_timestamp, Tag::letter_t>, day_then_time,
                   needing<time_then_day, Tag::day_part, Tag::meridiem, Tag::oclock,
                           Tag::named_hour, Tag::hour_mark, Tag::colon, Tag::at, Tag::past_hour,
                           Tag::short_of, Tag::from, Tag::between, Tag::abbreviation>);
  });
}

Match expression(Cursor at) {
  return longest(at, moment, needing<iso_interval, Tag::slash>,
                 [](Cursor start) { return in_any_language(start, &Grammar::expression); });
}

}  // namespace nowline::language
