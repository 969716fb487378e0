#include <algorithm>

#include <fmt/format.h>

#include "check/calls/value_check.hpp"
#include "check/stated.hpp"

// A call's times against each other, and against now.
namespace nowline::check {

using discourse::Cue;

std::optional<Finding> ValueCheck::check_order() const {
  if (value_.end != End::end || !value_.partner || !value_.days || !own_.partner().value.days) {
    return std::nullopt;
  }
  const Value& start = own_.partner().value;
  const auto [from, until] = std::pair(start.instant(now_.zone()), value_.instant(now_.zone()));
  // With one date for both, an earlier clock is past midnight.
  const bool shares_date = start.place.path == value_.place.path && value_.clock_place;
  const bool is_before =
      from && until
          ? *until < *from && (!shares_date || (value_.clock > 4 * 3600 && start.clock < 18 * 3600))
          : value_.days->end < start.days->start;
  if (!is_before || ValueCheck(calling_, own_.call, start).run()) {
    return std::nullopt;
  }
  Finding finding =
      finding_at(value_.clock_place.value_or(value_.place), FindingCode::end_before_start,
                 {Ground::Source::call, start.clock_place.value_or(start.place).text});
  finding.expected = DateRange{start.days->start, std::nullopt};
  return finding;
}

// One of the two days that were named stands at both ends.
std::optional<Finding> ValueCheck::check_stay() const {
  const bool is_empty = value_.partner && value_.key.all.has(Cue::stay_key) && value_.days &&
                        value_.days == own_.partner().value.days;
  const Term* term = is_empty && has_term(own_, true) ? unmet_demand(true) : nullptr;
  if (term == nullptr || !term->is_users ||
      (term->days.front().end < value_.days->start) != (value_.end == End::start)) {
    return std::nullopt;
  }
  return on_day(FindingCode::wrong_day, *term);
}

// "For three nights", "a 30-minute call".
std::optional<Finding> ValueCheck::check_length() const {
  const Terms& terms = calling_.terms;
  if (value_.end != End::end || !value_.partner || own_.is_window() || !value_.days ||
      !terms.recurrences.empty() || !own_.call.rules.empty() ||
      terms.cues.has_any({Cue::moves, Cue::alerts}) || calling_.calls.size() > 1) {
    return std::nullopt;
  }
  const Argument start = own_.partner();
  const auto [from, until] =
      std::pair(start.value.instant(now_.zone()), value_.instant(now_.zone()));
  Finding finding = finding_at(value_.clock_place.value_or(value_.place), FindingCode::wrong_day,
                               {Ground::Source::user});
  if (terms.nights && value_.key.all.has(Cue::stay_key) && start.value.days &&
      !has_term(own_, true)) {
    const Date right = start.value.days->start.value_or(Date()) + *terms.nights;
    finding.because.words = fmt::format("{} + {}", start.value.place.text, *terms.nights);
    finding.expected = DateRange{right, right};
    return value_.days != finding.expected && !is_supplied() ? std::optional(finding)
                                                             : std::nullopt;
  }
  std::chrono::duration<double> length{};
  for (const DurationPart& part :
       terms.length != nullptr ? terms.length->duration : std::vector<DurationPart>()) {
    length +=
        std::chrono::minutes(part.unit == "hour" ? 60 : (part.unit == "minute" ? 1 : whole_day)) *
        part.count;
  }
  if (length.count() == 0 || length > std::chrono::hours(24) || !from || !until || *until < *from ||
      has_term(own_, false) || terms.length->stance == discourse::Stance::background ||
      std::chrono::abs(*until - *from - length) <= std::chrono::minutes(1) || is_supplied()) {
    return std::nullopt;
  }
  const LocalTime right = now_.zone().at(*from + std::chrono::round<std::chrono::seconds>(length));
  finding.code = FindingCode::wrong_time;
  finding.because.words = terms.length->text;
  finding.expected = DateRange{right.date, right.date};
  finding.right = spelled_like_value(right.date, right.time_of_day.count(), now_.zone());
  return finding;
}

std::optional<Finding> ValueCheck::check_past() const {
  const auto days = own_.local().days;
  const auto instant = own_.is_edge_of_day() ? std::nullopt : value_.instant(now_.zone());
  const Arguments& call = own_.call;
  const discourse::Cues asked = calling_.terms.cues;
  // Somewhere that the user may be, a clock with no zone is hours behind.
  const auto grace = std::chrono::minutes(
      !value_.zone && (!calling_.terms.zones.empty() || now_.zone().name() == "UTC") ? 24 * 60
                                                                                     : 10);
  const bool has_passed = instant
                              ? *instant < now_.as_of() - grace
                              : days && days->end < now_.today() && value_.days->end < now_.today();
  const bool schedules = call.writes() && call.tool.has_any({Cue::plans, Cue::moves}) &&
                         !call.tool.has_any({Cue::record, Cue::document}) && call.rules.empty() &&
                         asked.has_any({Cue::plans, Cue::moves});
  if (!has_passed || !schedules || value_.end == End::end || value_.is_in_query ||
      value_.key.all.has_any(
          {Cue::participle, Cue::bound_key, Cue::former, Cue::old, Cue::current, Cue::apart})) {
    return std::nullopt;
  }
  const bool is_for_later = call.tool.has(Cue::alerts) || asked.has(Cue::alerts);
  const bool was_meant = std::ranges::any_of(calling_.terms.all, [&](const Term& term) {
    return !term.days.empty() && own_.is_of(term) &&
           (term.force == Force::replaced || (term.days.front().end < now_.today() &&
                                              (!is_for_later || !call.tool.has(Cue::alerts))));
  });
  const bool is_of_today = days->end == now_.today();
  if (was_meant || (asked.has_any({Cue::past, Cue::record}) && !is_for_later) ||
      (is_of_today && !is_for_later && has_term(own_, false) && !call.tool.has(Cue::agenda)) ||
      (is_supplied() && call.values.size() > 1)) {
    return std::nullopt;
  }
  Finding finding = finding_at(value_.place, FindingCode::in_the_past, evidence_.clock());
  finding.expected = DateRange{now_.today(), std::nullopt};
  return finding;
}

}  // namespace nowline::check
