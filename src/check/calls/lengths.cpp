#include <fmt/format.h>

#include "check/calls/allowed.hpp"

// How long a call makes something last.
namespace nowline::check {
namespace {

using discourse::Intent;
using namespace std::chrono_literals;

// What is moved stays as long as it was.
std::optional<Lasts> length_of_record(const Calling& calling) {
  const Constraints& asked = calling.asked;
  const auto may_change_it = [](const discourse::Fact* fact) {
    return fact->end == End::end || fact->role == discourse::Role::length;
  };
  const bool names_end = std::ranges::count_if(asked.clocks, &Term::binds) > 1 ||
                         std::ranges::any_of(asked.binding.facts, may_change_it);
  if (!asked.wants(Intent::moves) || names_end || !calling.evidence.has_results()) {
    return std::nullopt;
  }
  std::optional<Lasts> newest;
  for (const timeline::Source& source : calling.evidence.timeline().records.sources) {
    for (const timeline::Record& record : source.records) {
      const auto stretch = record.is_named_in(calling.call) && !record.is_changed
                               ? record.stretch(calling.zone())
                               : std::nullopt;
      if (stretch && stretch->until > stretch->from &&
          record.start()->instant(calling.zone()) !=
              calling.call.start()->instant(calling.zone())) {
        newest = {stretch->until - stretch->from,
                  {Ground::Source::result, spelled(*stretch, calling.zone())}};
      }
    }
  }
  return newest;
}

// "For an hour", "from 10pm to 6am", or as long as it was.
std::optional<Lasts> length_wanted(const Calling& calling) {
  const Constraints& asked = calling.asked;
  const Value* start = calling.call.start();
  if (asked.length || start == nullptr) {
    return calling.is_only_one() || asked.binding.picks_one() ? asked.length : std::nullopt;
  }
  const auto last = std::find_if(asked.clocks.rbegin(), asked.clocks.rend(),
                                 [](const AtClock& term) { return term.is_users; });
  if (last == asked.clocks.rend() || !last->is_stretch()) {
    return length_of_record(calling);
  }
  const int clock = view_of(*start, calling.zone()).clock.value();
  const auto span = std::ranges::find(last->allowed, clock, &ClockSpan::from);
  const bool is_whole = last->binds() && !last->fact->is_between &&
                        last->fact == asked.binding.facts.back() &&
                        !asked.wants_any({Intent::vacancy, Intent::any_time});
  return is_whole && span != last->allowed.end()
             ? std::optional<Lasts>(
                   {std::chrono::seconds(span->until - span->from), last->ground()})
             : std::nullopt;
}

// "For three nights".
std::optional<Finding> check_nights(const Calling& calling, const Timing& stay) {
  const Value& end = *stay.end;
  const Date right = stay.start->days.value().start.value() + calling.asked.nights.value();
  const auto is_named = [&](const OnDay& term) {
    return term.binds() && term.is_users && term.fact->form != discourse::Form::festival &&
           allows(calling, term, end);
  };
  if (end.days == DateRange{right, right} || std::ranges::any_of(calling.asked.days, is_named) ||
      is_supplied(calling, end)) {
    return std::nullopt;
  }
  Finding finding = finding_at(end.place, FindingCode::wrong_day,
                               {Ground::Source::user, fmt::format("{} + {}", stay.start->place.text,
                                                                  *calling.asked.nights)});
  finding.found = end.days;
  finding.expected = DateRange{right, right};
  return finding;
}

// "Mute it until 8", of a tool that takes only a length.
std::optional<Lasts> time_left(const Calling& calling) {
  const auto& facts = calling.asked.binding.facts;
  const auto until = facts.size() == 1 && facts.front()->end == End::end &&
                             facts.front()->possible_times.empty() && facts.front()->reading &&
                             facts.front()->reading->grain < Grain::day
                         ? facts.front()->reading->instants.until
                         : std::nullopt;
  const Instant now = calling.evidence.context.as_of();
  return until > now && calling.call.values.empty()
             ? std::optional<Lasts>({*until - now, {Ground::Source::user, facts.front()->text}})
             : std::nullopt;
}

}  // namespace

std::optional<Finding> check_extent(const Calling& calling, const Timing& timing) {
  const Constraints& asked = calling.asked;
  if (timing.is_window() || timing.end == nullptr || !timing.end->days || !asked.repeats.empty() ||
      !calling.call.rules.empty() || (calling.call.looks_up() && !timing.is_stay())) {
    return std::nullopt;
  }
  if (timing.is_stay() && asked.nights && timing.start != nullptr && timing.start->days &&
      calling.is_only_one()) {
    return check_nights(calling, timing);
  }
  // "Mute it for three hours", of a tool that takes only the end.
  const bool is_from_now = timing.start == nullptr && calling.call.values.size() == 1 &&
                           asked.days.empty() && asked.binding.facts.size() == 1 &&
                           asked.binding.facts.front()->message >= calling.evidence.turn_begin &&
                           !calling.evidence.has_results() && !calling.evidence.is_partial;
  const auto from =
      timing.start != nullptr
          ? timing.start->instant(calling.zone())
          : (is_from_now ? std::optional(calling.evidence.context.as_of()) : std::nullopt);
  const auto until = timing.end->instant(calling.zone());
  const std::optional<Lasts> wanted =
      from && until && *until >= *from && (is_from_now || !asked.wants(Intent::reminds))
          ? length_wanted(calling)
          : std::nullopt;
  if (!wanted || std::chrono::abs(*until - *from - wanted->length) <= (is_from_now ? 5min : 1min)) {
    return std::nullopt;
  }
  // The user may have named its end too, or several days.
  const auto names_end = [&](const AtClock& term) {
    return term.binds() && term.allowed.front().is_moment() && allows(calling, term, *timing.end);
  };
  const auto names_last_day = [&](const OnDay& term) {
    return term.binds() && *until - *from >= 24h && allows(calling, term, *timing.end) &&
           (!term.is_one_day() || !allows(calling, term, timing.first()));
  };
  if (std::ranges::any_of(asked.clocks, names_end) ||
      std::ranges::any_of(asked.days, names_last_day) ||
      calling.evidence.supplied_in_turn().instants.contains(*until)) {
    return std::nullopt;
  }
  return mistimed(calling, *timing.end, *from + wanted->length, wanted->because);
}

// "For an hour and a half", in an argument of its own.
std::optional<Finding> check_length(const Calling& calling) {
  if (calling.call.lengths.size() != 1 || calling.call.looks_up()) {
    return std::nullopt;
  }
  const timeline::Length& given = calling.call.lengths.front();
  const std::optional<Lasts> left = time_left(calling);
  const std::optional<Lasts> wanted = left ? left : length_wanted(calling);
  if (!wanted || std::chrono::abs(given.length - wanted->length) <= (left ? 5min : 0min)) {
    return std::nullopt;
  }
  Finding finding = finding_at(given.place, FindingCode::wrong_length, wanted->because);
  finding.right = given.unit != 0
                      ? fmt::format("{}", static_cast<double>(wanted->length.count()) / given.unit)
                      : fmt::format("PT{}M", wanted->length / 1min);
  return finding;
}

}  // namespace nowline::check
