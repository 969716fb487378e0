#include <algorithm>
#include <cmath>

#include "language/evaluate/evaluator.hpp"

namespace nowline::language {
namespace {

using std::chrono::seconds;

// An amount in the units that do not convert into each other.
struct Steps {
  double months = 0;
  double days = 0;
  double business_days = 0;
  double seconds = 0;
  bool half_month = false;
};

Steps steps_of(const Amount& amount) {
  Steps steps;
  for (int index = 0; index < amount.size; ++index) {
    const auto [count, unit] = amount.parts.at(index);
    if (unit <= Unit::hour) {
      steps.seconds += count * std::pow(60, static_cast<int>(unit));
    } else if (unit == Unit::business_day) {
      steps.business_days += count;
    } else if (unit < Unit::month) {
      steps.days += count * (unit == Unit::day ? 1 : (unit == Unit::ten_days ? 10 : 7));
    } else {
      steps.months += count * calendar::months_in(unit);
    }
  }

  steps.half_month = steps.months - std::floor(steps.months) == 0.5;
  if (steps.half_month) {
    steps.months -= 0.5;
    steps.days += 15;
  }
  if (amount.smallest() == Unit::day) {
    steps.seconds += (steps.days - std::floor(steps.days)) * 86400;
    steps.days = std::floor(steps.days);
  }
  return steps;
}

std::optional<Outcome> refusal_of(const Amount& amount) {
  if (amount.inexact) {
    return Outcome::unsupported("It gives no exact count. Write a number.");
  }
  const Steps steps = steps_of(amount);
  const double days = steps.months * 28 + steps.days + steps.business_days + steps.seconds / 86400;
  if (days > 366.0 * Date::last_year) {
    return Outcome::invalid(
        "The count is too large: it leads outside the supported years, 1 to 9999.");
  }
  for (const double count : {steps.months, steps.days, steps.business_days}) {
    if (count != std::floor(count)) {
      return Outcome::unsupported("The fraction is no whole number of days. Write it in days.");
    }
  }
  return std::nullopt;
}

// The far end of "3 to 5 days".
Amount upper_end(Amount amount) {
  amount.parts.front().count = amount.up_to;
  amount.up_to = 0;
  return amount;
}

}  // namespace

Outcome Evaluator::shift(const Extent& base, const Amount& amount, int direction) {
  if (auto refusal = refusal_of(amount)) {
    return *std::move(refusal);
  }
  const Steps steps = steps_of(amount);
  if (steps.half_month) {
    trace_.add(Convention::half_month);
  }

  const Date start = direction > 0 ? base.days.last : base.days.first;
  Date day = start.plus_months(direction * static_cast<int>(steps.months));
  if (day.day() != start.day() && !follow(Convention::month_overflow)) {
    day = day + (start.day() - day.day());
  }
  day = day + direction * static_cast<int>(steps.days);
  if (!day.is_supported()) {
    return Outcome::outside_years();
  }

  Outcome moved = steps.business_days > 0
                      ? business_days_from(day, direction * static_cast<int>(steps.business_days))
                      : Outcome::of(day);
  if (!base.is_instant && steps.seconds == 0) {
    return moved;
  }
  if (!base.is_instant || !base.from) {
    return Outcome::unsupported("It counts hours from a day with no time. Give the time.");
  }
  // Days move the wall clock's date and keep its time. Hours are time that really passes.
  const Zone& zone = context_.zone();
  return moved.then([&](const Extent& on) {
    const Instant same_time =
        on.days.first == start
            ? *base.from
            : zone.lookup(on.days.first, zone.at(*base.from).time_of_day).earlier;
    return Outcome::of(
        Extent::of_instant(same_time + seconds(direction * std::llround(steps.seconds)),
                           amount.smallest() == Unit::second ? Unit::second : Unit::minute, zone));
  });
}

// A year before March is a March, and an hour after 3 to 5pm is 4 to 6pm.
Outcome Evaluator::move(const Extent& base, const Amount& amount, int direction) {
  const Zone& zone = context_.zone();
  const bool has_hours = base.from && base.until && base.unit < Unit::hour;
  if (base.is_instant ||
      (!has_hours && (base.days.length() == 1 || amount.largest() < base.unit))) {
    return shift(base, amount, direction);
  }
  const auto end_at = [&](const std::optional<Instant>& instant, Date day) {
    return shift(has_hours ? Extent::of_instant(instant.value_or(Instant()), Unit::minute, zone)
                           : Extent::of(day),
                 amount, direction);
  };
  return end_at(base.from, base.days.first).then([&](const Extent& first) {
    return end_at(base.until, base.days.last + 1).then([&](const Extent& after) {
      return first.from && after.from
                 ? Outcome::of(Extent::of_instants(*first.from, *after.from, base.unit, zone))
                 : Outcome::of({first.days.first, std::max(first.days.first, after.days.first - 1)},
                               base.unit);
    });
  });
}

Outcome Evaluator::read(const node::Shift& node, Frame /*frame*/) {
  const bool by_clock = steps_of(node.amount).seconds > 0;
  const bool from_now = node.base == NodeId::none || tree_.get<node::Now>(node.base) != nullptr;
  if (node.base == NodeId::none && origin_ != nullptr && node.amount.up_to == 0) {
    return move(*origin_, node.amount, node.direction);
  }
  const Outcome base = !from_now
                           ? evaluate(node.base)
                           : (by_clock ? read(node::Now{}, {}) : evaluate_or_today(NodeId::none));
  return base.then([&](const Extent& from) {
    Outcome near = shift(from, node.amount, node.direction);
    if (node.amount.up_to == 0) {
      return near;
    }
    return near.then([&](const Extent& one) {
      return shift(from, upper_end(node.amount), node.direction).then([&](const Extent& other) {
        const Extent& first = node.direction > 0 ? one : other;
        const Extent& last = node.direction > 0 ? other : one;
        return Outcome::of({.days = {first.days.first, last.days.last},
                            .unit = first.unit,
                            .from = first.from,
                            .until = last.until});
      });
    });
  });
}

Outcome Evaluator::window(const Extent& base, const Amount& amount, int direction) {
  if (base.is_instant) {
    return shift(base, amount, direction).then([&](const Extent& far) {
      const Instant one = base.from.value_or(Instant());
      const Instant other = far.from.value_or(Instant());
      return Outcome::of(Extent::of_instants(std::min(one, other), std::max(one, other),
                                             std::min(amount.smallest(), Unit::hour),
                                             context_.zone()));
    });
  }

  // The base is one of the days counted, so business days are counted from just outside it.
  const Date edge = direction > 0 ? base.days.first : base.days.last;
  const bool by_business_days = amount.smallest() == Unit::business_day;
  // Back from a month's last day, months are whole: three months to June 30 begin on April 1.
  const bool from_outside = by_business_days || (direction < 0 && (edge + 1).day() == 1);
  return shift(Extent::of(from_outside ? edge - direction : edge), amount, direction)
      .then([&](const Extent& reached) {
        const Date far = from_outside ? reached.days.first : reached.days.first - direction;
        const Period days = direction > 0 ? Period{edge, far} : Period{far, edge};
        return days.length() > 0 ? Outcome::of(days, Unit::day)
                                 : Outcome::invalid("A window has at least one day.");
      });
}

Outcome Evaluator::read(const node::Window& node, Frame /*frame*/) {
  const Amount& amount = node.amount;
  if (auto refusal = refusal_of(amount)) {
    return *std::move(refusal);
  }

  Outcome base;
  const Unit unit = amount.largest();
  if (unit == Unit::weekend) {
    return Outcome::unsupported("Several weekends are not one range. Name each.");
  }
  if (node.base != NodeId::none) {
    base = evaluate(node.base);
  } else if (origin_ != nullptr) {
    const Date beside = node.direction > 0 ? origin_->days.last + 1 : origin_->days.first - 1;
    base = unit < Unit::day ? Outcome::of(*origin_) : Outcome::of(beside);
  } else if (steps_of(amount).seconds > 0) {
    base = read(node::Now{}, {});
  } else if (amount.in_whole_periods || calendar::months_in(unit) == 3 ||
             unit == Unit::fiscal_year) {
    // Nobody means ninety days by "the past two quarters".
    const Period own = calendar::period_of(unit == Unit::business_day ? Unit::day : unit, today(),
                                           0, rules_for(unit));
    base = Outcome::of(amount.in_whole_periods || follow(Convention::whole_periods)
                           ? (node.direction > 0 ? own.last + 1 : own.first - 1)
                           : today());
  } else {
    const bool leaves_today_out = policy_.windows_end_yesterday && node.direction < 0;
    base = Outcome::of(follow(Convention::rolling_window) != leaves_today_out
                           ? today()
                           : today() + node.direction);
  }

  return base.then([&](const Extent& from) {
    Outcome outcome = window(from, amount, node.direction);
    if (amount.up_to > 0) {
      outcome.merge(window(from, upper_end(amount), node.direction), "It gives two lengths.");
    }
    return outcome;
  });
}

}  // namespace nowline::language
