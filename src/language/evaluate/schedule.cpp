#include <bit>

#include <fmt/format.h>

#include "language/evaluate/evaluator.hpp"
#include "language/repetition.hpp"
#include "text/text.hpp"

// A recurrence as an RFC 5545 rule, a cron line and its next dates.
namespace nowline::language {
namespace {

using std::chrono::hours;
using std::chrono::minutes;
using std::chrono::seconds;

constexpr std::size_t most_next = 5;

template <class Spell>
std::string list_of(std::uint32_t set, const Spell& spell) {
  std::string list;
  for (int number = 0; number < 32; ++number) {
    if ((set & bit(number)) != 0) {
      list += fmt::format("{}{}", list.empty() ? "" : ",", spell(number));
    }
  }
  return list;
}

// In the periods that a rule has. Nothing if it has none such.
std::optional<Repetition> in_standard_periods(Repetition rule) {
  if (rule.period == Unit::business_day && rule.interval == 1) {
    rule = {.period = Unit::week, .weekdays = monday_to_friday, .on_business_days = true};
  } else if (rule.period == Unit::quarter && (rule.months == 0 || rule.interval == 1)) {
    rule.period = Unit::month;
    rule.interval *= rule.months == 0 ? 3 : 1;
  }
  const Unit period = rule.period.value_or(Unit::century);
  const bool is_standard = period == Unit::minute || period == Unit::hour || period == Unit::day ||
                           period == Unit::week || period == Unit::month || period == Unit::year;
  // Counted over a year, a position would not be that within each month.
  const bool is_miscounted =
      period == Unit::year && rule.position != 0 && !std::has_single_bit(rule.months);
  return is_standard && !is_miscounted ? std::optional(rule) : std::nullopt;
}

std::string rrule_of(const Repetition& rule, std::optional<seconds> time, Weekday week_start) {
  const auto weekday = [](int number) {
    return std::string_view("MOTUWETHFRSASU").substr(static_cast<std::size_t>(number - 1) * 2, 2);
  };
  std::string text = "FREQ=";
  text += rule.period == Unit::day ? "DAILY" : text::upper(calendar::name_of(*rule.period)) + "LY";
  const auto add = [&text](std::string_view name, const std::string& value) {
    text += value.empty() ? "" : fmt::format(";{}={}", name, value);
  };
  const bool of_one_weekday = rule.position != 0 && std::has_single_bit(rule.weekdays);
  add("INTERVAL", rule.interval > 1 ? std::to_string(rule.interval) : "");
  add("BYMONTH", list_of(rule.months, std::identity()));
  add("BYMONTHDAY", list_of(rule.month_days, [](int day) { return day == 0 ? -1 : day; }));
  add("BYDAY",
      (of_one_weekday ? std::to_string(rule.position) : "") + list_of(rule.weekdays, weekday));
  add("BYSETPOS", rule.position != 0 && !of_one_weekday ? std::to_string(rule.position) : "");
  if (time) {
    add("BYHOUR", std::to_string(*time / hours(1)));
    add("BYMINUTE", std::to_string(*time / minutes(1) % 60));
  }
  if (rule.period == Unit::week && rule.interval > 1 && week_start != Weekday::monday) {
    add("WKST", std::string(weekday(static_cast<int>(week_start))));
  }
  return text;
}

bool names_its_days(const Repetition& rule) {
  if (rule.period < Unit::day) {  // It keeps to the clock only if it divides the hour or the day.
    return (rule.period == Unit::hour ? 24 : 60) % rule.interval == 0;
  }
  return rule.period == Unit::day || (rule.period == Unit::week && rule.weekdays != 0) ||
         ((rule.month_days != 0 || rule.position != 0) &&
          (rule.period == Unit::month || rule.months != 0));
}

std::string cron_of(const Repetition& rule, std::optional<seconds> time) {
  if (rule.period < Unit::day) {
    const std::string step = rule.interval == 1 ? "*" : fmt::format("*/{}", rule.interval);
    return rule.period == Unit::hour ? "0 " + step + " * * *" : step + " * * * *";
  }
  if (!time || rule.interval > 1 || rule.position != 0 || (rule.month_days & bit(0)) != 0) {
    return {};
  }
  const auto field = [](std::uint32_t set) {
    return set == 0 ? "*" : list_of(set, std::identity());
  };
  const std::uint32_t from_sunday = (rule.weekdays | rule.weekdays >> 7U) & (bit(7) - 1);
  return fmt::format("{} {} {} {} {}", *time / minutes(1) % 60, *time / hours(1),
                     field(rule.month_days), field(rule.months),
                     rule.weekdays == monday_to_friday ? "1-5" : field(from_sunday));
}

// The days of a month that the rule picks, whatever its interval. Nothing if no calendar says.
std::optional<std::vector<Date>> days_in(Date first, const Repetition& rule,
                                         const Workdays* workdays) {
  std::vector<Date> days;
  const int length = rule.months == 0 || (rule.months & bit(first.month())) != 0
                         ? first.plus_months(1) - first
                         : 0;
  for (int number = 1; number <= length; ++number) {
    const Date day = first + (number - 1);
    const auto by_weekday =
        workdays != nullptr
            ? workdays->works_on(day)
            : rule.weekdays == 0 || (rule.weekdays & bit(static_cast<int>(day.weekday()))) != 0;
    if (!by_weekday) {
      return std::nullopt;
    }
    const std::uint32_t own = bit(number) | (number == length ? bit(0) : 0);
    if (*by_weekday && (rule.month_days == 0 || (rule.month_days & own) != 0)) {
      days.push_back(day);
    }
  }
  if (rule.position == 0 || std::ssize(days) < std::abs(rule.position)) {
    return rule.position == 0 ? days : std::vector<Date>();
  }
  return std::vector{rule.position > 0 ? days.begin()[rule.position - 1]
                                       : days.end()[rule.position]};
}

bool is_on_interval(const Repetition& rule, Date start, Date day, Weekday week_start) {
  const int years = day.year() - start.year();
  int periods = day - start;
  if (rule.period == Unit::week) {
    periods = (day.on_or_before(week_start) - start.on_or_before(week_start)) / 7;
  } else if (rule.period > Unit::week) {
    periods = rule.period == Unit::year ? years : years * 12 + day.month() - start.month();
  }
  return rule.period < Unit::day || periods % rule.interval == 0;
}

}  // namespace

// As in cron, a time that the clocks skip comes when they change, and one that they repeat comes
// once.
std::vector<Reading> Evaluator::next_of(const Repetition& rule, std::optional<seconds> time,
                                        const Zone& zone) {
  const std::string_view region =
      region_of(policy_).empty() ? tree_.home_region : region_of(policy_);
  const Workdays workdays(region, policy_.calendars);
  const Instant from = std::max(
      now(), bearing_.earlier ? zone.start_of(bearing_.earlier->days.first) - Instant::duration(1)
                              : now());
  const Date today = zone.at(from + Instant::duration(1)).date;
  const bool by_clock = rule.period < Unit::day;
  const seconds step =
      !by_clock ? hours(24) : minutes(rule.period == Unit::hour ? 60 : 1) * rule.interval;

  std::vector<Reading> next;
  std::optional<Date> start;
  const auto add = [&](Date day) {
    for (seconds at = time.value_or(seconds()); at < hours(24) && next.size() < most_next;
         at += step) {
      if (!time && !by_clock) {
        next.push_back(Extent::of(day).reading(context_.zone()));
      } else if (const Instant instant = zone.lookup(day, at).earlier;
                 instant > from && (next.empty() || instant > next.back().instants.from)) {
        next.push_back(
            Extent::of_instant(instant, Unit::minute, context_.zone()).reading(context_.zone()));
      }
    }
  };
  // Far enough for the next February 29.
  constexpr int most_months = 100;
  for (int months = 0; months < most_months && next.size() < most_next; ++months) {
    const Date first = Date::first_of(today.year(), today.month() + months);
    const auto days =
        days_in(first, rule, rule.on_business_days && !region.empty() ? &workdays : nullptr);
    if (!days || !first.is_supported()) {
      break;
    }
    for (const Date day : *days) {
      if (day >= today && is_on_interval(rule, start.value_or(day), day, policy_.week_start)) {
        add(day);
        start = start || next.empty() ? start : day;
      }
    }
  }
  return next;
}

std::optional<Schedule> Evaluator::schedule(NodeId id) {
  const auto* timed = tree_.get<node::Timed>(id);
  Repetition stated{.period = Unit::second};
  add_days(stated, tree_, timed != nullptr ? timed->day : id);
  const auto rule = in_standard_periods(stated);
  const TimeOfDay time = timed != nullptr ? timed->time : TimeOfDay();
  const auto named = time.utc_offset
                         ? Zone::fixed(minutes(*time.utc_offset))
                         : Zone::find(time.zones.empty() ? context_.zone().name() : time.zones);
  if (!rule || !named || time.clock_end || time.bound ||
      (timed != nullptr && rule->period < Unit::day)) {
    return std::nullopt;
  }

  // With no am or pm, only the days are certain.
  std::optional<seconds> clock;
  if (time.clock) {
    const auto readings =
        readings_of(*time.clock, time.part == DayPart::none ? stated.part : time.part, Date());
    const bool is_daily = rule->period == Unit::day;
    if (time.clock->form == ClockTime::Form::midnight && is_daily) {
      clock = seconds();
    } else if (readings.size() == 1 && (is_daily || readings.front() < hours(24))) {
      clock = std::chrono::floor<minutes>((readings.front() + hours(24)) % hours(24));
    }
  }
  Schedule result{.rrule = rrule_of(*rule, clock, policy_.week_start),
                  .zone = named->name() == context_.zone().name() ? "" : named->name()};
  if (names_its_days(*rule)) {
    result.cron = cron_of(*rule, clock);
    result.next = next_of(*rule, clock, *named);
  }
  return result;
}

}  // namespace nowline::language
