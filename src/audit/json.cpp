#include "audit/json.hpp"

#include <cmath>

#include <nlohmann/json.hpp>

namespace nowline {
namespace {

Json local(const std::optional<Instant>& instant, const Zone& zone) {
  if (!instant) {
    return nullptr;
  }
  std::string text = zone.at(*instant).iso();
  if (*instant != std::chrono::floor<std::chrono::seconds>(*instant)) {
    constexpr std::size_t after_seconds = 19;
    text.insert(after_seconds, format_instant(*instant).substr(after_seconds, 4));
  }
  return text;
}

void add_reading(Json& json, const Reading& reading, const Zone& zone) {
  json["kind"] = name_of(reading.kind);
  json["grain"] = name_of(reading.grain);
  json["range"] = to_json(reading.range);
  Json& instants = json["instants"] = object_for(2);
  instants["from"] = local(reading.instants.from, zone);
  instants["until"] = local(reading.instants.until, zone);
}

}  // namespace

Json to_json(const DateRange& range) {
  Json json = object_for(2);
  json["start"] = range.start ? Json(range.start->iso()) : Json();
  json["end"] = range.end ? Json(range.end->iso()) : Json();
  return json;
}

Json to_json(const Reading& reading, const Zone& zone) {
  Json json = object_for(5);
  add_reading(json, reading, zone);
  return json;
}

Json to_json(const Resolution& resolution, const Zone& zone) {
  Json json = object_for(12);
  json["status"] = name_of(resolution.status);
  json["text"] = resolution.text;
  if (resolution.reading) {
    add_reading(json, *resolution.reading, zone);
  } else if (resolution.kind) {
    json["kind"] = name_of(*resolution.kind);
  }

  for (const Reading& candidate : resolution.candidates) {
    json["candidates"].push_back(to_json(candidate, zone));
  }
  for (const Instant time : resolution.possible_times) {
    json["possible_times"].push_back(local(time, zone));
  }
  for (const auto& [count, unit] : resolution.duration) {
    const bool whole = count == std::floor(count) && count < 1e15;
    json["duration"][std::string(unit)] =
        whole ? Json(static_cast<std::int64_t>(count)) : Json(count);
  }
  for (const auto& [basis, reading] : resolution.comparisons) {
    Json comparison = to_json(reading, zone);
    comparison["basis"] = basis;
    json["comparisons"].push_back(std::move(comparison));
  }
  if (resolution.status != Status::resolved) {
    json["reason"] = resolution.reason;
  }
  json["policies"] = resolution.policies;
  return json;
}

Json to_json(const Mention& mention, const Zone& zone) {
  Json json = to_json(static_cast<const Resolution&>(mention), zone);
  json["span"] = to_json(mention.span);
  return json;
}

Json to_json(const std::vector<Mention>& mentions, const Zone& zone) {
  Json json = Json::array();
  for (const Mention& mention : mentions) {
    json.push_back(to_json(mention, zone));
  }
  return json;
}

Json to_json(Span span) {
  return Json::array_t{span.begin, span.end};
}

}  // namespace nowline
