#include <algorithm>

#include <fmt/format.h>

#include "calendar/lunar.hpp"
#include "language/evaluate/evaluator.hpp"

namespace nowline::language {
namespace {

using calendar::months_in;
using calendar::nth_period;
using calendar::period_of;

std::string spoken(Unit unit) {
  std::string name(calendar::name_of(unit == Unit::iso_week ? Unit::week : unit));
  std::ranges::replace(name, '_', ' ');
  return name;
}

std::string name_of(const Extent& whole) {
  const std::string first = whole.days.first.iso();
  if (whole.unit == Unit::month || whole.unit == Unit::year) {
    return first.substr(0, whole.unit == Unit::month ? 7 : 4);
  }
  return fmt::format("{} to {}", first, whole.days.last.iso());
}

Outcome missing(std::string_view what, int index, const Extent& whole) {
  Outcome outcome = Outcome::invalid(
      fmt::format("There is no {} {} in {}.", what, std::abs(index), name_of(whole)));
  outcome.no_such_day = true;
  return outcome;
}

// Pieces `first` to `last` of a period cut into `pieces`, at whole months or years where it can be.
Period slice(const Extent& whole, int first, int last, int pieces) {
  const Period days = whole.days;
  if (const int months = months_in(whole.unit); months > 1) {
    const int step = months >= 120 ? 12 : 1;
    const auto cut = [&](int piece) {
      return days.first.plus_months((months / step * piece * 2 + pieces - 1) / (2 * pieces) * step);
    };
    if (months % pieces == 0 || step > 1) {
      return {cut(first), cut(last + 1) - 1};
    }
  }
  const int length = whole.unit == Unit::month ? 30 : days.length();
  const auto cut = [&](int piece) {
    return piece == pieces ? days.last + 1
                           : days.first + (length * piece * 2 + pieces - 1) / (2 * pieces);
  };
  return {std::min(cut(first), days.last),
          std::max(cut(last + 1) - 1, std::min(cut(first), days.last))};
}

}  // namespace

calendar::PeriodRules Evaluator::rules_for(Unit unit) {
  if (unit == Unit::week) {
    trace_.add(Convention::week_start);
  } else if (unit == Unit::fiscal_quarter || unit == Unit::fiscal_half ||
             unit == Unit::fiscal_year) {
    trace_.add(Convention::fiscal_year);
  }
  return {policy_.week_start, policy_.fiscal_year_start};
}

Outcome Evaluator::read(const node::Relative& node, Frame frame) {
  const std::int64_t days_each =
      std::max(months_in(node.unit) * 28, node.unit == Unit::day ? 1 : 7);
  if (std::abs(node.offset) * days_each > 366 * Date::last_year) {
    return Outcome::outside_years();
  }
  return evaluate_or_today(node.base, frame).then([&](const Extent& base) {
    const Date edge =
        node.base == NodeId::none && node.offset > 0 ? base.days.last : base.days.first;
    return Outcome::of(period_of(node.unit, edge, node.offset, rules_for(node.unit)), node.unit);
  });
}

Outcome Evaluator::read(const node::Year& node, Frame /*frame*/) {
  std::int64_t year = node.number;
  if (node.two_digit) {
    // A year is at most twenty years ahead. A decade has already begun.
    const int latest = context_.today().year() + (node.unit == Unit::decade ? 0 : 20);
    year = latest - ((latest - year) % 100 + 100) % 100;
    if (!follow(Convention::two_digit_year)) {
      year += year >= context_.today().year() - 30 ? -100 : 100;
    }
  }
  if (year < (node.unit >= Unit::decade ? 0 : Date::first_year) || year > Date::last_year) {
    return Outcome::outside_years();
  }

  Date first = Date::first_of(static_cast<int>(year), 1);
  if (node.unit == Unit::century && !follow(Convention::century)) {
    first = first.plus_months(12);
  } else if (node.unit == Unit::fiscal_year) {
    const bool by_start = policy_.fiscal_year_named_by_start == follow(Convention::fiscal_year);
    first = first.plus_months(policy_.fiscal_year_start - 1 -
                              (by_start || policy_.fiscal_year_start == 1 ? 0 : 12));
  }
  const Date last = first.plus_months(months_in(node.unit)) - 1;
  return Outcome::of({year == 0 ? Date::first_of(1, 1) : first, last}, node.unit);
}

Outcome Evaluator::read(const node::Numbered& node, Frame frame) {
  return evaluate(node.parent, frame).then([&](const Extent& whole) {
    if (node.unit == Unit::business_day) {
      return nth_business_day(node, whole.days);
    }
    if (node.unit == Unit::week || node.unit == Unit::workweek) {
      const bool by_days = !follow(Convention::week_of_period);
      if (by_days && node.count == 1 && std::abs(node.index) * 7 <= whole.days.length()) {
        const Date first = node.index > 0 ? whole.days.first + (node.index - 1) * 7
                                          : whole.days.last + (node.index * 7 + 1);
        return Outcome::of({first, first + 6}, node.unit);
      }
    }

    const int far_index = node.index + (node.index > 0 ? 1 : -1) * (node.count - 1);
    const auto near = nth_period(node.unit, node.index, whole.days, rules_for(node.unit));
    const auto far = nth_period(node.unit, far_index, whole.days, rules_for(node.unit));
    if (!near || !far) {
      return missing(spoken(node.unit), far_index, whole);
    }
    return Outcome::of({std::min(near->first, far->first), std::max(near->last, far->last)},
                       node.unit);
  });
}

Outcome Evaluator::read(const node::WeekdayOf& node, Frame frame) {
  return evaluate(node.parent, frame).then([&](const Extent& whole) {
    const auto day = calendar::nth_weekday(node.weekday, node.index, whole.days);
    return day ? Outcome::of(*day)
               : missing(fmt::format("{} number", nowline::name_of(node.weekday)), node.index,
                         whole);
  });
}

Outcome Evaluator::read(const node::Part& node, Frame frame) {
  return evaluate(node.parent, frame).then([&](const Extent& whole) {
    if (node.portion >= Portion::so_far) {
      return part_by_today(node.portion, whole);
    }
    if (whole.days.length() == 1) {
      return Outcome::of(whole.days.first);
    }
    if (node.portion == Portion::first_half || node.portion == Portion::second_half) {
      const int half = node.portion == Portion::first_half ? 0 : 1;
      const bool exact = months_in(whole.unit) >= 6;
      if (!exact) {
        trace_.add(Convention::period_part);
      }
      return Outcome::of(slice(whole, half, half, 2),
                         months_in(whole.unit) == 12 ? Unit::half : Unit::day);
    }

    const bool is_edge = node.portion == Portion::start || node.portion == Portion::end;
    if (is_edge && whole.unit < Unit::decade && follow(Convention::period_edge)) {
      return Outcome::of(node.portion == Portion::start ? whole.days.first : whole.days.last);
    }
    trace_.add(Convention::period_part);
    const int third = static_cast<int>(node.portion) % 3;
    return Outcome::of(slice(whole, third, third, 3), Unit::day);
  });
}

// "Year to date", "the rest of the month", "earlier this week", "later today".
Outcome Evaluator::part_by_today(Portion portion, const Extent& whole) {
  const bool looks_back = portion == Portion::so_far || portion == Portion::earlier;
  const bool by_half = portion == Portion::earlier || portion == Portion::later;
  const Period half = slice(whole, looks_back ? 0 : 1, looks_back ? 0 : 1, 2);
  if (!whole.days.contains(today())) {
    trace_.add(Convention::period_part);
    return by_half ? Outcome::of(half, Unit::day)
                   : Outcome::invalid("The period does not hold today.");
  }

  const Zone& zone = context_.zone();
  const int step = by_half ? 1 : 0;
  const Period days = looks_back ? Period{whole.days.first, today() - step}
                                 : Period{today() + step, whole.days.last};
  if (whole.days.length() == 1 || days.length() < 1) {
    return Outcome::of(
        looks_back ? Extent::of_instants(zone.start_of(today()), now(), Unit::minute, zone)
                   : Extent::of_instants(now(), zone.start_of(today() + 1), Unit::minute, zone));
  }

  Outcome outcome = Outcome::of({.days = days, .part_of = whole.unit});
  const Period in_half{std::max(days.first, half.first), std::min(days.last, half.last)};
  if (by_half && in_half.length() > 0) {
    outcome.merge(
        Outcome::of(in_half, Unit::day),
        "It is all the days on that side of today, or only those in that half of the period.");
  }
  return outcome;
}

Outcome Evaluator::read(const node::Within& node, Frame frame) {
  const auto* lunar = tree_.get<node::Lunar>(node.pattern);
  const auto* relative = tree_.get<node::Relative>(node.container);
  return evaluate(node.container, frame).then([&](const Extent& container) {
    Outcome outcome = evaluate(node.pattern, container.days);
    if (outcome.has_dates() && outcome.extents.front().days.last > container.days.last &&
        tree_.get<node::Season>(node.pattern) != nullptr) {
      // "Winter 2026" begins that year or ends it. So does 今年冬天, until the spring.
      if (relative == nullptr || today().month() < 3) {
        outcome.merge(in_cycle_of(node.pattern, container.days.first, -1),
                      "The season spans two years. Name its months.");
      }
      return outcome;
    }
    if (lunar == nullptr || relative == nullptr) {
      return outcome;
    }
    // Before the Spring Festival, "this year" on the lunar calendar is still the year before.
    const auto first_month = calendar::lunar_month(today().year(), 1, false);
    if (first_month && today() < first_month->first) {
      outcome.merge(in_cycle_of(node.pattern, container.days.first, -1),
                    "The lunar year has not yet turned, so the year is one of two.");
    }
    return outcome;
  });
}

Outcome Evaluator::read(const node::OnWeekday& node, Frame frame) {
  return evaluate(node.day, frame).then([&](const Extent& day) {
    const Date date = day.days.first;
    if (date.weekday() == node.weekday) {
      return Outcome::of(day);
    }
    Outcome wrong = Outcome::invalid(fmt::format("{} is a {}, not a {}.", date.iso(),
                                                 nowline::name_of(date.weekday()),
                                                 nowline::name_of(node.weekday)));
    wrong.misnamed_date = date;
    return wrong;
  });
}

}  // namespace nowline::language
