#include "language/shapes.hpp"

#include <fmt/format.h>

namespace nowline::shapes {

Reading of(const nowline::Reading& reading, const Zone& zone) {
  const auto zoned = [&zone](const std::optional<Instant>& instant) {
    return instant ? std::optional(ZonedTime::of(*instant, zone)) : std::nullopt;
  };
  return {reading.kind,
          reading.grain,
          reading.range,
          {zoned(reading.instants.from), zoned(reading.instants.until)}};
}

ZonedTime ZonedTime::of(Instant instant, const Zone& zone) {
  std::string text = zone.at(instant).iso();
  if (instant != std::chrono::floor<std::chrono::seconds>(instant)) {
    constexpr std::size_t after_seconds = 19;
    text.insert(after_seconds, format_instant(instant).substr(after_seconds, 4));
  }
  return {text};
}

Resolution of(const nowline::Resolution& resolution, const Zone& zone) {
  Meaning shape{resolution.status, resolution.text, resolution.kind};
  if (resolution.reading) {
    Reading reading = of(*resolution.reading, zone);
    shape.kind = reading.kind;
    shape.grain = reading.grain;
    shape.range = reading.range;
    shape.instants = std::move(reading.instants);
  }
  for (const nowline::Reading& candidate : resolution.candidates) {
    shape.candidates.push_back(of(candidate, zone));
  }
  for (const Instant time : resolution.possible_times) {
    shape.possible_times.push_back(ZonedTime::of(time, zone));
  }
  for (const auto& [count, unit] : resolution.duration) {
    (shape.duration ? *shape.duration : shape.duration.emplace())
        .push_back({std::string(unit), {fmt::to_string(count)}});
  }
  for (const auto& [basis, reading] : resolution.comparisons) {
    shape.comparisons.push_back({of(reading, zone), std::string(basis)});
  }
  if (const auto& schedule = resolution.schedule) {
    shape.rrule = schedule->rrule;
    shape.cron = schedule->cron;
    shape.rule_zone = schedule->zone;
    for (const auto& [kind, grain, range, instants] : schedule->next) {
      shape.next.push_back(kind == Kind::instant ? zone.at(instants.from.value_or(Instant())).iso()
                                                 : range.start.value_or(Date()).iso());
    }
  }
  if (resolution.status != Status::resolved) {
    shape.reason = resolution.reason;
  }
  shape.policies.assign(resolution.policies.begin(), resolution.policies.end());
  return {std::move(shape)};
}

std::vector<Mention> of(const std::vector<nowline::Mention>& mentions, const Zone& zone) {
  std::vector<Mention> all;
  all.reserve(mentions.size());
  for (const nowline::Mention& mention : mentions) {
    all.push_back({of(mention, zone), mention.span});
  }
  return all;
}

}  // namespace nowline::shapes
