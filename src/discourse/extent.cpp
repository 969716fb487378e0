#include "discourse/extent.hpp"

#include <cmath>
#include <span>

#include "language/phrase.hpp"

namespace nowline::discourse {

DateRange extent_of(const Fact& fact, const Policy& policy) {
  using calendar::Unit;
  const DateRange& range = fact.reading.value().range;
  const auto phrase =
      fact.relative && range.is_one_day() ? language::phrase_of(fact.text, policy) : std::nullopt;
  const auto* shift = phrase ? phrase->as<language::node::Shift>() : nullptr;
  if (shift == nullptr || shift->base != language::NodeId::none ||
      shift->amount.smallest() < Unit::week) {
    return range;
  }
  const Unit unit = std::min(shift->amount.smallest(), Unit::year);
  const auto [first, last] =
      calendar::period_of(unit, range.start.value_or(Date()), 0, {policy.week_start});
  return {first, last};
}

std::optional<Date> moved(Date day, const language::Amount& amount, int direction) {
  using calendar::Unit;
  constexpr double most = 10'000;
  if (amount.inexact || amount.largest() < Unit::day) {
    return std::nullopt;
  }
  for (const auto& [own_count, unit] : std::span(amount.parts).first(amount.size)) {
    const double count = std::min(amount.up_to == 0 ? own_count : amount.up_to, most);
    const double months = count * calendar::months_in(unit);
    const double days =
        unit < Unit::day || months > 0
            ? (months - std::floor(months)) * 30
            : count * (unit == Unit::day ? 1 : (unit == Unit::business_day ? 1.4 : 7));
    day = day.plus_months(direction * static_cast<int>(std::min(months, 12 * most))) +
          direction * static_cast<int>(std::lround(days));
  }
  return day.is_supported() ? std::optional(day) : std::nullopt;
}

}  // namespace nowline::discourse
