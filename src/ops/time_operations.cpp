#include <fmt/format.h>

#include "calendar/boundaries.hpp"
#include "json/splices.hpp"
#include "language/language.hpp"
#include "nowline/language.hpp"
#include "ops/handlers.hpp"

namespace nowline::ops::handlers {
namespace {

// Room for the fields that every result repeats.
constexpr std::size_t shared_fields = 4;

Json local_json(Instant instant, const Zone& zone) {
  const LocalTime local = zone.at(instant);
  return {{"time_zone", zone.name()},
          {"datetime", local.iso()},
          {"weekday", name_of(local.date.weekday())},
          {"utc_offset", local.offset()},
          {"is_dst", local.is_dst}};
}

// ISO 8601 in hours, since a day is not always 24 of them.
std::string iso_duration(std::chrono::milliseconds exact) {
  const std::chrono::hh_mm_ss time(std::chrono::duration_cast<std::chrono::seconds>(exact));
  const auto part = [](auto count, char unit) {
    return count == 0 ? "" : std::to_string(count) + unit;
  };
  const std::string parts = part(time.hours().count(), 'H') + part(time.minutes().count(), 'M') +
                            part(time.seconds().count(), 'S');
  return fmt::format("{}PT{}", time.is_negative() ? "-" : "", parts.empty() ? "0S" : parts);
}

}  // namespace

Result now(Request& request) {
  const LocalTime& local = request.context.local();
  return {{{"local_time", local.clock()},
           {"weekday", name_of(local.date.weekday())},
           {"utc_offset", local.offset()},
           {"is_dst", local.is_dst}}};
}

Result resolve(Request& request) {
  const Resolution resolution =
      nowline::resolve(request.text("text"), request.context, request.policy);
  return {to_json(resolution, request.context.zone()), resolution.status != Status::resolved};
}

Result scan(Request& request) {
  Result result{object_for(1 + shared_fields)};
  result.fields["mentions"] = to_json(
      nowline::scan(request.text("text"), request.context, request.policy), request.context.zone());
  return result;
}

Result anchor(Request& request) {
  const AnchoredText anchored =
      nowline::anchor(request.text("text"), request.context, request.policy);
  return {{{"text", anchored.text},
           {"unanchored", to_json(anchored.unanchored, request.context.zone())}}};
}

Result convert(Request& request) {
  const Zone target = Zone::parse(request.text("to"));
  const Zone source =
      request.has("from") ? Zone::parse(request.text("from")) : request.context.zone();
  Resolution resolution = nowline::resolve(
      request.text("text"), TimeContext(request.context.as_of(), source), request.policy);
  const auto from = resolution.reading && resolution.reading->grain <= Grain::minute
                        ? resolution.reading->instants.from
                        : std::nullopt;
  if (resolution.status == Status::resolved && !from) {
    const bool half_unknown = !resolution.possible_times.empty();
    resolution = {.status = half_unknown ? Status::ambiguous : Status::unsupported,
                  .text = resolution.text,
                  .reason = half_unknown
                                ? "It does not say am or pm."
                                : "It names no time of day. Add one, as in \"tomorrow at 9am\".",
                  .possible_times = resolution.possible_times};
  }

  Result result{to_json(resolution, target), !from};
  if (from) {
    // Like the instants, the range is given in the target's zone.
    result.fields["range"] = to_json(DateRange{
        target.at(*from).date,
        target.at(resolution.reading->instants.until.value_or(*from) - std::chrono::milliseconds(1))
            .date});
    result.fields["source"] = local_json(*from, source);
    result.fields["target"] = local_json(*from, target);
    result.fields["offset_change"] =
        LocalTime{.utc_offset = target.at(*from).utc_offset - source.at(*from).utc_offset}.offset();
  }
  return result;
}

Result between(Request& request) {
  const Zone& zone = request.context.zone();
  const Resolution from = nowline::resolve(request.text("from"), request.context, request.policy);
  const Resolution to = nowline::resolve(request.text("to"), request.context, request.policy);
  Result result{{{"status", "resolved"}, {"from", to_json(from, zone)}, {"to", to_json(to, zone)}}};
  for (const Resolution* end : {&from, &to}) {
    if (!end->reading || !end->reading->range.start) {
      const bool undated = end->status == Status::resolved;
      result.fields["status"] = name_of(undated ? Status::unsupported : end->status);
      result.fields["reason"] = fmt::format(
          "\"{}\": {}", end->text, undated ? "It has no first day to count by." : end->reason);
      result.negative = true;
      return result;
    }
  }

  const Distance apart =
      distance(from.reading.value_or(Reading()), to.reading.value_or(Reading()), request.policy,
               Language::of_any({}, std::vector<std::string_view>{from.text, to.text}).home_region);
  result.fields["days"] = apart.days;
  result.fields["business_days"] = apart.business_days ? Json(*apart.business_days) : Json();
  if (!apart.business_days) {
    result.fields["business_days_reason"] = apart.business_days_reason;
  }
  result.fields["seconds"] = std::chrono::duration_cast<std::chrono::seconds>(apart.exact).count();
  result.fields["duration"] = iso_duration(apart.exact);
  return result;
}

Result boundaries(Request& request) {
  const Zone& zone = request.context.zone();
  Json list = Json::array();
  for (const auto& [name, at] : calendar::boundaries(
           zone,
           static_cast<int>(request.number("year", request.context.today().year(), 1972, 9990)))) {
    const LocalTime local = zone.at(at);
    list.push_back({{"name", name},
                    {"at", local.iso()},
                    {"local_date", local.date.iso()},
                    {"weekday", name_of(local.date.weekday())}});
  }
  return {{{"boundaries", std::move(list)}}};
}

Result stamp(Request& request) {
  using namespace conversation;
  const std::string_view arguments = request.document("arguments");
  const JsonDocument document(arguments);
  Result result{.fields = Json::object(), .document_name = "arguments"};

  // There is one now, so ours replaces any that the model wrote. The caller is told what was there.
  Splices splices(arguments);
  std::string added;
  for (const auto& [key, value] : {std::pair{"as_of", format_instant(request.context.as_of())},
                                   {"time_zone", request.context.zone().name()}}) {
    const JsonValue known = document.root()[key];
    if (known.is_missing()) {
      added += fmt::format(R"({}"{}":{})", added.empty() ? "" : ",", key, json_string(value));
    } else if (known.text() != value) {
      splices.replace(known, json_string(value));
      result.fields["replaced"][key] = request.fields["arguments"][key];
    }
  }
  if (!added.empty()) {
    splices.append_element(document.root(), added);
  }
  result.document = splices.apply();
  return result;
}

}  // namespace nowline::ops::handlers
