#include "check/calls/timing.hpp"

namespace nowline::check {

View view_of(const Value& value, const Zone& zone) {
  if (!value.zone || !value.clock) {
    return {value.days, value.clock};
  }
  const Date day = value.days.value_or(DateRange{value.implied_day}).start.value_or(Date());
  const LocalTime time =
      zone.at(value.zone->lookup(day, std::chrono::seconds(*value.clock)).earlier);
  return {value.days ? std::optional(DateRange{time.date, time.date}) : std::nullopt,
          static_cast<int>(time.time_of_day.count())};
}

bool is_edge_of_day(const Value& value) {
  return !value.clock || value.clock == 0 || value.clock >= whole_day - 60;
}

DateRange Timing::days(const Zone* zone) const {
  const auto view = [zone](const Value* value) {
    return value == nullptr
               ? View()
               : (zone != nullptr ? view_of(*value, *zone) : View{value->days, value->clock});
  };
  const Value* closing = is_window() ? end : &last();
  const View from = view(is_window() ? start : &first());
  const View until = view(closing);
  DateRange all{from.days.value_or(DateRange()).start};
  if (until.days) {
    const bool is_left_out = closing->is_exclusive.value_or(false);
    const bool stops_before =
        closing == end &&
        (until.clock ? until.clock == 0 && (is_left_out || closing->zone || closing->is_in_query())
                     : is_left_out);
    all.end = stops_before ? until.days->start.value_or(Date()) - 1 : until.days->end;
  }
  return all;
}

std::vector<Timing> timings_of(const Arguments& call, bool compares) {
  std::vector<Timing> all;
  for (const Value& value : call.values) {
    if (value.is_impossible || (value.partner && value.end == End::end)) {
      continue;
    }
    Timing& timing = all.emplace_back(
        Timing{&call, value.partner ? Timing::Kind::booking : Timing::Kind::moment});
    (value.end == End::end ? timing.end : timing.start) = &value;
    timing.end = value.partner ? &call.values[*value.partner] : timing.end;
    const bool bounds =
        value.partner || (value.key.all.has(Name::bound) && value.end != End::neither);
    if (value.is_in_query() ? value.end != End::neither
                            : bounds && !call.writes() && !timing.is_stay()) {
      const bool is_only_one = call.values.size() == (value.partner ? 2U : 1U);
      timing.kind =
          call.is_exact && is_only_one && !compares ? Timing::Kind::total : Timing::Kind::search;
    }
  }
  return all;
}

}  // namespace nowline::check
