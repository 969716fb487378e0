#include "language/repetition.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace nowline::language {
namespace {

// Each call says whether a rule can hold what the node adds.
struct Narrowing {
  Repetition& repetition;
  const Tree& tree;

  bool by(NodeId id) const { return std::visit(*this, tree.at(id)); }

  // The first or last days of a month, a quarter or a year.
  bool at_edge_of(NodeId parent, int index) const {
    const Unit unit = tree.shape(parent).unit;
    if (unit == Unit::quarter || unit == Unit::year) {
      const int length = calendar::months_in(unit);
      for (int month = index > 0 ? 1 : length; month <= 12; month += length) {
        repetition.months |= bit(month);
      }
    }
    const bool fits = unit == Unit::month || unit == Unit::year ||
                      (unit == Unit::quarter && tree.get<node::Recurrence>(parent) != nullptr);
    return fits && by(parent);
  }

  bool on_day(NodeId parent, int index) const {
    const bool fits = index == -1 || (index >= 1 && index <= 31);
    repetition.month_days |= fits ? bit(std::max(index, 0)) : 0;
    return fits && at_edge_of(parent, index);
  }

  bool at_position(NodeId parent, int index) const {
    const bool is_first = std::exchange(repetition.position, index) == 0;
    return is_first && std::abs(index) <= 4 && at_edge_of(parent, index);
  }

  bool operator()(const node::Unstated& node) const {
    repetition.period = std::max(repetition.period.value_or(node.unit), node.unit);
    return true;
  }
  bool operator()(const node::Recurrence& node) const {
    const Repetition& own = node.repetition;
    repetition.period = own.period;
    repetition.interval = own.interval;
    repetition.part = own.part;
    repetition.months |= own.months;
    repetition.month_days |= own.month_days;
    repetition.weekdays |= own.weekdays;
    repetition.position = own.position != 0 ? own.position : repetition.position;
    repetition.on_business_days = repetition.on_business_days || own.on_business_days;
    return own.period.has_value();
  }
  bool operator()(const node::WeekdayOf& node) const {
    repetition.weekdays |= bit(static_cast<int>(node.weekday));
    return tree.shape(node.parent).unit == Unit::week ? by(node.parent)
                                                      : at_position(node.parent, node.index);
  }
  bool operator()(const node::Numbered& node) const {
    if (node.count != 1) {
      return false;
    }
    if (node.unit == Unit::business_day) {
      repetition.weekdays = monday_to_friday;
      repetition.on_business_days = true;
      return at_position(node.parent, node.index);
    }
    if (node.unit == Unit::month && node.index >= 1 && node.index <= 12) {
      repetition.months |= bit(node.index);
      return tree.shape(node.parent).unit == Unit::year && by(node.parent);
    }
    return node.unit == Unit::day && on_day(node.parent, node.index);
  }
  bool operator()(const node::Part& node) const {
    return (node.portion == Portion::start || node.portion == Portion::end) &&
           on_day(node.parent, node.portion == Portion::start ? 1 : -1);
  }
  bool operator()(const node::Within& node) const { return by(node.container) && by(node.pattern); }
  bool operator()(const auto& /*node*/) const { return false; }
};

}  // namespace

Repetition every(const Amount& amount) {
  auto [count, unit] = amount.parts.front();
  if (unit == Unit::hour && count < 1) {
    count *= 60;
    unit = Unit::minute;
  }
  const bool is_whole = amount.is_exactly_in(amount.largest()) && !amount.inexact &&
                        count == std::floor(count) && count >= 1 && count <= 366;
  return is_whole ? Repetition{.period = unit, .interval = static_cast<int>(count)} : Repetition();
}

void add_weekdays(Repetition& repetition, int weekdays) {
  for (int days = weekdays; days > 0 && repetition.period; days /= 10) {
    repetition.weekdays |= bit(days % 10);
    repetition.period = Unit::week;
  }
}

void add_days(Repetition& repetition, const Tree& tree, NodeId pattern, bool through) {
  const Repetition before = repetition;
  bool holds = before.period && Narrowing{repetition, tree}.by(pattern);
  if (through) {
    const std::uint32_t last = repetition.weekdays & ~before.weekdays;
    const std::uint32_t first = std::bit_floor(before.weekdays);
    holds = holds && first != 0 && last > first;
    repetition.weekdays |= holds ? last - first : 0;
  }
  // "March 5 and June 7" are not the 5th and the 7th of both, nor is "Monday and the 5th" one day.
  const bool is_crossed = (before.months != 0 && repetition.months != before.months &&
                           repetition.month_days != before.month_days) ||
                          (repetition.weekdays != 0 && repetition.month_days != 0) ||
                          (before.weekdays != 0 && repetition.position != before.position);
  if (!holds || is_crossed) {
    repetition.period.reset();
  }
}

}  // namespace nowline::language
