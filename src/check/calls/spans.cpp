#include <algorithm>

#include <fmt/format.h>

#include "check/calls/value_check.hpp"
#include "check/stated.hpp"

// A call's times against each other, and against now.
namespace nowline::check {

using discourse::Cue;
using discourse::Fact;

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
  if (!is_before || is_wanted_faulty() || ValueCheck(calling_, own_.call, start).run()) {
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
  const bool is_empty = value_.partner && value_.key.all.has(Name::stay) && value_.days &&
                        value_.days == own_.partner().value.days;
  const Term* term = is_empty && has_term(own_, true) ? unmet_demand(true) : nullptr;
  if (term == nullptr || !term->is_users ||
      (term->days.front().end < value_.days->start) != (value_.end == End::start)) {
    return std::nullopt;
  }
  return on_day(FindingCode::wrong_day, *term);
}

// "Thursday from 10 to 11" is on one day, in one half of it.
std::optional<Finding> ValueCheck::check_stretch() const {
  if (!value_.partner || !own_.call.writes() || calling_.calls.size() > 8) {
    return std::nullopt;
  }
  const auto [own, other] =
      std::pair(value_.instant(now_.zone()), own_.partner().value.instant(now_.zone()));
  for (const Term& term : calling_.terms.all) {
    const Fact& fact = *term.fact;
    const InstantRange asked = fact.reading && term.force == Force::governs &&
                                       !term.clocks.empty() && !fact.used("day_part") &&
                                       fact.kind == Kind::range &&
                                       fact.form != discourse::Form::clock
                                   ? fact.reading->instants
                                   : InstantRange();
    const auto [right, beside] = value_.end == End::end ? std::pair(asked.until, asked.from)
                                                        : std::pair(asked.from, asked.until);
    if (own && right && beside && other == beside && own != right &&
        (*own - *right) % std::chrono::hours(12) == Instant::duration() &&
        own_.call.rules.empty() && !calling_.terms.binding.cues.has(Cue::onward)) {
      const LocalTime local = now_.zone().at(*right);
      Finding finding =
          finding_at(value_.place,
                     local.date == own_.local().days.value().start ? FindingCode::wrong_time
                                                                   : FindingCode::wrong_day,
                     term.ground());
      finding.expected = DateRange{local.date, local.date};
      finding.right = spelled_like_value(local.date, local.time_of_day.count(), now_.zone());
      return finding;
    }
  }
  return std::nullopt;
}

// "For three nights", "a 30-minute call".
std::optional<Finding> ValueCheck::check_length() const {
  const Terms& terms = calling_.terms;
  if (value_.end != End::end || !value_.partner || own_.is_window() || !value_.days ||
      !terms.recurrences.empty() || !own_.call.rules.empty() ||
      (terms.binding.cues.has_any({Cue::moves, Cue::alerts}) &&
       !terms.binding.cues.has(Cue::nights)) ||
      calling_.calls.size() > 1) {
    return std::nullopt;
  }
  const Argument start = own_.partner();
  const auto [from, until] =
      std::pair(start.value.instant(now_.zone()), value_.instant(now_.zone()));
  Finding finding = finding_at(value_.clock_place.value_or(value_.place), FindingCode::wrong_day,
                               {Ground::Source::user});
  if (terms.nights && value_.key.all.has(Name::stay) && start.value.days && !has_term(own_, true)) {
    const Date right = start.value.days->start.value_or(Date()) + *terms.nights;
    finding.because.words = fmt::format("{} + {}", start.value.place.text, *terms.nights);
    finding.expected = DateRange{right, right};
    return value_.days != finding.expected && !is_supplied() ? std::optional(finding)
                                                             : std::nullopt;
  }
  const auto length = (terms.length != nullptr ? minutes_of(*terms.length) : std::nullopt)
                          .value_or(std::chrono::seconds());
  if (length.count() == 0 || !from || !until || *until < *from || has_term(own_, false) ||
      terms.length->stance == discourse::Stance::background ||
      std::chrono::abs(*until - *from - length) <= std::chrono::minutes(1) || is_supplied()) {
    return std::nullopt;
  }
  const LocalTime right = now_.zone().at(*from + length);
  finding.code = FindingCode::wrong_time;
  finding.because.words = terms.length->text;
  finding.expected = DateRange{right.date, right.date};
  finding.right = spelled_like_value(right.date, right.time_of_day.count(), now_.zone());
  return finding;
}

// "Mute it for three hours", of a tool that takes only the end.
std::optional<Finding> ValueCheck::check_length_from_now() const {
  const Terms& terms = calling_.terms;
  const auto length = terms.length != nullptr ? minutes_of(*terms.length) : std::nullopt;
  const auto until = value_.instant(now_.zone());
  if (!length || !until || own_.call.values.size() != 1 || own_.call.looks_up() ||
      !terms.all.empty() || evidence_.has_results() ||
      !value_.key.all.has_any({Name::end, Name::closes}) ||
      value_.key.all.has_any({Name::day, Name::bound}) || terms.binding.facts.size() != 1 ||
      terms.length->message < evidence_.turn_begin || evidence_.is_partial ||
      terms.binding.cues.has_any({Cue::moves, Cue::roughly, Cue::free}) ||
      std::chrono::abs(*until - now_.as_of() - *length) <= std::chrono::minutes(5) ||
      is_supplied()) {
    return std::nullopt;
  }
  const Value right = Value::of(now_.as_of() + *length, now_.zone());
  Finding finding =
      finding_at(value_.place, FindingCode::wrong_time, {Ground::Source::user, terms.length->text});
  finding.expected = right.days;
  finding.right = spelled_like_value(right.days.value().start.value(), right.clock, now_.zone());
  return finding;
}

std::optional<Finding> ValueCheck::check_past() const {
  const auto days = own_.local().days;
  const auto instant = own_.is_edge_of_day() ? std::nullopt : value_.instant(now_.zone());
  const Arguments& call = own_.call;
  const discourse::Cues asked = calling_.terms.binding.cues;
  // Somewhere that the user may be, a clock with no zone is hours behind.
  const auto grace = std::chrono::minutes(
      !value_.zone && (!calling_.terms.zones.empty() || now_.zone().name() == "UTC") ? 24 * 60
                                                                                     : 10);
  const bool has_passed = instant
                              ? *instant < now_.as_of() - grace
                              : days && days->end < now_.today() && value_.days->end < now_.today();
  const bool schedules = call.writes() && call.tool.has_any({Name::plans, Name::moves}) &&
                         !call.tool.has(Name::logs) && call.rules.empty() &&
                         asked.has_any({Cue::plans, Cue::moves});
  if (!has_passed || !schedules || value_.end == End::end || value_.is_in_query() ||
      value_.key.all.has_any({Name::bound, Name::former, Name::current})) {
    return std::nullopt;
  }
  const bool is_for_later = call.tool.has(Name::alerts) || asked.has(Cue::alerts);
  const bool was_meant = std::ranges::any_of(calling_.terms.all, [&](const Term& term) {
    return !term.days.empty() && own_.is_of(term) &&
           (term.force == Force::replaced || (term.days.front().end < now_.today() &&
                                              (!is_for_later || !call.tool.has(Name::alerts))));
  });
  const bool is_of_today = days->end == now_.today();
  if (was_meant || (asked.has_any({Cue::past, Cue::record}) && !is_for_later) ||
      (is_of_today && !is_for_later && has_term(own_, false) && !call.tool.has(Name::agenda)) ||
      (is_supplied() && call.values.size() > 1)) {
    return std::nullopt;
  }
  Finding finding = finding_at(value_.place, FindingCode::in_the_past, evidence_.clock());
  finding.expected = DateRange{now_.today(), std::nullopt};
  return finding;
}

}  // namespace nowline::check
