#include <algorithm>

#include "check/calls/calls.hpp"
#include "check/stated.hpp"
#include "timeline/rule.hpp"

// A call's cron line or RRULE, against the recurrence that was asked for.
namespace nowline::check {
namespace {

using discourse::Fact;
using discourse::Intent;
using timeline::Rule;

// Long enough for every month and weekday to come round.
constexpr int days_compared = 400;
constexpr int minutes_a_day = 1440;

/// The minutes at which a rule runs, from some midnight. With `by_day`, its hours are left out.
std::set<int> runs_of(const Rule& rule, Date first, int shift, bool by_day) {
  std::set<int> runs;
  const int days = rule.hours.size() * rule.minutes.size() > 48 && !by_day ? 8 : days_compared;
  for (const Date day : rule.days_from(first - 1, days + 1)) {
    for (const int hour : by_day ? std::set{0} : rule.hours) {
      for (const int minute : rule.minutes.empty() || by_day ? std::set{0} : rule.minutes) {
        if (const int run =
                (day - first) * minutes_a_day + hour * 60 + minute + (by_day ? 0 : shift);
            run >= 0 && run < days * minutes_a_day) {
          runs.insert(run);
        }
      }
    }
  }
  return runs;
}

bool has_same_period(const Rule& given, const Rule& asked) {
  const bool is_by_days = given.names_days && asked.names_days && given.interval == 1 &&
                          asked.interval == 1 &&
                          std::min(given.period, asked.period) >= minutes_a_day;
  return given.is_cron || is_by_days || given.period == asked.period || given.period == 0 ||
         given.names_months;
}

// No run lies between the two ends, one of which may be a day later by UTC's clocks.
bool has_same_end(const Rule& given, const Rule& asked) {
  if (!given.until || !asked.until) {
    return !asked.until || given.is_cron || given.count > 0 ||
           given.rrule.find("BY") == std::string::npos;
  }
  const auto [first, last] = std::minmax(*given.until, *asked.until);
  return last - first <= 1 || asked.interval > 1 || !asked.names_days ||
         (last - first < days_compared && asked.days_from(first + 1, last - first - 1).empty());
}

bool yields(const Calling& calling, const Rule& given, const Fact& fact) {
  const Arguments& call = calling.call;
  const Schedule& schedule = fact.schedule.value();
  const std::vector<Rule> read =
      Rule::readings_of(given.is_cron && !schedule.cron.empty() ? schedule.cron : schedule.rrule,
                        {}, calling.evidence.policy);
  const std::optional<Rule> asked = read.empty() ? std::nullopt : std::optional(read.front());
  // An argument of its own may end it.
  if (!asked || !has_same_period(given, *asked) ||
      (!has_same_end(given, *asked) &&
       (given.until ||
        (call.start() != nullptr && call.values.size() == (call.start()->partner ? 2U : 1U))))) {
    return !asked;
  }
  // Cron cannot skip every other week, nor pick a month's last Friday, so the job may do that.
  const bool is_beyond_cron = given.is_cron && (asked->interval > 1 || asked->is_by_position);
  if (!asked->names_days || !given.names_days || is_beyond_cron) {
    return true;
  }
  const TimeContext& now = calling.evidence.context;
  const Zone own = Zone::find(schedule.zone).value_or(now.zone());
  // A line that names no zone may be for a server that runs in UTC.
  std::vector<Zone> zones =
      call.zone ? std::vector{*call.zone} : std::vector{own, now.zone(), Zone::utc()};
  if (call.zone && (calling.asked.names_other_place || !calling.asked.zones.empty())) {
    zones.push_back(own);
  }
  const bool by_day = asked->hours.empty() || given.hours.empty();
  const std::set<int> wanted = runs_of(*asked, now.today(), 0, by_day);
  const bool is_shared =
      std::ranges::count_if(calling.calls, [](const auto& one) { return !one->rules.empty(); }) >
          1 ||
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
std::optional<Finding> check_hour(const Calling& calling, const Rule& given, const Place& rule) {
  const Arguments& call = calling.call;
  const auto& terms = calling.asked.clocks;
  const auto last =
      std::find_if(terms.rbegin(), terms.rend(), [](const Term& term) { return term.is_users; });
  if (last == terms.rend() || !last->binds() || last->fact->is_in_other_zone ||
      given.hours.size() != 1 || calling.calls.size() > 1 || !calling.asked.zones.empty() ||
      calling.asked.repeats.size() > 1 ||
      (last->fact->message == calling.asked.repeats.front()->message &&
       last->fact != calling.asked.repeats.front())) {
    return std::nullopt;
  }
  const TimeContext& now = calling.evidence.context;
  for (const Zone& zone :
       call.zone ? std::vector{*call.zone} : std::vector{now.zone(), Zone::utc()}) {
    const auto written = std::chrono::hours(*given.hours.begin()) +
                         std::chrono::minutes(given.minutes.empty() ? 0 : *given.minutes.begin());
    const auto clock = now.zone().at(zone.lookup(now.today(), written).earlier).time_of_day.count();
    if (std::ranges::any_of(last->allowed, [clock](ClockSpan span) {
          return !span.is_moment() || span.from / 3600 % 24 == clock / 3600;
        })) {
      return std::nullopt;
    }
  }
  Finding finding = finding_at(rule, FindingCode::wrong_time, last->ground());
  finding.right = clock_spelled(last->allowed.front().from);
  return finding;
}

}  // namespace

// A repeat where one time was asked for, or one time where a repeat was.
std::optional<Finding> check_once(const Calling& calling) {
  const Arguments& call = calling.call;
  const Constraints& terms = calling.asked;
  const auto says = [&call](Name name, bool is_so) {
    return std::ranges::any_of(call.leaves, [&](const timeline::Leaf& leaf) {
      const bool is_denied = leaf.place.text == "false" || leaf.place.text.empty() ||
                             discourse::key_named(leaf.place.text).all.has(Name::once);
      return leaf.key.all.has(name) && is_denied != is_so;
    });
  };
  if (call.looks_up() || call.tool.has(Name::removes) || !calling.is_only_one()) {
    return std::nullopt;
  }
  if (call.rules.empty()) {
    const bool says_once = std::ranges::any_of(
        call.leaves, [](const timeline::Leaf& leaf) { return leaf.place.text == "once"; });
    const Fact* asked = terms.repeats.size() == 1 ? terms.repeats.front() : nullptr;
    if (asked == nullptr || !asked->schedule || !(call.may_repeat || says_once) ||
        call.values.empty() || says(Name::repeat, true) ||
        asked->stance != discourse::Stance::asked || asked->message < calling.evidence.turn_begin ||
        terms.wants_any({Intent::moves, Intent::excepts})) {
      return std::nullopt;
    }
    Finding finding = finding_at(call.values.front().place, FindingCode::wrong_recurrence,
                                 {Ground::Source::user, asked->text});
    finding.right = asked->schedule->rrule;
    return finding;
  }

  const auto once = std::ranges::find_if(terms.days, [](const OnDay& term) {
    using enum discourse::Form;
    const discourse::Form form = term.fact->form;
    return term.binds() && term.is_users && term.is_one_day() && term.end == End::neither &&
           (form == deictic || form == offset || form == yearless_date || form == calendar);
  });
  const Rule& given = call.rules.front().readings.front();
  const bool has_come_up = std::ranges::any_of(calling.evidence.read.facts, [](const Fact& fact) {
    return fact.form == discourse::Form::recurrence;
  });
  // Cron's nearest to once is one day of the year.
  const bool is_once = given.count == 1 || (given.is_cron && given.names_months) ||
                       says(Name::repeat, false) || says(Name::once, true);
  const bool may_be_first = terms.wants_any({Intent::repeats, Intent::starts, Intent::moves}) ||
                            !std::ranges::all_of(terms.days, &OnDay::is_one_day);
  const bool may_be_known =
      has_come_up || calling.evidence.is_partial || calling.evidence.has_results();
  if (once == terms.days.end() || is_once || may_be_first || may_be_known ||
      given.period > 360 * minutes_a_day) {
    return std::nullopt;
  }
  Finding finding =
      finding_at(call.rules.front().place, FindingCode::wrong_recurrence, once->ground());
  finding.expected = once->allowed.front();
  return finding;
}

std::optional<Finding> check_rule(const Calling& calling, const timeline::Repeat& repeat) {
  const auto& [rule, readings] = repeat;
  const std::vector<const Fact*>& asked = calling.asked.repeats;
  const Rule& given = readings.front();
  // Other times beside it may change it in ways that its own rule does not show.
  const auto amends = [&asked](const Fact* fact) {
    const bool is_part_of_rule = !fact->clocks.empty() || fact->form == discourse::Form::weekday ||
                                 fact->form == discourse::Form::day_of_month;
    return fact->role != discourse::Role::recurrence && fact->role != discourse::Role::length &&
           !fact->is_aside &&
           (fact->message > asked.back()->message ||
            (fact->message == asked.back()->message && is_part_of_rule));
  };
  if (!asked.empty() && std::ranges::any_of(calling.asked.binding.facts, amends)) {
    return given.hours == readings.back().hours ? check_hour(calling, given, rule) : std::nullopt;
  }
  if (asked.empty() ||
      (asked.size() > 1 && asked.front()->message == asked.back()->message &&
       calling.calls.size() + calling.call.rules.size() == 2) ||
      std::ranges::any_of(asked, [&](const Fact* fact) {
        return !fact->schedule || std::ranges::any_of(repeat.readings, [&](const Rule& one) {
          return yields(calling, one, *fact);
        });
      })) {
    return std::nullopt;
  }
  const Schedule& schedule = asked.back()->schedule.value();
  Finding finding =
      finding_at(rule, FindingCode::wrong_recurrence, {Ground::Source::user, asked.back()->text});
  finding.right = given.is_cron && !schedule.cron.empty() ? schedule.cron : schedule.rrule;
  finding.expected =
      schedule.next.empty() ? std::nullopt : std::optional(schedule.next.front().range);
  return finding;
}

}  // namespace nowline::check
