#include "language/en/english.hpp"
#include "language/grammar/phrases.hpp"

namespace nowline::language::en {
namespace {

// A singular unit that the calendar divides time into.
std::optional<Unit> read_period_unit(Cursor& at) {
  Cursor next = at;
  next.skip(Tag::whole);
  const Token& word = next.peek();
  if (!word.is_letters() || word.is(Tag::plural) || word.is(Tag::abbreviation) ||
      word.is(Tag::times)) {
    return std::nullopt;
  }
  const auto unit = next.take<Unit>(Tag::unit);
  if (unit < Unit::day) {
    return std::nullopt;
  }
  at = next;
  return unit;
}

// "The month" in "the end of the month".
Match understood_period(Cursor at) {
  at.skip_if(at.sees(Tag::the) ||
             (at.sees(Tag::own) && at.peek(-2).means(Tag::portion, Portion::rest)));
  const auto unit = read_period_unit(at);
  // "The week before Easter" is another week, but "since it is late" only begins a new clause.
  const bool placed = at.sees(Tag::relation) && !at.sees(Tag::pronoun, 1);
  if (!unit || placed || at.sees(Tag::of) || at.sees(Tag::pronoun)) {
    return {};
  }
  return at.match(*unit == Unit::day ? today(at) : current(at, *unit));
}

// What follows "of": any period, or one that is understood.
Match container(Cursor at) {
  return longest(at, understood_period, point);
}

// "This week", "next quarter", "the week after next", "the next business day".
Match relative_period(Cursor at) {
  const bool article = at.skip(Tag::the);
  at.skip_if(at.peek().means(Tag::shift, 0) && at.sees(Tag::coming, 1));
  const Token& word = at.peek();
  const auto direction = at.take(Tag::shift);
  const auto unit = read_period_unit(at);
  if (!unit) {
    return {};
  }

  if (!direction) {
    const bool twice = at.sees(Tag::relation) && at.sees(Tag::shift, 1) && !at.sees(Tag::unit, 2) &&
                       at.peek().value(Tag::relation) == at.peek(1).value(Tag::shift) &&
                       !point(at.ahead(1));
    if (twice) {
      return at.ahead(2).match(node::Relative{*unit, 2 * at.peek().value(Tag::relation)});
    }
    // "Away for the week", "this is for the weekend".
    const bool cued = at.sees(Tag::over, article ? -3 : -2) &&
                      !at.sees(Tag::in, article ? -3 : -2) && clause_ends(at);
    if (*unit == Unit::weekend) {
      return at.match(current(at, *unit), certain_if(!at.sees(Tag::determiner, -2) || article));
    }
    // "In the year" is this one only where its days are counted.
    const bool is_held = article && at.sees(Tag::in, -3) && clause_ends(at);
    return article && (cued || is_held) && *unit <= Unit::year
               ? at.match(current(at, *unit), likely_if(cued))
               : Match();
  }

  if (*unit == Unit::business_day) {
    return at.match(node::Shift{Amount::of(std::abs(*direction), *unit), *direction < 0 ? -1 : 1});
  }
  if (*unit == Unit::day && *direction != 0) {
    return at.match(from_earlier(at, today(at, *direction)),
                    certain_if(article && !word.is(Tag::final)));
  }
  if (*unit == Unit::weekend && word.is(Tag::coming)) {
    const NodeId saturday = at.add(node::Occurrence{weekday_of_week(at, Weekday::saturday), 1});
    return at.match(node::Relative{*unit, 0, saturday});
  }
  const node::Relative relative{*unit, *direction};
  return refers_back(word) ? at.match(from_implied_anchor(at, relative)) : at.match(relative);
}

// "Next March", "last Christmas", "this Q3".
Match shifted_date(Cursor at) {
  at.skip(Tag::the);
  at.skip_if(at.peek().means(Tag::shift, 0) && at.sees(Tag::rolling, 1));
  const Token& word = at.peek();
  if (!at.skip(Tag::shift) && !at.skip(Tag::rolling)) {
    return {};
  }
  const Token& first = at.peek();
  const Match date = at.read(point);
  if (!date || at.shape(date).cycle != Unit::year || at.shape(date).current || first.is(Tag::the)) {
    return {};
  }

  const int direction = word.value(word.is(Tag::shift) ? Tag::shift : Tag::rolling);
  const Evidence evidence = first.is(Tag::weak) && first.is(Tag::month) && !first.capital
                                ? certain_if(clause_ends(at) && direction != 0)
                                : std::max(date.evidence, Evidence::likely);
  const NodeId nearest = at.add(node::Occurrence{date.node, direction});
  if (direction == 0 || at.shape(date).is_day() || !word.is(Tag::shift) || word.is(Tag::coming) ||
      first.is(Tag::season)) {
    return at.match(nearest, evidence);
  }
  const NodeId in_year =
      at.add(node::Within{date.node, at.add(node::Relative{Unit::year, direction})});
  return at.match(
      node::Either{nearest, in_year, "It is the nearest one, or that of next or last year."},
      evidence);
}

// "Summer", "this semester".
Match season(Cursor at) {
  const bool shifted =
      at.sees(Tag::season, 1) && at.peek(1).value(Tag::season) < 0 && at.skip(Tag::shift);
  at.skip(Tag::the);
  const Token& word = at.peek();
  const bool cued = word.capital || at.sees(Tag::preposition, -1) || at.sees(Tag::the, -1) ||
                    at.sees(Tag::shift, -1) || at.sees(Tag::rolling, -1) || at.peek(1).digits == 4;
  // "Prices fall next year", "the Winter Olympics".
  if (!at.skip(Tag::season) || (word.is(Tag::weak) && !cued) ||
      (at.peek().is_unknown() && at.peek().capital)) {
    return {};
  }
  if (word.value(Tag::season) >= 0) {
    return at.match(season_of(at, word), Evidence::doubtful);
  }
  at.skip_if(at.sees(Tag::of) && at.peek(1).digits == 4);
  const bool dated = at.skip_if(at.peek().digits == 4);
  return at.match(season_of(at, word), certain_if(shifted || dated));
}

// "That Friday", "the same year".
Match referring_back(Cursor at) {
  at.skip_if(at.sees(Tag::the) && at.sees(Tag::same, 1));
  const bool cued =
      at.sees(Tag::preposition, -1) || at.sees(Tag::key, -1) || at.sees(Tag::digits, -1);
  if (!at.skip(Tag::anaphor) && !at.skip(Tag::same)) {
    return {};
  }
  // Not the "that" of "he said that Friday works".
  if (const auto weekday = cued ? at.take<Weekday>(Tag::weekday) : std::nullopt) {
    const NodeId week = at.add(node::Relative{Unit::week});
    return at.match(from_earlier(at, at.add(node::Within{weekday_of_week(at, *weekday), week})));
  }
  const auto unit = read_period_unit(at);
  return unit ? at.match(from_earlier(at, at.add(node::Relative{*unit}))) : Match();
}

// The word before the unit of "the closing weeks of 2018" picks a part, and we cannot say which.
// But "the busiest week of 2018" is looked for in the whole year.
Match unknown_part(Cursor at) {
  const Token& word = at.previous();
  const std::string_view before = at.parse().text.substr(0, word.end);
  const std::string_view lead = before.substr(0, word.begin);
  const bool picks = word.is_letters() && !before.ends_with("st") &&
                     (lead.ends_with("the ") || lead.ends_with("The "));
  const auto unit = at.skip(Tag::weekday) ? Unit::day : at.take<Unit>(Tag::unit);
  if (!picks || unit < Unit::day || !at.skip(Tag::of)) {
    return {};
  }
  const Match whole = at.read(container);
  return whole && at.shape(whole).unit > *unit
             ? at.match(node::Refusal{refusals::not_whole, *unit}, whole.evidence)
             : Match();
}

// The Friday of "EOD Friday" and "the end of the day on Friday".
Match end_of_stated_day(Cursor at) {
  at.skip(Tag::on);
  const Match stated = at.read(point);
  return stated && at.shape(stated).is_day() ? at.match(node::Part{Portion::end, stated.node})
                                             : Match();
}

// "The end of March", "mid-2026", "later this week", "the rest of the year".
Match portion_of(Cursor at) {
  at.skip(Tag::the);
  auto portion = at.take<Portion>(Tag::portion);
  if (Cursor half = at;
      !portion && (half.sees(Tag::final) || read_ordinal(half).value_or(3) <= 2)) {
    const bool first =
        at.peek().means(Tag::ordinal, 1) || (at.peek().digits > 0 && at.peek().number == 1);
    half.skip(Tag::final);
    if (half.skip(Tag::half)) {
      portion = first ? Portion::first_half : Portion::second_half;
      at = half;
    }
  }
  if (!portion) {
    return {};
  }

  const bool is_noun = *portion <= Portion::end || *portion == Portion::rest ||
                       *portion == Portion::first_half || *portion == Portion::second_half;
  at.skip_joined(Tag::dash);
  const bool linked = at.skip(Tag::of) || (!is_noun && at.skip(Tag::in));
  at.skip_if(at.sees(Tag::dash) && linked);
  const Token& first = at.peek();
  const Match whole = at.read(container);
  const bool bare_unit = first.is(Tag::unit) && whole.end == &first + 1;
  if (!whole || (is_noun && !linked && !first.is(Tag::month) && first.digits != 4) ||
      (bare_unit && !is_noun && *portion != Portion::mid)) {
    return {};
  }
  if (*portion == Portion::end && at.sees_unit(Unit::day, -1)) {
    if (const Match stated = end_of_stated_day(at)) {
      return stated;
    }
  }
  // "Start April 6" is a verb and a date.
  const bool part_of_day = (is_noun && linked) || *portion >= Portion::so_far;
  if (at.shape(whole).unit < Unit::day || (at.shape(whole).is_day() && !part_of_day)) {
    return {};
  }
  return at.match(node::Part{*portion, whole.node}, std::max(whole.evidence, Evidence::likely));
}

// "Month end", "EOD", "year to date".
Match own_edge(Cursor at) {
  at.skip(Tag::the);
  const Token& word = at.peek();
  const auto whole = [&at](Unit unit) { return unit == Unit::day ? today(at) : current(at, unit); };
  if (const auto unit = at.take<Unit>(Tag::edge_of)) {
    const Match stated = *unit == Unit::day ? end_of_stated_day(at) : Match();
    return stated ? stated : at.match(node::Part{Portion::end, whole(*unit)});
  }
  if (word.is(Tag::to_date) && word.value(Tag::to_date) >= 0) {
    return at.ahead(1).match(
        node::Part{Portion::so_far, at.add(node::Relative{Unit(word.value(Tag::to_date))})});
  }

  const auto unit = read_period_unit(at);
  if (!unit) {
    return {};
  }
  at.skip_joined(Tag::dash);
  if (at.skip(Tag::to_date)) {
    return at.match(node::Part{Portion::so_far, at.add(node::Relative{*unit})});
  }
  at.skip(Tag::possessive);
  return at.skip_if(at.peek().means(Tag::portion, Portion::end))
             ? at.match(node::Part{Portion::end, whole(*unit)})
             : Match();
}

// The "first", "last" or "second to last" of a series, negative from its end.
std::optional<int> read_position(Cursor& at) {
  if (const auto from_end = at.take(Tag::from_end)) {
    return -*from_end;
  }
  if (at.skip(Tag::final)) {
    return -1;
  }
  const auto ordinal = read_ordinal(at);
  Cursor next = at;
  next.skip_joined(Tag::dash);
  next.skip_if(next.sees(Tag::to) || next.sees(Tag::from));
  next.skip_joined(Tag::dash);
  next.skip(Tag::the);
  if (ordinal && next.skip(Tag::final)) {
    at = next;
    return -*ordinal;
  }
  return ordinal;
}

// "The first Monday of May", "the last 3 days of the month", "the third quarter".
Match nth_of(Cursor at) {
  at.skip(Tag::the);
  const auto index = read_position(at);
  if (!index) {
    return {};
  }
  double count = std::abs(*index) == 1 ? read_cardinal(at).value_or(1) : 1;
  at.skip_joined(Tag::dash);
  at.skip(Tag::whole);
  const bool is_fortnight = at.sees(Tag::times) && at.sees(Tag::unit);
  count *= is_fortnight ? 14 : 1;
  const auto weekday = at.peek().is_letters() ? at.take<Weekday>(Tag::weekday) : std::nullopt;
  const auto unit = weekday || at.skip_if(is_fortnight) ? Unit::day : at.take<Unit>(Tag::unit);
  if (unit < Unit::day || (is_fortnight && std::abs(*index) != 1) || count < 1 || count > 1000 ||
      (weekday && count != 1)) {
    return {};
  }
  const auto numbered = [&](NodeId parent) -> Node {
    if (weekday) {
      return node::WeekdayOf{*weekday, parent, *index};
    }
    return node::Numbered{*unit, *index, parent, static_cast<int>(count)};
  };

  Cursor end = at;
  const bool of = end.sees(Tag::of);
  const bool linked = end.skip(Tag::of) || end.skip(Tag::in);
  const Token& first = end.peek();
  const Match whole = linked || *index > 0 ? end.read(container) : Match();
  if (whole && (linked || !first.is(Tag::unit)) && end.shape(whole).unit > *unit) {
    return end.match(numbered(whole.node));
  }

  // "The last 30 days of data" is still the last 30 days.
  const bool of_event = of && (count == 1 || *index > 0 || first.is(Tag::determiner));
  if (of_event || (weekday && *index > 0)) {
    return (of_event ? at.ahead(1) : at)
        .match(node::Refusal{refusals::unknown_event}, certain_if(*index < 0 || weekday));
  }
  if (calendar::months_in(*unit) == 3 && *index > 0 && *index <= 4) {
    return at.match(numbered(unstated(at, *unit == Unit::quarter ? Unit::year : Unit::fiscal_year)),
                    Evidence::likely);
  }
  return {};
}

// "The week of March 5", "w/c Feb 4", "the weekend of Halloween", "the month of May".
Match period_around(Cursor at) {
  at.skip(Tag::the);
  const bool commencing = at.sees(Tag::starting) && at.sees(Tag::unit);
  const auto unit = read_period_unit(at);
  const bool starting = commencing || at.skip(Tag::starting);
  const bool ending = !starting && at.skip(Tag::ending);
  if (!unit || (!starting && !ending && !at.skip(Tag::of))) {
    return {};
  }
  const Match inner = at.read(point);
  if (!inner || at.shape(inner).unit > *unit || at.sees(Tag::possessive)) {
    return {};
  }
  if (at.shape(inner).unit == *unit) {
    return at.match(inner.node);
  }
  if (starting || ending) {
    const NodeId from_that_day =
        at.add(node::Window{Amount::of(1, *unit), starting ? 1 : -1, inner.node});
    // A week is named by its first day. A bare date that is not one may be a slip, or another
    // year's.
    const bool bare_date = at.shape(inner).cycle == Unit::year &&
                           at.tree().get<node::OnWeekday>(inner.node) == nullptr;
    if (*unit != Unit::week || ending || !bare_date) {
      return at.match(from_that_day);
    }
    return at.match(
        node::Either{from_that_day, at.add(node::Relative{*unit, 0, inner.node}),
                     "The date is not the first day of a week. Add its weekday or its year."});
  }
  if (*unit == Unit::weekend && at.sees(Tag::festival, -1)) {
    return at.match(node::Break{inner.node, node::Break::Kind::long_weekend});
  }
  return at.match(node::Relative{*unit, 0, inner.node});
}

}  // namespace

Match period(Cursor at) {
  return longest(at, needing<nth_of, Tag::ordinal, Tag::ordinal_suffix, Tag::final, Tag::from_end>,
                 needing<relative_period, Tag::unit>,
                 opened_by<shifted_date, Tag::the, Tag::shift, Tag::rolling>,
                 needing<portion_of, Tag::portion, Tag::half>,
                 needing<own_edge, Tag::edge_of, Tag::to_date, Tag::portion>,
                 needing<period_around, Tag::of, Tag::starting, Tag::ending>,
                 needing<season, Tag::season>, needing<referring_back, Tag::anaphor, Tag::same>,
                 needing<unknown_part, Tag::of>);
}

}  // namespace nowline::language::en
