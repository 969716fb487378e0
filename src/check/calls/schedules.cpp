#include <algorithm>

#include "check/calls/calls.hpp"
#include "check/calls/rule.hpp"
#include "check/stated.hpp"

// A call's cron line or RRULE, against the recurrence that was asked for.
namespace nowline::check {
namespace {

using discourse::Fact;

// Long enough for every month and weekday to come round.
constexpr int days_compared = 400;
constexpr int minutes_a_day = 1440;

/// The minutes at which a rule runs, from some midnight. With `by_day`, its hours are left out.
std::set<int> runs_of(const Rule& rule, Date first, int shift, bool by_day) {
  std::set<int> runs;
  const int days = rule.hours.size() * rule.minutes.size() > 48 && !by_day ? 8 : days_compared;
  for (int day = -1; day <= days; ++day) {
    for (const int hour :
         rule.falls_on(first + day) ? (by_day ? std::set{0} : rule.hours) : std::set<int>()) {
      for (const int minute : rule.minutes.empty() || by_day ? std::set{0} : rule.minutes) {
        if (const int run = day * minutes_a_day + hour * 60 + minute + (by_day ? 0 : shift);
            run >= 0 && run < days * minutes_a_day) {
          runs.insert(run);
        }
      }
    }
  }
  return runs;
}

bool has_same_period(const Rule& given, const Rule& asked) {
  const auto length = [](const Rule& rule) {
    const int unit =
        rule.frequency == "WEEKLY"
            ? 7
            : (rule.frequency == "MONTHLY" ? 30 : (rule.frequency == "YEARLY" ? 360 : 1));
    return unit * rule.interval;
  };
  const bool is_by_days =
      given.names_days() && asked.names_days() && given.interval == 1 && asked.interval == 1;
  return given.frequency.empty() || is_by_days || length(given) == length(asked) ||
         !given.months.empty();
}

bool yields(const Calling& calling, const Arguments& call, const Rule& given, const Fact& fact) {
  const Schedule& schedule = fact.schedule.value();
  const std::optional<Rule> asked = Rule::read(
      given.frequency.empty() && !schedule.cron.empty() ? schedule.cron : schedule.rrule);
  if (!asked || !has_same_period(given, *asked)) {
    return !asked;
  }
  // Cron cannot skip every other week, nor pick a month's last Friday, so the job may do that.
  const bool is_beyond_cron =
      given.frequency.empty() &&
      (asked->interval > 1 || asked->position != 0 || asked->month_days.contains(-1));
  if (!asked->names_days() || !given.names_days() || is_beyond_cron) {
    return true;
  }
  const TimeContext& now = calling.evidence.context;
  const Zone own = Zone::find(schedule.zone).value_or(now.zone());
  // A line that names no zone may be for a server that runs in UTC.
  std::vector<Zone> zones =
      call.zone ? std::vector{*call.zone} : std::vector{own, now.zone(), Zone::utc()};
  if (call.zone && (calling.terms.names_other_place || !calling.terms.zones.empty())) {
    zones.push_back(own);
  }
  const bool by_day = asked->hours.empty() || given.hours.empty();
  const std::set<int> wanted = runs_of(*asked, now.today(), 0, by_day);
  const bool is_shared =
      std::ranges::count_if(calling.calls,
                            [](const Arguments& one) { return !one.rules.empty(); }) > 1 ||
      call.rules.size() > 1;
  const Instant first = schedule.next.empty()
                            ? now.as_of()
                            : schedule.next.front().instants.from.value_or(now.as_of());
  return std::ranges::any_of(zones, [&](const Zone& zone) {
    const auto shift =
        (own.at(first).utc_offset - zone.at(first).utc_offset) / std::chrono::minutes(1);
    const std::set<int> runs = runs_of(given, now.today(), static_cast<int>(shift), by_day);
    return is_shared ? std::ranges::includes(wanted, runs) : runs == wanted;
  });
}

// "Every night at 1", and later "make it 4".
std::optional<Finding> check_hour(const Calling& calling, const Arguments& call, const Rule& given,
                                  const Place& rule) {
  const auto& terms = calling.terms.all;
  const auto last = std::find_if(terms.rbegin(), terms.rend(), [](const Term& term) {
    return term.is_users && !term.clocks.empty();
  });
  if (last == terms.rend() || last->force != Term::Force::governs || last->fact->is_in_other_zone ||
      given.hours.size() != 1 || calling.calls.size() > 1 || !calling.terms.zones.empty() ||
      calling.terms.recurrences.size() > 1 ||
      (last->fact->message == calling.terms.recurrences.front()->message &&
       last->fact != calling.terms.recurrences.front())) {
    return std::nullopt;
  }
  const TimeContext& now = calling.evidence.context;
  for (const Zone& zone :
       call.zone ? std::vector{*call.zone} : std::vector{now.zone(), Zone::utc()}) {
    const auto written = std::chrono::hours(*given.hours.begin()) +
                         std::chrono::minutes(given.minutes.empty() ? 0 : *given.minutes.begin());
    const auto clock = now.zone().at(zone.lookup(now.today(), written).earlier).time_of_day.count();
    if (std::ranges::any_of(last->clocks, [clock](std::pair<int, int> span) {
          return span.first != span.second || span.first / 3600 % 24 == clock / 3600;
        })) {
      return std::nullopt;
    }
  }
  Finding finding = finding_at(rule, FindingCode::wrong_time, last->ground());
  finding.right = clock_spelled(last->clocks.front().first);
  return finding;
}

}  // namespace

std::optional<Finding> check_rule(const Calling& calling, const Arguments& call,
                                  const Place& rule) {
  const std::vector<const Fact*>& asked = calling.terms.recurrences;
  const Rule given = Rule::read(rule.text).value();
  // Other times beside it may change it in ways that its own rule does not show.
  const auto amends = [&](const Term& term) {
    return term.is_users && term.fact->message >= asked.back()->message &&
           term.fact->role != discourse::Role::recurrence && !term.fact->is_aside &&
           (term.fact->message > asked.back()->message || !term.clocks.empty() ||
            term.fact->form == discourse::Form::weekday ||
            term.fact->form == discourse::Form::day_of_month);
  };
  if (!asked.empty() && std::ranges::any_of(calling.terms.all, amends)) {
    return check_hour(calling, call, given, rule);
  }
  if (asked.empty() ||
      (asked.size() > 1 && asked.front()->message == asked.back()->message &&
       calling.calls.size() + call.rules.size() == 2) ||
      std::ranges::any_of(asked, [&](const Fact* fact) {
        return !fact->schedule || yields(calling, call, given, *fact);
      })) {
    return std::nullopt;
  }
  const Schedule& schedule = asked.back()->schedule.value();
  Finding finding =
      finding_at(rule, FindingCode::wrong_recurrence, {Ground::Source::user, asked.back()->text});
  finding.right =
      given.frequency.empty() && !schedule.cron.empty() ? schedule.cron : schedule.rrule;
  finding.expected =
      schedule.next.empty() ? std::nullopt : std::optional(schedule.next.front().range);
  return finding;
}

}  // namespace nowline::check
