#include "check/calls/calls.hpp"
#include "check/choice.hpp"

namespace nowline::check {
namespace {

// A reminder takes up no time. A tool whose name says nothing books if that is what was asked for.
bool takes_up_time(const Calling& calling, const Value& start) {
  using discourse::Intent;
  const Constraints& asked = calling.asked;
  if (calling.call.tool.has_any({Name::looks_up, Name::removes, Name::alerts, Name::logs,
                                 Name::totals, Name::converts})) {
    return false;
  }
  if (calling.call.writes()) {
    return true;
  }
  return start.partner ? asked.wants(Intent::vacancy) && asked.wants(Intent::books) &&
                             calling.evidence.has_results()
                       : start.key.all.has(Name::start) ||
                             asked.wants_any({Intent::books, Intent::vacancy, Intent::soonest,
                                              Intent::any_time});
}

}  // namespace

std::optional<Finding> check_slot(const Calling& calling) {
  const Value* start = calling.call.start();
  // Midnight stands for a whole day.
  if (start == nullptr || start->form != Value::Form::field || start->delay_unit != 0 ||
      start->clock == 0 || start->key.all.has(Name::bound) || !takes_up_time(calling, *start)) {
    return std::nullopt;
  }
  const Instant from = start->instant(calling.zone()).value();
  const timeline::Stretch slot{
      from, from + calling.call.extent(calling.zone()).value_or(std::chrono::milliseconds())};
  std::optional<Finding> finding =
      check_choice_of(slot, calling.evidence, calling.asked, calling.call);
  if (finding) {
    const Place place = start->clock_place.value_or(start->place);
    finding->text = place.text;
    finding->span = place.bytes;
    finding->path = place.path;
    finding->found = Value::of(from, calling.zone()).days;
  }
  return finding;
}

}  // namespace nowline::check
