#include <utility>

#include <fmt/format.h>

#include "language/evaluate/evaluator.hpp"

namespace nowline::language {
namespace {

Outcome reversed(const Extent& first, const Extent& last) {
  return Outcome::invalid(fmt::format("The range ends on {}, before it begins on {}.",
                                      last.days.last.iso(), first.days.first.iso()));
}

bool ends_before(const Extent& last, const Extent& first) {
  return last.until && first.from ? *last.until <= *first.from : last.days.last < first.days.first;
}

// A range has to begin and end on a day, so there "the middle of March" is its middle day.
Extent as_end_of_range(const Tree& tree, NodeId id, Extent extent) {
  const auto* part = tree.get<node::Part>(id);
  if (part != nullptr && part->portion == Portion::middle) {
    return Extent::of(extent.days.first + extent.days.length() / 2);
  }
  return extent;
}

// Where a clock time ends a range, the range stops at it. A day is included whole.
std::optional<Instant> closing_instant(const Extent& last) {
  return last.is_instant ? last.from : last.until;
}

}  // namespace

Outcome Evaluator::join(const node::Between& node, const Extent& first, const Extent& last) {
  if (ends_before(last, first)) {
    return reversed(first, last);
  }
  const Extent start = as_end_of_range(tree_, node.first, first);
  const Extent end = as_end_of_range(tree_, node.last, last);
  Extent range{.days = {start.days.first, std::max(start.days.first, end.days.last)},
               .unit = std::min(start.unit, end.unit),
               .from = start.from,
               .until = closing_instant(end)};
  if (tree_.get<node::Now>(node.last) != nullptr) {
    range.until = end.until;  // "Until now" includes today even at midnight.
  }
  if (end.days.length() > 1 && !follow(Convention::range_end) &&
      end.days.first > start.days.first) {
    range.days.last = end.days.first - 1;
  }
  if (range.until) {
    const Zone& zone = context_.zone();
    range = Extent::of_instants(range.from.value_or(zone.start_of(range.days.first)), *range.until,
                                range.unit, zone);
  }
  return Outcome::of(range);
}

// The end that leaves something out is the nearest one that keeps the range in order.
Outcome Evaluator::other_end(const node::Between& node, NodeId leader, const Extent& known) {
  const bool forwards = leader == node.first;
  const NodeId follower = forwards ? node.last : node.first;
  const Unit cycle = tree_.shape(follower).cycle.value_or(Unit::year);
  const Date from = forwards ? known.days.first : known.days.last;
  const Outcome found = search(follower, from, forwards ? 1 : -1, [&](const Extent& other) {
    const bool same_day = cycle == Unit::week && other.days == known.days && !other.from;
    return !same_day && !(forwards ? ends_before(other, known) : ends_before(known, other));
  });

  return found.then([&](const Extent& other) {
    const Extent& first = forwards ? known : other;
    const Extent& last = forwards ? other : known;
    // "January 28–3" runs into February, but "March 5–3" is a slip.
    const int length = last.days.first - first.days.first;
    const bool wraps = cycle == Unit::month && first.days.first.month() != last.days.first.month();
    const Shape leading = tree_.shape(leader);
    const bool slip = wraps && leading.picked && length > (leading.cycle == Unit::month ? 31 : 20);
    const bool skips_a_year = length > 385 && known.days.length() < 385;
    if (slip || skips_a_year) {
      const Outcome unwrapped = in_cycle_of(follower, from);
      return unwrapped.then([&](const Extent& own) {
        return forwards ? reversed(known, own) : reversed(own, known);
      });
    }
    return join(node, first, last);
  });
}

Outcome Evaluator::read(const node::Between& node, Frame frame) {
  const NodeId leader = tree_.leading_end(node);
  if (leader != NodeId::none) {
    return evaluate(leader, frame).then([&](const Extent& known) {
      return other_end(node, leader, known);
    });
  }
  return evaluate(node.first).then([&](const Extent& first) {
    return evaluate(node.last).then([&](const Extent& last) { return join(node, first, last); });
  });
}

Outcome Evaluator::read(const node::Open& node, Frame /*frame*/) {
  // Nothing has happened since next Friday, and nothing is due by last Friday.
  Prefer implied = implied_preference_;
  if (node.looks_back) {
    implied = Prefer::past;
  } else if (node.bound == Bound::by && tree_.shape(node.base).cycle < Unit::year) {
    implied = Prefer::future;
  }
  const Prefer outer = std::exchange(implied_preference_, implied);
  const Outcome base = evaluate(node.base);
  implied_preference_ = outer;

  const Zone& zone = context_.zone();
  return base.then([&](const Extent& edge) {
    Extent range{.unit = edge.unit};
    if (node.bound == Bound::since || node.bound == Bound::after) {
      range.from = node.bound == Bound::since ? edge.from : closing_instant(edge);
      const Date whole_day = node.bound == Bound::since ? edge.days.first : edge.days.last + 1;
      const Date first = range.from ? zone.at(*range.from).date : whole_day;
      range.days = {first, first};
      range.open_end = true;
      return Outcome::of(range);
    }

    range.until = node.bound == Bound::before ? edge.from : closing_instant(edge);
    const Date whole_day = node.bound == Bound::before ? edge.days.first - 1 : edge.days.last;
    const Date last =
        range.until ? zone.at(*range.until - std::chrono::milliseconds(1)).date : whole_day;
    range.days = {last, last};
    const bool ahead = range.until ? *range.until > context_.as_of() : last >= context_.today();
    range.open_start = !(node.bound == Bound::by && ahead && follow(Convention::deadline));
    if (!range.open_start) {
      range.days.first = today();
      range.from = range.until ? std::optional(now()) : std::nullopt;
      range.unit = std::min(range.unit, Unit::day);
    }
    return Outcome::of(range);
  });
}

}  // namespace nowline::language
