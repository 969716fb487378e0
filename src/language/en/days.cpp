#include "language/en/english.hpp"
#include "language/grammar/phrases.hpp"

namespace nowline::language::en {
namespace {

std::optional<Weekday> read_weekday(Cursor& at) {
  if (!at.peek().is_letters()) {
    return std::nullopt;
  }
  const auto weekday = at.take<Weekday>(Tag::weekday);
  // The dot of "Mon. 3 March", but not the one that ends a sentence.
  at.skip_if(weekday && at.sees(Tag::abbreviation, -1) && at.sees(Tag::dot) &&
             (at.sees(Tag::comma, 1) || at.sees(Tag::month, 1) || at.peek(1).digits > 0));
  return weekday;
}

Match today_or_now(Cursor at) {
  if (const auto offset = at.take(Tag::day_offset)) {
    return at.match(today(at, *offset));
  }
  const Evidence evidence = certain_if(!at.sees(Tag::weak));
  if (at.skip(Tag::now)) {
    return at.match(node::Now{}, evidence);
  }
  const auto word = at.take<VagueWord>(Tag::vague);
  return word ? at.match(node::Vague{*word}, evidence) : Match();
}

// What follows the weekday in "Friday in two weeks", "Friday 3 weeks ago" and "Friday week".
Match weeks_away(Cursor at, Weekday weekday) {
  if (at.sees_unit(Unit::week) && !at.sees(Tag::plural) && clause_ends(at.ahead(1)) &&
      !at.sees(Tag::abbreviation)) {
    const NodeId coming = at.add(node::Occurrence{weekday_of_week(at, weekday), 1});
    return at.ahead(1).match(node::Shift{Amount::of(1, Unit::week), 1, coming});
  }
  const Match moved = at.read(offset);
  const auto* shift = moved ? at.tree().get<node::Shift>(moved.node) : nullptr;
  if (shift == nullptr || shift->amount.smallest() != Unit::week) {
    return {};
  }
  return at.match(on_weekday(at, weekday, moved.node));
}

// "Friday", "Friday after next".
Match weekday_alone(Cursor at) {
  const Token& word = at.peek();
  const Token& before = at.previous();
  const auto weekday = read_weekday(at);
  if (!weekday) {
    return {};
  }
  if (at.sees(Tag::relation) && at.sees(Tag::shift, 1) && !at.sees(Tag::unit, 2) &&
      !at.sees(Tag::weekday, 2)) {
    const int direction = at.peek().value(Tag::relation);
    if (direction == at.peek(1).value(Tag::shift)) {
      return direction > 0 ? at.ahead(2).match(weekday_in_week(at, *weekday, 2))
                           : at.ahead(2).match(node::Occurrence{weekday_of_week(at, *weekday), -2});
    }
  }
  if (const Match counted = weeks_away(at, *weekday)) {
    return counted;
  }
  const bool cued = before.is(Tag::day_cue) ||
                    (word.capital && before.is_word() && !before.is(Tag::the) && !before.capital);
  return at.match(weekday_of_week(at, *weekday), certain_if(!word.is(Tag::weak) || cued));
}

// "This Friday", "last Friday", "this coming Friday".
Match shifted_weekday(Cursor at) {
  at.skip_if(at.peek().means(Tag::shift, 0) &&
             (at.sees(Tag::rolling, 1) || at.sees(Tag::shift, 1)));
  const Token& word = at.peek();
  if (!at.skip(Tag::shift) && !at.skip(Tag::rolling)) {
    return {};
  }
  const Token& name = at.peek();
  const auto weekday = read_weekday(at);
  if (!weekday) {
    return {};
  }

  const Evidence evidence =
      certain_if(!name.is(Tag::weak) || name.capital || clause_ends(at) || at.sees(Tag::at));
  const int direction = word.value(word.is(Tag::shift) ? Tag::shift : Tag::rolling);
  const NodeId nearest = at.add(node::Occurrence{weekday_of_week(at, *weekday), direction});
  if (word.is(Tag::final)) {
    const NodeId in_last_week =
        at.add(node::Within{weekday_of_week(at, *weekday), at.add(node::Relative{Unit::week, -1})});
    return at.match(node::Assumed{Convention::last_weekday, nearest, in_last_week}, evidence);
  }
  if (!word.is(Tag::shift) || word.is(Tag::coming)) {
    return at.match(nearest, evidence);
  }
  const NodeId in_week = weekday_in_week(at, *weekday, direction);
  return refers_back(word) ? at.match(node::Assumed{Convention::implied_anchor, in_week}, evidence)
                           : at.match(in_week, evidence);
}

// "Friday, March 5", "Wed 13th", "next Friday (3/27)".
Match weekday_then_date(Cursor at) {
  const bool shifted = at.skip(Tag::shift);
  const Evidence evidence = certain_if(!at.sees(Tag::weak) || at.peek().capital);
  const auto weekday = read_weekday(at);
  if (!weekday) {
    return {};
  }
  const bool bracketed = at.skip(Tag::open_paren);
  const bool comma = at.skip(Tag::comma);

  Cursor end = at;
  Match date = end.read(point);
  const bool is_date = date && at.shape(date).is_day() && at.shape(date).picked &&
                       at.shape(date).cycle != Unit::week && !at.sees(Tag::weekday) &&
                       !at.sees(Tag::shift);
  if (!is_date) {
    end = at;
    const bool article = end.skip(Tag::the);
    const auto day = read_day_number(end);
    const bool ordinal =
        end.sees(Tag::ordinal_suffix, -1) || (article && end.sees(Tag::ordinal, -1));
    const bool plain =
        end.previous().digits > 0 && !comma && !end.peek().is_word() && !end.sees(Tag::to);
    if (!day || shifted || !(ordinal || plain) || !number_stands_alone(end)) {
      return {};
    }
    date = end.match(day_of(at, *day, unstated(at, Unit::month)), evidence);
  } else if (date.evidence == Evidence::doubtful && !end.peek(-2).is(Tag::dot)) {
    date.evidence = evidence;
  } else if (end.peek(-2).is(Tag::dot) && at.shape(date).cycle && end.previous().digits > 0 &&
             at.peek().digits > 0) {
    return {};  // "Monday 2.30" is a time.
  } else {
    date.evidence = Evidence::certain;
  }
  if (bracketed && !end.skip(Tag::close_paren)) {
    return {};
  }
  return end.match(node::OnWeekday{*weekday, date.node}, date.evidence);
}

Match festival(Cursor at) {
  const bool weak = at.sees(Tag::weak);
  const bool cued = at.sees(Tag::day_cue, -1) || at.sees(Tag::at, -1);
  if (at.skip(Tag::moon_sighted)) {
    return at.match(node::Refusal{refusals::other_calendar});
  }
  const auto found = at.take<calendar::Festival>(Tag::festival);
  if (!found) {
    return {};
  }
  return at.match(node::Holiday{*found, unstated(at, Unit::year)}, certain_if(!weak || cued));
}

// "This time tomorrow", "this day last year", "today last week".
Match same_moment(Cursor at) {
  const bool with_time = at.sees(Tag::same_time) && !at.sees(Tag::weak);
  // In "confirm this date next week", the date is the verb's object.
  if (at.sees(Tag::weak) && at.previous().is_word() && !at.sees(Tag::preposition, -1) &&
      !at.sees(Tag::the, -1)) {
    return {};
  }
  if (!at.skip(Tag::same_time) && !at.skip_if(at.peek().means(Tag::day_offset, 0))) {
    return {};
  }
  const Match other = at.read(point);
  if (!other || at.sees(Tag::possessive) || (!with_time && at.shape(other).is_day())) {
    return {};
  }
  const auto moved = same_moment_in(at, other.node, with_time && at.shape(other).is_day());
  return moved ? at.match(*moved) : Match();
}

}  // namespace

// "Previous Monday" is said from today, but "the previous Monday" is said from within a story.
bool refers_back(const Token& word) {
  return word.is(Tag::following) && (&word)[-1].is(Tag::the);
}

Match named_day(Cursor at) {
  return longest(at, today_or_now, weekday_alone, shifted_weekday, weekday_then_date, festival,
                 same_moment);
}

// "March 5 (Thursday)", "tomorrow, Friday".
Match with_weekday(Cursor at, Match day) {
  const Shape shape = at.shape(day);
  const bool bracketed = at.skip(Tag::open_paren);
  const bool comma = !bracketed && at.skip(Tag::comma);
  at.skip_if(!bracketed && !shape.picked && at.sees(Tag::on));
  const Cursor word = at;
  const auto weekday = read_weekday(at);
  if (!weekday || !shape.is_day() || shape.cycle == Unit::week ||
      (bracketed && !at.skip(Tag::close_paren))) {
    return day;
  }

  const bool begins_another =
      !bracketed && (point(word).end != at.position() || at.sees(Tag::possessive));
  const bool in_list = comma && (at.sees(Tag::conjunction) || at.sees(Tag::weekday, 1) ||
                                 at.sees(Tag::to) || word.sees(Tag::weekday, -2));
  const bool verb = word.sees(Tag::weak) && !word.peek().capital && !bracketed;
  if (begins_another || in_list || verb) {
    return day;
  }
  return at.match(on_weekday(at, *weekday, day.node));
}

}  // namespace nowline::language::en
