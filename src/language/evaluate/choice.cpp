#include <algorithm>

#include <fmt/format.h>

#include "language/evaluate/evaluator.hpp"

// Which "Friday" or "March 5" is meant.
namespace nowline::language {
namespace {

// Far enough for February 29, for a leap month that comes soon, and for "Sunday the 31st".
int cycles_to_search(Unit cycle) {
  return cycle == Unit::month ? 30 : 12;
}

int days_away(const Outcome& outcome, Date today) {
  const Period days = outcome.extents.front().days;
  return std::max({days.first - today, today - days.last, 0});
}

}  // namespace

Outcome Evaluator::in_cycle_of(NodeId id, Date date, int offset) {
  const Unit cycle = tree_.shape(id).cycle.value_or(Unit::year);
  // Any run of seven days has the same weekdays, so a search does not depend on the week's start.
  const bool understood = tree_.shape(id).current || cycle != Unit::week;
  return evaluate(id, calendar::period_of(cycle, date, offset,
                                          understood ? rules_for(cycle) : calendar::PeriodRules()));
}

Outcome Evaluator::search(NodeId id, Date date, int direction,
                          const std::function<bool(const Extent&)>& accept) {
  // From one cycle back, because a range or a lunar date can reach into the next.
  const int cycles = cycles_to_search(tree_.shape(id).cycle.value_or(Unit::year));
  for (int step = -1; step <= cycles; ++step) {
    Outcome outcome = in_cycle_of(id, date, step * direction);
    if (outcome.has_dates() ? accept(outcome.extents.front())
                            : !outcome.is_invalid() && step >= 0) {
      return outcome;
    }
  }
  Outcome own = in_cycle_of(id, date);
  return own.has_dates() ? Outcome::invalid("There is no such day near that date.") : own;
}

Outcome Evaluator::choose(NodeId id, Prefer prefer) {
  const Shape shape = tree_.shape(id);
  const Date date = today();
  if (shape.current) {
    trace_.add(Convention::current_period);
    return in_cycle_of(id, date);
  }

  Outcome coming =
      search(id, date, 1, [date](const Extent& extent) { return extent.days.last >= date; });
  Outcome gone =
      search(id, date, -1, [date](const Extent& extent) { return extent.days.last < date; });
  const bool is_now = coming.has_dates() && days_away(coming, date) == 0;
  if (prefer == Prefer::none && policy_.prefer != Prefer::none && follow(Convention::prefer)) {
    prefer = policy_.prefer;
  }
  if (prefer != Prefer::none) {
    if (prefer == bearing_.direction) {
      trace_.add(Convention::direction);
    }
    return prefer == Prefer::future || is_now ? coming : gone;
  }

  constexpr int never = 1'000'000;
  const int days_to_coming = coming.has_dates() ? days_away(coming, date) : never;
  const int days_since_gone = gone.has_dates() ? days_away(gone, date) : never;
  const bool coming_first = shape.cycle == Unit::week || days_to_coming <= days_since_gone;
  Outcome& nearer = coming_first ? coming : gone;
  const int nearest = std::min(days_to_coming, days_since_gone);

  // "Tuesday the 11th" is rare enough for one within a month to be the one meant.
  const bool by_weekday = shape.cycle == Unit::month && tree_.get<node::OnWeekday>(id) != nullptr;
  const bool is_near =
      shape.cycle >= Unit::year
          ? nearest <= policy_.nearest_days
          : by_weekday && nearest <= 31 && std::max(days_to_coming, days_since_gone) > 31;
  if (is_near && follow(Convention::nearest_date)) {
    return nearer;
  }

  const std::string why = fmt::format(
      "It does not say which {0}. Name the {0}, or set prefer to past or future.",
      shape.cycle >= Unit::year ? "year" : calendar::name_of(shape.cycle.value_or(Unit::year)));
  if (is_now && shape.cycle < Unit::year) {
    coming.merge(
        search(id, date, 1, [date](const Extent& extent) { return extent.days.first > date; }),
        why);
  }
  nearer.merge(coming_first ? gone : coming, why);
  return nearer;
}

Outcome Evaluator::read(const node::Occurrence& node, Frame /*frame*/) {
  if (node.steps == 0) {
    // "This January", said in December, may well be the coming one.
    trace_.add(Convention::current_period);
    Outcome outcome = in_cycle_of(node.pattern, today());
    for (const int offset : {1, -1}) {
      const Outcome beside = in_cycle_of(node.pattern, today(), offset);
      if (beside.has_dates() && days_away(beside, today()) == 0) {
        return beside;  // "This winter", in January.
      }
      // "This" looks ahead more readily than back: by February, "this Christmas" is the next.
      const int near = offset > 0 ? policy_.nearest_days : std::min(policy_.nearest_days, 31);
      if (beside.has_dates() && days_away(beside, today()) <= near) {
        outcome.merge(beside, "It is this year's, or the nearest one. Name the year.");
      }
    }
    return outcome;
  }

  if (node.from == NodeId::none && tree_.shape(node.pattern).cycle != Unit::week) {
    trace_.add(Convention::next_occurrence);
  }
  Outcome outcome = evaluate_or_today(node.from);
  for (int step = 0; step < std::abs(node.steps) && outcome.has_dates(); ++step) {
    outcome = outcome.then([&](const Extent& from) {
      return node.steps > 0
                 ? search(node.pattern, from.days.last, 1,
                          [&](const Extent& next) { return next.days.first > from.days.last; })
                 : search(node.pattern, from.days.first, -1,
                          [&](const Extent& next) { return next.days.last < from.days.first; });
    });
  }
  return outcome;
}

}  // namespace nowline::language
