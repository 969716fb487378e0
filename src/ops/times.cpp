#include "ops/times.hpp"

#include "calendar/boundaries.hpp"
#include "json/splices.hpp"
#include "language/scan.hpp"
#include "time/zone_data.hpp"

namespace nowline::ops {
namespace {

// ISO 8601 in hours, since a day is not always 24 of them.
std::string iso_duration(std::chrono::seconds exact) {
  const std::chrono::hh_mm_ss time(exact);
  const auto part = [](auto count, char unit) {
    return count == 0 ? "" : std::to_string(count) + unit;
  };
  const std::string parts = part(time.hours().count(), 'H') + part(time.minutes().count(), 'M') +
                            part(time.seconds().count(), 'S');
  return fmt::format("{}PT{}", time.is_negative() ? "-" : "", parts.empty() ? "0S" : parts);
}

}  // namespace

WallTime WallTime::of(Instant instant, const Zone& zone) {
  const LocalTime local = zone.at(instant);
  return {
      {zone.name()}, {local.iso()}, name_of(local.date.weekday()), local.offset(), local.is_dst};
}

Version::Result Version::run(Context& /*context*/) const {
  return {NOWLINE_VERSION, zone_data::version(), zone_data::is_systems() ? "system" : "built_in"};
}

Now::Result Now::run(Context& context) const {
  const LocalTime& local = context.time.local();
  return {local.clock(), name_of(local.date.weekday()), local.offset(), local.is_dst};
}

shapes::Resolution Resolve::run(Context& context) const {
  return shapes::of(resolve(text, context.time, context.policy), context.zone());
}

Scan::Result Scan::run(Context& context) {
  return {
      {[whole = std::move(text), time = context.time, policy = context.policy](const auto& take) {
        language::scan_each(whole, time, policy, [&](const Mention& one) {
          take({shapes::of(one, time.zone()), one.span},
               static_cast<double>(one.bytes.end) / static_cast<double>(whole.size()));
        });
      }}};
}

Anchor::Result Anchor::run(Context& context) const {
  const AnchoredText anchored = anchor(text, context.time, context.policy);
  return {anchored.text, shapes::of(anchored.unanchored, context.zone())};
}

Convert::Result Convert::run(Context& context) const {
  const Zone target = Zone::parse(to);
  const Zone source = from ? Zone::parse(*from) : context.zone();
  Resolution resolution = resolve(text, {context.time.as_of(), source}, context.policy);
  const auto start = resolution.reading && resolution.reading->grain <= Grain::minute
                         ? resolution.reading->instants.from
                         : std::nullopt;
  if (resolution.status == Status::resolved && !start) {
    const bool half_unknown = !resolution.possible_times.empty();
    resolution = {.status = half_unknown ? Status::ambiguous : Status::unsupported,
                  .text = resolution.text,
                  .reason = half_unknown
                                ? "It does not say am or pm."
                                : "It names no time of day. Add one, as in \"tomorrow at 9am\".",
                  .possible_times = resolution.possible_times};
  }
  if (!start) {
    return {shapes::of(resolution, target)};
  }

  // Like the instants, the range is given in the target's zone.
  const Instant last = resolution.reading->instants.until.value_or(*start) - Instant::duration(1);
  resolution.reading->range = {target.at(*start).date, target.at(last).date};
  const auto shift = target.at(*start).utc_offset - source.at(*start).utc_offset;
  return {shapes::of(resolution, target), WallTime::of(*start, source),
          WallTime::of(*start, target), LocalTime{.utc_offset = shift}.offset(), shift};
}

Between::Result Between::run(Context& context) const {
  const Resolution first = resolve(from, context.time, context.policy);
  const Resolution second = resolve(to, context.time, context.policy);
  Result result{.from = shapes::of(first, context.zone()),
                .to = shapes::of(second, context.zone())};
  for (const Resolution* end : {&first, &second}) {
    if (!end->reading || !end->reading->range.start) {
      const bool undated = end->status == Status::resolved;
      result.status = undated ? Status::unsupported : end->status;
      result.reason = fmt::format("\"{}\": {}", end->text,
                                  undated ? "It has no first day to count by." : end->reason);
      return result;
    }
  }

  const Language& language = Language::of_any({}, std::vector<std::string_view>{from, to});
  const Distance apart =
      distance(*first.reading, *second.reading, context.policy, language.home_region);
  const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(apart.exact);
  result.days = apart.days;
  result.business_days.emplace(apart.business_days);
  result.business_days_reason = apart.business_days_reason;
  result.seconds = seconds.count();
  result.duration = iso_duration(seconds);
  return result;
}

Stamp::Result Stamp::run(Context& context) const {
  const JsonDocument document(arguments.text);
  Splices splices(arguments.text);
  std::vector<std::string> added;
  json::Map<json::Any> replaced;
  // There is one now, so ours replaces any that the model wrote. The caller is told what was there.
  for (const auto& [key, value] : {std::pair{"as_of", format_instant(context.time.as_of())},
                                   {"time_zone", context.zone().name()}}) {
    if (const JsonValue known = document.root()[key]; known.is_missing()) {
      added.push_back(json_string(key) + ':' + json_string(value));
    } else if (known.text() != value) {
      splices.replace(known, json_string(value));
      replaced.push_back({key, {std::string(known.raw())}});
    }
  }
  if (!added.empty()) {
    splices.append_element(document.root(), fmt::to_string(fmt::join(added, ",")));
  }
  return {{splices.apply()}, replaced.empty() ? std::nullopt : std::optional(replaced)};
}

Boundaries::Result Boundaries::run(Context& context) const {
  const double wanted = within("year", year.value_or(context.time.today().year()), 1972, 9990);
  Result result;
  for (const auto& [name, at] : calendar::boundaries(context.zone(), static_cast<int>(wanted))) {
    const LocalTime local = context.zone().at(at);
    result.boundaries.push_back({name, {local.iso()}, local.date, name_of(local.date.weekday())});
  }
  return result;
}

}  // namespace nowline::ops
