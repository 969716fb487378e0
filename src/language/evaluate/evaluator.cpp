#include "language/evaluate/evaluator.hpp"

#include <utility>

#include "language/vocabulary.hpp"

namespace nowline::language {
namespace {

// The nodes that pick a time out of a period. The others only pass an unstated period down.
bool picks(const Node& node) {
  const auto* days = std::get_if<node::Break>(&node);
  return (days != nullptr && days->kind == node::Break::Kind::sale) ||
         std::holds_alternative<node::Season>(node) ||
         std::holds_alternative<node::Unstated>(node) ||
         std::holds_alternative<node::Numbered>(node) ||
         std::holds_alternative<node::WeekdayOf>(node) ||
         std::holds_alternative<node::Part>(node) || std::holds_alternative<node::Holiday>(node) ||
         std::holds_alternative<node::Lunar>(node) || std::holds_alternative<node::Within>(node) ||
         std::holds_alternative<node::Between>(node);
}

}  // namespace

Outcome Evaluator::evaluate(NodeId id, Frame frame) {
  // Searches nest, so an absurd chain of phrases could otherwise take exponential time.
  constexpr int most_steps = 5000;
  if (++steps_ > most_steps) {
    return Outcome::unsupported("It nests too many expressions. Name the date instead.");
  }

  const Node& node = tree_.at(id);
  const auto cycle = tree_.shape(id).cycle;
  const bool weekday_picks = cycle == Unit::month && std::holds_alternative<node::OnWeekday>(node);
  if (cycle && !frame && (picks(node) || weekday_picks)) {
    return choose(id, implied_preference_);
  }
  return std::visit([&](const auto& typed) { return read(typed, frame); }, node);
}

Outcome Evaluator::evaluate_or_today(NodeId id, Frame frame) {
  if (id != NodeId::none) {
    return evaluate(id, frame);
  }
  return origin_ != nullptr ? Outcome::of(*origin_) : Outcome::of(today());
}

Outcome Evaluator::from_earlier(NodeId id) {
  trace_.read_now = true;
  const Extent* outer = std::exchange(origin_, &bearing_.earlier.value());
  Outcome outcome = evaluate(id);
  origin_ = outer;
  return outcome;
}

Date Evaluator::today() {
  trace_.read_now = true;
  return context_.today();
}

Instant Evaluator::now() {
  trace_.read_now = true;
  return context_.as_of();
}

bool Evaluator::follow(Convention convention) {
  trace_.add(convention);
  return !contrary_;
}

Outcome Evaluator::read(const node::Now& /*node*/, Frame /*frame*/) {
  return Outcome::of(Extent::of_instant(now(), Unit::second, context_.zone()));
}

Outcome Evaluator::read(const node::Unstated& node, Frame frame) {
  return frame ? Outcome::of(*frame, node.unit) : Outcome::outside_years();
}

Outcome Evaluator::read(const node::Either& node, Frame frame) {
  Outcome outcome = evaluate(node.likelier, frame);
  outcome.merge(evaluate(node.other, frame), node.reason);
  return outcome;
}

Outcome Evaluator::read(const node::Assumed& node, Frame frame) {
  if (bearing_.earlier && (node.convention == Convention::implied_anchor ||
                           node.convention == Convention::implied_day)) {
    return from_earlier(node.base);
  }
  // "The following Monday" is the first one after the earlier time, in whichever week.
  if (origin_ != nullptr && node.convention == Convention::weekday_of_week) {
    return evaluate(node.otherwise);
  }
  const bool usual = follow(node.convention) || node.otherwise == NodeId::none;
  return evaluate(usual ? node.base : node.otherwise, frame);
}

Outcome Evaluator::read(const node::ByDateOrder& node, Frame frame) {
  trace_.read_date_order = true;
  const NodeId id = std::array{node.month_first, node.day_first, node.year_first}.at(
      static_cast<std::size_t>(order_));
  return id == NodeId::none ? Outcome::invalid("The year does not come first.")
                            : evaluate(id, frame);
}

Outcome Evaluator::read(const node::Vague& node, Frame /*frame*/) {
  trace_.add(Convention::vague_window);
  const VagueWindows& windows = policy_.vague;
  const int days =
      std::array{windows.recent, windows.latest, windows.current, windows.upcoming, windows.soon}
          .at(static_cast<std::size_t>(node.word));
  const bool ahead = node.word == VagueWord::upcoming || node.word == VagueWord::soon;
  const Date last =
      today() - (node.word == VagueWord::recent && policy_.windows_end_yesterday ? 1 : 0);
  return Outcome::of(
      ahead ? Period{today(), today() + (days - 1)} : Period{last - (days - 1), last}, Unit::day);
}

Outcome Evaluator::read(const node::Term& node, Frame /*frame*/) {
  const Definition& term = policy_.terms.vocabulary()->definitions.at(node.index);
  return Evaluator(term.tree, context_, policy_, bearing_, trace_, order_, contrary_)
      .evaluate(term.root);
}

Outcome Evaluator::read(const node::Cycle& node, Frame /*frame*/) {
  const int into_cycle = ((today() - node.start) % node.days + node.days) % node.days;
  const Date first = today() - into_cycle + node.offset * node.days;
  return Outcome::of({first, first + (node.days - 1)}, Unit::day);
}

Outcome Evaluator::read(const node::Refusal& node, Frame /*frame*/) {
  if (node.from_earlier != NodeId::none && bearing_.earlier) {
    return from_earlier(node.from_earlier);
  }
  trace_.needs_earlier = node.from_earlier != NodeId::none;
  return {.reason = std::string(node.reason), .refusal = node.status};
}

Outcome Evaluator::read(const node::Duration& node, Frame /*frame*/) {
  return {.undated = node};
}

Outcome Evaluator::read(const node::Recurrence& node, Frame /*frame*/) {
  return {.undated = node};
}

Outcome Evaluator::read(const node::Compared& node, Frame /*frame*/) {
  return {.undated = node};
}

}  // namespace nowline::language
