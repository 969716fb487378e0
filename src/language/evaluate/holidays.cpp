#include <fmt/format.h>

#include "calendar/lunar.hpp"
#include "language/evaluate/evaluator.hpp"
#include "time/zone_names.hpp"

namespace nowline::language {
namespace {

Outcome outside_lunar_years() {
  return Outcome::unsupported(fmt::format("Lunar dates and solar terms are known from {} to {}.",
                                          calendar::first_lunar_year, calendar::last_lunar_year));
}

Outcome undated(calendar::Festival festival, std::string_view region) {
  if (!calendar::is_kept_in(festival, region)) {
    return Outcome::unsupported(
        region.empty()
            ? "Its date depends on the country. Give a locale or a region."
            : fmt::format("Its date in the region {} is not known. Add it as a term of your own.",
                          region));
  }
  const auto years = calendar::years_of(festival, region);
  return years ? Outcome::unsupported(
                     fmt::format("Its date is known from {} to {}.", years->first, years->second))
               : outside_lunar_years();
}

Outcome step_business_days(const Workdays& workdays, Date date, int days) {
  for (int left = std::abs(days); left > 0;) {
    date = date + (days > 0 ? 1 : -1);
    const auto works = workdays.works_on(date);
    if (!works) {
      return Outcome::unsupported(workdays.why_not_covered(date));
    }
    left -= *works ? 1 : 0;
  }
  return Outcome::of(date);
}

// The weekend that a holiday falls in or beside, with the holiday.
Period long_weekend(Date holiday) {
  const bool follows_weekend = holiday.weekday() <= Weekday::tuesday;
  Period days = calendar::period_of(Unit::weekend, holiday, follows_weekend ? -1 : 0, {});
  if (holiday.weekday() == Weekday::monday) {
    days.last = holiday;
  } else if (holiday.weekday() == Weekday::thursday || holiday.weekday() == Weekday::friday) {
    days.first = holiday;
  }
  return days;
}

}  // namespace

Outcome Evaluator::by_calendar(const std::function<Outcome(const Workdays&)>& step) {
  trace_.add(Convention::business_calendar);
  const std::string_view region =
      region_of(policy_).empty() ? tree_.home_region : region_of(policy_);
  if (!region.empty()) {
    return step(Workdays(region, policy_.calendars));
  }
  Outcome outcome = step(Workdays("US", policy_.calendars));
  outcome.merge(step(Workdays("GB", policy_.calendars)), region_needed);
  return outcome;
}

Outcome Evaluator::business_days_from(Date date, int days) {
  return by_calendar(
      [&](const Workdays& workdays) { return step_business_days(workdays, date, days); });
}

Outcome Evaluator::nth_business_day(const node::Numbered& node, Period whole) {
  const int direction = node.index > 0 ? 1 : -1;
  const Date outside = node.index > 0 ? whole.first - 1 : whole.last + 1;
  return by_calendar([&](const Workdays& workdays) {
    return step_business_days(workdays, outside, node.index).then([&](const Extent& near) {
      return step_business_days(workdays, near.days.first, direction * (node.count - 1))
          .then([&](const Extent& far) {
            const Period days{std::min(near.days.first, far.days.first),
                              std::max(near.days.first, far.days.first)};
            return whole.contains(far.days.first)
                       ? Outcome::of(days, Unit::day)
                       : Outcome::invalid("The period has fewer business days than that.");
          });
    });
  });
}

Outcome Evaluator::read(const node::Holiday& node, Frame frame) {
  trace_.read_festival = true;
  if (calendar::varies_by_region(node.festival)) {
    trace_.add(Convention::holiday_region);
  }
  return evaluate(node.parent, frame).then([&](const Extent& year) {
    const auto date = calendar::date_of(node.festival, year.days.first.year(), region_of(policy_));
    return date ? Outcome::of(*date) : undated(node.festival, region_of(policy_));
  });
}

Outcome Evaluator::read(const node::Lunar& node, Frame frame) {
  return evaluate(node.parent, frame).then([&](const Extent& whole) {
    const int year = whole.days.first.year();
    if (year < calendar::first_lunar_year || year > calendar::last_lunar_year) {
      return outside_lunar_years();
    }
    const auto month = calendar::lunar_month(year, node.month, node.leap);
    if (!month) {
      return Outcome::invalid(fmt::format("The lunar year {} has no {}month {}.", year,
                                          node.leap ? "leap " : "", node.month));
    }
    if (node.day > month->length()) {
      return Outcome::invalid(fmt::format("Month {} of the lunar year {} has {} days.", node.month,
                                          year, month->length()));
    }
    return node.day == 0 ? Outcome::of(*month, Unit::day)
                         : Outcome::of(month->first + (node.day - 1));
  });
}

Outcome Evaluator::read(const node::Season& node, Frame frame) {
  trace_.add(Convention::season);
  bool is_south = policy_.hemisphere == Hemisphere::south;
  if (policy_.hemisphere == Hemisphere::of_zone) {
    constexpr int seasonless_degrees = 15;
    const auto found = zone_names::locations().find(context_.zone().name());
    if (found == zone_names::locations().end() ||
        std::abs(found->second.latitude) < seasonless_degrees) {
      return Outcome::unsupported(
          "The zone does not say whose seasons are meant. Set hemisphere to north or south.");
    }
    is_south = found->second.latitude < 0;
  }
  return evaluate(node.parent, frame).then([&](const Extent& year) {
    const Date first =
        Date::first_of(year.days.first.year(), 3 + (node.index + (is_south ? 2 : 0)) % 4 * 3);
    return Outcome::of({first, first.plus_months(3) - 1}, Unit::month);
  });
}

Outcome Evaluator::read(const node::Break& node, Frame frame) {
  return evaluate(node.holiday, frame).then([&](const Extent& holiday) {
    if (node.kind == node::Break::Kind::sale) {
      trace_.add(Convention::sale_period);
      return Outcome::of({holiday.days.first - (holiday.days.first.day() - 1), holiday.days.last},
                         Unit::day);
    }
    if (node.kind == node::Break::Kind::long_weekend) {
      return Outcome::of(long_weekend(holiday.days.first), Unit::weekend);
    }
    return by_calendar([&](const Workdays& workdays) {
      Period days = holiday.days;
      const auto works = workdays.works_on(days.first);
      if (works != false) {
        return Outcome::unsupported(
            works ? "There are no official days off for it. Add its dates as a term of your own."
                  : workdays.why_not_covered(days.first));
      }
      while (workdays.works_on(days.first - 1) == false) {
        days.first = days.first - 1;
      }
      while (workdays.works_on(days.last + 1) == false) {
        days.last = days.last + 1;
      }
      for (const Date beside : {days.first - 1, days.last + 1}) {
        if (workdays.is_unsure_of(beside)) {
          return Outcome::unsupported(workdays.why_not_covered(beside));
        }
      }
      return Outcome::of(days, Unit::day);
    });
  });
}

}  // namespace nowline::language
