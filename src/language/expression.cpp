#include "language/expression.hpp"

#include <algorithm>

namespace nowline::language {
namespace {

struct ShapeOf {
  const Tree& tree;

  Shape picked_from(NodeId parent, Unit unit) const {
    return {unit, tree.shape(parent).cycle, tree.shape(parent).current, true};
  }

  Shape resized(NodeId base, Unit unit) const {
    Shape shape = base == NodeId::none ? Shape() : tree.shape(base);
    shape.unit = unit;
    return shape;
  }

  Shape operator()(const node::Now& /*node*/) const { return {Unit::second}; }
  Shape operator()(const node::Unstated& node) const {
    return {node.unit, node.unit, node.current};
  }
  Shape operator()(const node::Relative& node) const { return resized(node.base, node.unit); }
  Shape operator()(const node::Year& node) const { return {node.unit}; }
  Shape operator()(const node::Numbered& node) const {
    const bool some_days = node.count > 1 && node.unit < Unit::weekend;
    return picked_from(node.parent, some_days ? Unit::ten_days : node.unit);
  }
  Shape operator()(const node::WeekdayOf& node) const {
    return picked_from(node.parent, Unit::day);
  }
  Shape operator()(const node::Part& node) const {
    const bool is_edge = node.portion == Portion::start || node.portion == Portion::end;
    const bool one_day = is_edge || tree.shape(node.parent).is_day();
    return picked_from(node.parent, one_day ? Unit::day : Unit::ten_days);
  }
  Shape operator()(const node::Holiday& node) const { return picked_from(node.parent, Unit::day); }
  Shape operator()(const node::Season& node) const {
    return picked_from(node.parent, Unit::quarter);
  }
  Shape operator()(const node::Lunar& node) const {
    return picked_from(node.parent, node.day == 0 ? Unit::ten_days : Unit::day);
  }
  Shape operator()(const node::Within& node) const {
    return picked_from(node.container, tree.shape(node.pattern).unit);
  }
  Shape operator()(const node::Occurrence& node) const { return {tree.shape(node.pattern).unit}; }
  Shape operator()(const node::Break& node) const { return resized(node.holiday, Unit::weekend); }
  Shape operator()(const node::Shift& node) const {
    return {std::min(node.amount.smallest(), Unit::day)};
  }
  Shape operator()(const node::Between& node) const {
    const NodeId leader = tree.leading_end(node);
    return resized(leader, Unit::ten_days);
  }
  Shape operator()(const node::Timed& node) const { return resized(node.day, Unit::minute); }
  Shape operator()(const node::OnWeekday& node) const { return tree.shape(node.day); }
  Shape operator()(const node::Either& node) const { return tree.shape(node.likelier); }
  Shape operator()(const node::Assumed& node) const { return tree.shape(node.base); }
  Shape operator()(const node::ByDateOrder& node) const { return tree.shape(node.month_first); }
  Shape operator()(const node::Recurrence& node) const { return {node.unit}; }
  Shape operator()(const node::Refusal& node) const { return {node.unit}; }

  // The rest are stretches of no particular unit.
  Shape operator()(const auto& /*node*/) const { return {Unit::ten_days}; }
};

}  // namespace

std::string_view name_of(Convention convention) {
  static constexpr std::array names = std::to_array<std::string_view>(
      {"week_start",   "rolling_window",    "weekday_of_week", "last_weekday",    "prefer",
       "nearest_date", "date_order",        "range_end",       "deadline",        "month_overflow",
       "vague_window", "business_calendar", "current_period",  "next_occurrence", "period_edge",
       "period_part",  "week_of_period",    "whole_periods",   "half_month",      "two_digit_year",
       "century",      "fiscal_year",       "holiday_region",  "implied_anchor",  "implied_day",
       "clock_24h",    "day_part",          "season",          "sale_period",     "direction",
       "comparison"});
  static_assert(names.size() == static_cast<std::size_t>(Convention::comparison) + 1);
  return names.at(static_cast<std::size_t>(convention));
}

bool Amount::append(Part part) {
  if (size == static_cast<int>(parts.size())) {
    return false;
  }
  parts.at(size++) = part;
  return true;
}

NodeId Tree::add(const Node& node) {
  entries_.push_back({node, std::visit(ShapeOf{*this}, node)});
  return NodeId(entries_.size() - 1);
}

bool Tree::fits(NodeId pattern, NodeId container) const {
  const Shape& inner = shape(pattern);
  const Unit outer = shape(container).unit;
  if (inner.cycle == Unit::week) {
    return outer == Unit::week || outer == Unit::iso_week;
  }
  if (inner.cycle == Unit::year && outer == Unit::fiscal_year) {
    return inner.unit == Unit::quarter || inner.unit == Unit::half;
  }
  return inner.cycle == outer;
}

NodeId Tree::leading_end(const node::Between& range) const {
  const Shape& first = shape(range.first);
  const Shape& last = shape(range.last);
  if (last.cycle && (!first.cycle || *first.cycle >= *last.cycle)) {
    return range.first;
  }
  // "Friday to March 5" shares nothing, but "Monday to Friday next week" does.
  if (first.cycle == Unit::week) {
    const auto* placed = get<node::Within>(range.last);
    const bool shares = placed != nullptr && shape(placed->pattern).cycle == Unit::week;
    return shares ? range.last : NodeId::none;
  }
  return first.cycle ? range.last : NodeId::none;
}

}  // namespace nowline::language
