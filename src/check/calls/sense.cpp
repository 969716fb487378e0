#include "check/calls/allowed.hpp"

// What is wrong with a call's times whatever was asked: against the calendar, each other and now.
namespace nowline::check {
namespace {

using discourse::Intent;

// "Test that it rejects invalid dates" names no time, and has nothing put in a calendar.
bool may_be_a_test(const Calling& calling) {
  return calling.asked.binding.facts.empty() &&
         !calling.asked.wants_any({Intent::books, Intent::moves}) &&
         !calling.call.tool.has(Name::plans) &&
         calling.evidence.read.said[calling.evidence.turn_end - 1].corrects;
}

}  // namespace

std::optional<Finding> check_possible(const Calling& calling) {
  for (const Value& value : calling.call.values) {
    const bool is_passed_on =
        !calling.call.writes() &&
        std::ranges::count(calling.evidence.asked(), value.place.text, &Mention::text) > 0;
    if (value.is_impossible && !is_passed_on && !may_be_a_test(calling)) {
      return finding_at(value.place, FindingCode::impossible_date, {});
    }
  }
  return std::nullopt;
}

std::optional<Finding> check_spelling(const Calling& calling, const Timing& timing) {
  const Value& value = timing.first();
  if (value.unix_unit == 0 || value.due_unit == 0 || value.unix_unit == value.due_unit) {
    return std::nullopt;
  }
  Finding finding = finding_at(value.place, FindingCode::wrong_time,
                               {Ground::Source::schema, value.due_unit == 1 ? "ms" : "s"});
  finding.found = finding.expected = view_of(value, calling.zone()).days;
  finding.right = std::to_string(value.instant(calling.zone()).value().time_since_epoch().count() /
                                 value.due_unit);
  return finding;
}

std::optional<Finding> check_order(const Calling& calling, const Timing& timing) {
  const Value& start = timing.first();
  const Value& end = timing.last();
  if (!start.days || !end.days) {
    return std::nullopt;
  }
  const auto [from, until] = std::pair(start.instant(calling.zone()), end.instant(calling.zone()));
  // With one date for both, an earlier clock is past midnight.
  const bool is_overnight = start.place.path == end.place.path && end.clock_place &&
                            (end.clock <= 4 * 3600 || start.clock >= 18 * 3600);
  if (!(from && until ? *until < *from && !is_overnight : end.days->end < start.days->start) ||
      may_be_a_test(calling)) {
    return std::nullopt;
  }
  Finding finding =
      finding_at(end.clock_place.value_or(end.place), FindingCode::end_before_start,
                 {Ground::Source::call, start.clock_place.value_or(start.place).text});
  finding.found = view_of(end, calling.zone()).days;
  finding.expected = DateRange{start.days->start, std::nullopt};
  return finding;
}

std::optional<Finding> check_past(const Calling& calling, const Timing& timing) {
  const Value& value = timing.first();
  const Arguments& call = calling.call;
  const Constraints& asked = calling.asked;
  const bool schedules = call.writes() && call.tool.has_any({Name::plans, Name::moves}) &&
                         !call.tool.has(Name::logs) && call.rules.empty() &&
                         asked.wants_any({Intent::books, Intent::moves});
  if (!schedules || timing.start == nullptr || !value.days || value.form != Value::Form::field ||
      value.key.all.has_any({Name::bound, Name::former, Name::current})) {
    return std::nullopt;
  }
  // Somewhere that the user may be, a clock with no zone is hours behind.
  const auto grace = std::chrono::minutes(
      !value.zone && (!asked.zones.empty() || calling.zone().name() == "UTC") ? 24 * 60 : 10);
  const DateRange days = view_of(value, calling.zone()).days.value();
  const auto instant = is_edge_of_day(value) ? std::nullopt : value.instant(calling.zone());
  const bool has_passed = instant ? *instant < calling.evidence.context.as_of() - grace
                                  : std::max(days.end, value.days->end) < calling.today();

  // Only an alarm cannot be for a time that has gone.
  const bool is_alarm = call.tool.has(Name::alerts);
  const auto was_meant = [&](const OnDay& term) {
    const bool has_gone =
        std::ranges::all_of(term.allowed,
                            [&](const DateRange& one) { return one.end < calling.today(); }) ||
        (term.allowed.size() > 1 && !asked.wants(Intent::books));
    return (term.force == Term::Force::replaced || (has_gone && !is_alarm)) &&
           allows(calling, term, value);
  };
  const bool is_named_hour = days.end == calling.today() && !call.tool.has(Name::agenda) &&
                             std::ranges::any_of(asked.clocks, [&](const AtClock& term) {
                               return allows(calling, term, value);
                             });
  const bool may_be_a_record =
      !is_alarm && !asked.wants(Intent::reminds) && (asked.wants(Intent::logs) || is_named_hour);
  if (!has_passed || may_be_a_record || std::ranges::any_of(asked.days, was_meant) ||
      (call.values.size() > 1 && is_supplied(calling, value))) {
    return std::nullopt;
  }
  Finding finding = finding_at(value.place, FindingCode::in_the_past, calling.evidence.clock());
  finding.found = days;
  finding.expected = DateRange{calling.today(), std::nullopt};
  return finding;
}

}  // namespace nowline::check
