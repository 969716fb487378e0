#include <fmt/format.h>

#include "check/calls/calls.hpp"
#include "check/choice.hpp"
#include "check/stated.hpp"

namespace nowline::check {
namespace {

using discourse::Cue;

// "For an hour and a half", in an argument of its own.
std::optional<Finding> check_duration(const Calling& calling, const Arguments& call) {
  const Terms& terms = calling.terms;
  const discourse::Fact* fact = terms.length;
  auto asked = fact != nullptr ? minutes_of(*fact) : std::nullopt;
  // "From 10pm to 6am" is a length too.
  if (const auto& facts = terms.binding.facts;
      fact == nullptr && !facts.empty() && call.start() != nullptr &&
      !terms.binding.cues.has_any({Cue::vacant, Cue::soonest, Cue::between})) {
    for (const Term& term : terms.all) {
      const auto [from, until] = term.clocks.size() == 1 && term.force == Term::Force::governs &&
                                         term.is_users && !term.fact->used("day_part")
                                     ? term.clocks.front()
                                     : std::pair(0, 0);
      if (from > 0 && until > from && until != whole_day && call.start()->clock == from &&
          term.fact == facts.back()) {
        fact = term.fact;
        asked = std::chrono::seconds(until - from);
      }
    }
  }
  if (!asked || call.lengths.size() != 1 || call.looks_up() ||
      call.lengths.front().length == *asked || fact->stance == discourse::Stance::background ||
      terms.binding.cues.has(Cue::corrects) ||
      fact->cues.has_any({Cue::moves, Cue::roughly, Cue::denies, Cue::against, Cue::limit}) ||
      std::ranges::count(calling.calls, call.name, &Arguments::name) > 1) {
    return std::nullopt;
  }
  const timeline::Length& given = call.lengths.front();
  Finding finding =
      finding_at(given.place, FindingCode::wrong_length, {Ground::Source::user, fact->text});
  finding.right = given.unit != 0
                      ? fmt::format("{}", 1000.0 * static_cast<double>(asked->count()) / given.unit)
                      : fmt::format("PT{}M", asked->count() / 60);
  return finding;
}

}  // namespace

std::optional<Finding> check_booking(const Calling& calling, const Arguments& call) {
  if (std::optional<Finding> finding = check_duration(calling, call)) {
    return finding;
  }
  const Zone& zone = calling.evidence.context.zone();
  const Value* start = call.start();
  const discourse::Cues asked = calling.terms.binding.cues;
  // A reminder takes up no time, and midnight stands for a whole day.
  if (start == nullptr || start->form != Value::Form::field || start->delay_unit != 0 ||
      start->clock == 0 || start->key.all.has(Name::bound) ||
      call.tool.has_any({Name::looks_up, Name::removes, Name::alerts, Name::logs, Name::totals,
                         Name::converts}) ||
      (!call.writes() &&
       !(start->partner
             ? asked.has(Cue::vacant) && asked.has(Cue::plans) && calling.evidence.has_results()
             : start->key.all.has(Name::start) ||
                   asked.has_any({Cue::plans, Cue::vacant, Cue::soonest, Cue::free})))) {
    return std::nullopt;
  }
  const Instant from = start->instant(zone).value();
  std::optional<Finding> finding =
      check_choice_of({from, from + call.extent(zone).value_or(std::chrono::milliseconds())},
                      calling.evidence, calling.terms, call);
  if (finding) {
    const Place place = start->clock_place.value_or(start->place);
    finding->text = place.text;
    finding->span = place.bytes;
    finding->path = place.path;
    finding->found = Value::of(from, zone).days;
  }
  return finding;
}

}  // namespace nowline::check
