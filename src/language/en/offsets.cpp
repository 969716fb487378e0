#include "language/en/english.hpp"
#include "language/grammar/phrases.hpp"

namespace nowline::language::en {
namespace {

// An amount with the words that blur it: "about 2 weeks", "more than a year".
std::optional<Amount> read_hedged_amount(Cursor& at) {
  Cursor next = at;
  const bool inexact = next.peek().is_letters() && next.skip(Tag::and_more);
  next.skip_if(at.sees(Tag::in, -1) && next.sees(Tag::about));
  auto amount = read_amount(next);
  if (amount) {
    amount->inexact = amount->inexact || inexact;
    at = next;
  }
  return amount;
}

// "In two weeks' time".
void skip_apostrophe_time(Cursor& at) {
  const int mark = at.sees(Tag::apostrophe) || at.sees(Tag::possessive) ? 1 : 0;
  const bool found = at.sees(Tag::time_word, mark);
  at = at.ahead(found ? mark + 1 : 0);
}

// Words that read as a time but name an event: "Friday's launch", "the third dose", and "the first"
// or "the second", which as often stand for a thing just spoken of.
bool names_event(Cursor at, const Match& base) {
  if (at.after(base).sees(Tag::possessive)) {
    return true;
  }
  at.skip(Tag::the);
  const auto ordinal = read_ordinal(at);
  const bool noun_follows = at.peek().is_unknown() && at.peek().is_word();
  return ordinal && at.position() == base.end &&
         (noun_follows || (*ordinal <= 2 && at.sees(Tag::ordinal, -1)));
}

// What an amount is counted from: a time, or an event that we cannot date.
Match counted_from(Cursor at, const Amount& amount, int direction) {
  const Token& word = at.previous();
  const Match base = moment(at);
  if (base && !names_event(at, base)) {
    return at.after(base).match(node::Shift{amount, direction, base.node});
  }
  if ((at.sees(Tag::anaphor) || at.sees(Tag::pronoun) || at.sees(Tag::then)) &&
      clause_ends(at.ahead(1))) {
    return at.ahead(1).match(from_earlier(at, at.add(node::Shift{amount, direction})));
  }
  // "Three days from Paris" is a distance, and "2 years since" a duration.
  const bool event = !word.is(Tag::from) || at.sees(Tag::determiner) || at.peek().is_unknown();
  return event && !clause_ends(at) ? at.match(from_event(at, node::Shift{amount, direction}))
                                   : Match();
}

// From where a shift begins to where it ends, both included.
NodeId up_to_edge(Cursor at, const node::Shift& shift, NodeId edge) {
  NodeId base = shift.base;
  if (base == NodeId::none) {
    base = shift.amount.smallest() < Unit::day ? at.add(node::Now{}) : today(at);
  }
  return at.add(shift.direction > 0 ? node::Between{base, edge} : node::Between{edge, base});
}

// "In 3 days", "2 weeks ago", "a week from Friday", "a year ago today".
Match shift(Cursor at) {
  const bool in = at.skip(Tag::in);
  const bool over =
      !in && at.sees(Tag::over, -1) && !at.sees(Tag::year_cue, -1) && !at.sees(Tag::time_link, -1);
  auto amount = read_hedged_amount(at);
  if (!amount) {
    return {};
  }
  amount->inexact = amount->inexact || over;

  if (at.sees(Tag::looks_back)) {  // "3 days since Monday" says how long, not when.
    return in ? at.ahead(1).match(node::Refusal{refusals::not_whole}) : Match();
  }
  Cursor next = at;
  const bool on =
      !in && amount->largest() == Unit::week && next.sees(Tag::on) && next.sees(Tag::weekday, 1);
  if (const auto direction = next.skip_if(on) ? 1 : next.take(Tag::relation)) {
    if (const Match found = counted_from(next, *amount, *direction)) {
      return found;
    }
  }
  if (in) {
    skip_apostrophe_time(at);
    // "In 10 years of service", "in 2-week sprints".
    const bool describes =
        at.sees(Tag::of) || at.sees(Tag::old) || at.peek(-2).is_joined(Tag::dash);
    return describes ? Match() : at.match(node::Shift{*amount});
  }

  const Token& word = at.peek();
  const auto direction = at.take(Tag::offset);
  // In "find 30 minutes later this week", "later" belongs to the week.
  const bool begins_another = word.is(Tag::portion) && point(at.ahead(-1)).end > at.position();
  if (!direction || begins_another || (word.is(Tag::weak) && !clause_ends(at))) {
    return {};
  }
  if (word.is(Tag::following)) {
    return at.match(from_implied_anchor(at, node::Shift{*amount, *direction}));
  }
  const auto day = at.sees(Tag::day_part) ? std::nullopt : at.take(Tag::day_offset);
  return at.match(node::Shift{*amount, *direction, day ? today(at, *day) : NodeId::none});
}

// "More than 2 weeks ago", "less than 3 days from now", "in under an hour".
Match beyond_or_within(Cursor at) {
  const bool in = at.skip(Tag::in);
  const Token& word = at.peek();
  if (!at.skip(Tag::limit)) {
    return {};
  }
  Match edge = shift(at);
  if (Cursor end = at; !edge && in) {
    const auto amount = read_amount(end);
    edge = amount ? end.match(node::Shift{*amount}) : Match();
  }
  const auto* stated = edge ? at.tree().get<node::Shift>(edge.node) : nullptr;
  if (stated == nullptr) {
    return {};
  }

  node::Shift shifted = *stated;
  if (shifted.base != NodeId::none && at.tree().get<node::Now>(shifted.base) != nullptr) {
    shifted.base = NodeId::none;
  }
  const bool ahead = shifted.direction > 0;
  const bool exclusive = std::abs(word.value(Tag::limit)) == 2;
  at = at.after(edge);
  if (word.value(Tag::limit) > 0) {
    const Bound inclusive_bound = ahead ? Bound::since : Bound::until;
    const Bound exclusive_bound = ahead ? Bound::after : Bound::before;
    return at.match(node::Open{exclusive ? exclusive_bound : inclusive_bound, edge.node});
  }
  return at.match(exclusive ? at.add(node::Window{shifted.amount, shifted.direction, shifted.base})
                            : up_to_edge(at, shifted, edge.node));
}

// "The day after tomorrow", "the Friday before Christmas", "the week after the launch".
Match adjacent(Cursor at) {
  const bool article = at.skip(Tag::the);
  const Cursor name = at;
  const int steps = read_ordinal(at).value_or(1);
  const Token& word = at.peek();
  const auto weekday = word.is_letters() ? at.take<Weekday>(Tag::weekday) : std::nullopt;
  const bool night = !weekday && at.skip(Tag::day_part);
  const auto unit = weekday || night ? Unit::day : at.take<Unit>(Tag::unit);
  const Token& relation = at.peek();
  const bool counts_from = relation.is(Tag::from) || relation.means(Tag::bound, Bound::since);
  if (unit < Unit::day || (!weekday && word.is(Tag::abbreviation)) || counts_from ||
      !at.skip(Tag::relation)) {
    return {};
  }

  const int direction = relation.value(Tag::relation);
  if (night && at.sees(Tag::final) && !point(at)) {
    return at.ahead(1).match(node::Timed{{.part = DayPart::night}, today(at, -2)});
  }
  const Match base = point(at);
  if (!base && weekday && at.peek().means(Tag::shift, direction)) {
    return named_day(name);  // "The Friday after next".
  }
  if (!base || word.is(Tag::plural) || names_event(at, base)) {
    // "Friday after lunch" and "Friday after 3pm" are still Friday.
    const bool event = article || word.is(Tag::plural) || (weekday && at.sees(Tag::determiner));
    // "The day after that", "the week before it", "the day before at 3pm".
    const bool pronoun =
        (at.sees(Tag::anaphor) || at.sees(Tag::pronoun)) && clause_ends(at.ahead(1));
    if (!event || word.is(Tag::plural)) {
      return event ? at.match(node::Refusal{refusals::unknown_event, *unit}) : Match();
    }
    const Node meaning =
        weekday ? Node(node::Occurrence{weekday_of_week(at, *weekday), direction * steps})
                : node::Relative{*unit, direction * steps};
    if (!clause_ends(at) && !pronoun && !at.sees(Tag::at)) {
      return at.match(from_event(at, meaning));
    }
    at.skip_if(pronoun);
    return at.match(from_earlier(at, at.add(meaning)));
  }

  at = at.after(base);
  if (weekday) {
    return at.match(node::Occurrence{weekday_of_week(at, *weekday), direction * steps, base.node});
  }
  if (*unit == Unit::weekend) {
    const NodeId day = weekday_of_week(at, direction > 0 ? Weekday::saturday : Weekday::sunday);
    return at.match(
        node::Relative{*unit, 0, at.add(node::Occurrence{day, direction * steps, base.node})});
  }
  if (*unit <= Unit::business_day) {
    const NodeId day = at.add(node::Shift{Amount::of(steps, *unit), direction, base.node});
    return night ? at.match(node::Timed{{.part = DayPart(word.value(Tag::day_part))}, day})
                 : at.match(day);
  }
  const NodeId edge = at.add(node::Shift{Amount::of(0, Unit::day), direction, base.node});
  return at.match(node::Relative{*unit, direction * steps, edge});
}

// "Two Fridays from now", "3 Mondays ago".
Match counted_weekdays(Cursor at) {
  const double count = read_cardinal(at).value_or(0);
  const int weekday = at.sees(Tag::plural) ? at.take(Tag::on_days).value_or(0) : 0;
  const bool from_now =
      at.sees(Tag::from) && (at.sees(Tag::now, 1) || at.peek(1).means(Tag::day_offset, 0));
  if (count < 1 || count > 100 || weekday < 1 || weekday > 7 ||
      (!from_now && (!at.sees(Tag::offset) || at.sees(Tag::following)))) {
    return {};
  }
  const int steps = static_cast<int>(count) * (from_now ? 1 : at.peek().value(Tag::offset));
  return at.ahead(from_now ? 2 : 1)
      .match(node::Occurrence{weekday_of_week(at, Weekday(weekday)), steps});
}

// "Past 7 days", "the next two weeks", "over the last month", "the 3 coming months".
Match rolling_window(Cursor at) {
  const bool over = at.sees(Tag::over) && at.sees(Tag::the, 1) && at.skip(Tag::over);
  at.skip_if(at.sees(Tag::the) || at.peek().means(Tag::shift, 0));
  Cursor counted = at;
  const auto count_first = read_cardinal(counted);
  at = count_first && counted.sees(Tag::rolling) ? counted : at;

  const Token& word = at.peek();
  const auto direction = at.take(Tag::rolling);
  if (!direction) {
    return {};
  }
  auto amount = read_amount(at);
  if (!amount) {
    const Token& unit = at.peek();
    if (!unit.is_letters() || unit.is(Tag::abbreviation) || unit.is(Tag::ordinal) ||
        !at.skip(Tag::unit)) {
      return {};
    }
    amount = Amount::of(count_first.value_or(1) * std::max(unit.value(Tag::times), 1),
                        Unit(unit.value(Tag::unit)));
    amount->inexact = unit.is(Tag::plural) && !count_first;

    // "Last week" is a calendar week, but "over the last week" and "past week" end today.
    const bool has_calendar_reading = word.is(Tag::shift) && !unit.is(Tag::plural) &&
                                      !unit.is(Tag::times) && amount->largest() >= Unit::day;
    const bool rolls =
        amount->is_one(Unit::week) || amount->is_one(Unit::month) || amount->is_one(Unit::year);
    if (amount->is_one(Unit::weekend)) {
      return has_calendar_reading
                 ? Match()
                 : at.match(node::Relative{Unit::weekend, *direction < 0 ? -1 : 0});
    }
    if (has_calendar_reading && !(over && rolls && !word.is(Tag::following))) {
      return {};
    }
  } else if (over) {
    return {};  // The preposition decides nothing here, so it stays outside the mention.
  }
  const node::Window window{*amount, *direction};
  return refers_back(word) ? at.match(from_implied_anchor(at, window)) : at.match(window);
}

// "Within 3 days", "within 30 days of March 1".
Match deadline(Cursor at) {
  const auto amount = at.skip(Tag::within) ? read_amount(at) : std::nullopt;
  if (!amount) {
    return {};
  }
  if (!at.skip(Tag::of) && !at.skip_if(at.peek().means(Tag::relation, 1))) {
    return at.match(node::Open{Bound::by, at.add(node::Shift{*amount})});
  }
  const Cursor start = at;
  const Match base = at.read(moment);
  if (!base || names_event(start, base)) {
    return at.match(from_event(at, node::Open{Bound::by, at.add(node::Shift{*amount})}));
  }
  return at.match(node::Between{base.node, at.add(node::Shift{*amount, 1, base.node})});
}

// "2 weeks starting May 20", "for 3 days from today".
Match stretch(Cursor at) {
  const bool lasting = at.sees(Tag::time_link) && at.skip(Tag::over);
  const auto amount = read_amount(at);
  if (!amount) {
    return {};
  }
  at.skip(Tag::comma);
  const bool ending = at.skip(Tag::ending);
  if (!ending && !at.skip(Tag::starting) && !(lasting && at.skip(Tag::from))) {
    return {};
  }
  const Match base = at.read(moment);
  return base ? at.match(node::Window{*amount, ending ? -1 : 1, base.node}) : Match();
}

}  // namespace

Match offset(Cursor at) {
  return longest(at, needing<beyond_or_within, Tag::limit>,
                 needing<shift, Tag::in, Tag::offset, Tag::relation, Tag::on>,
                 needing<adjacent, Tag::relation>, needing<rolling_window, Tag::rolling>,
                 opened_by<deadline, Tag::within>, needing<counted_weekdays, Tag::on_days>,
                 needing<stretch, Tag::starting, Tag::ending, Tag::from>);
}

Match duration(Cursor at) {
  const Token& first = at.peek();
  const bool cued = at.sees(Tag::over, -1) || at.sees(Tag::bound, -1);
  const auto amount = read_amount(at);
  if (!amount || at.sees(Tag::old, at.peek().is_joined(Tag::dash) ? 1 : 0)) {
    return {};
  }
  // "One day I will", "a quarter", "3D".
  const bool plain =
      first.is(Tag::article) || first.means(Tag::cardinal, 1) || at.sees(Tag::abbreviation, -1);
  return at.match(node::Duration{*amount},
                  certain_if(cued || !plain || amount->largest() == Unit::hour));
}

}  // namespace nowline::language::en
