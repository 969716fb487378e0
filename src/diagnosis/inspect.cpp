#include "diagnosis/inspect.hpp"

#include <optional>

#include <nlohmann/json.hpp>

#include "json/tree.hpp"
#include "json/view.hpp"
#include "nowline/error.hpp"
#include "text/text.hpp"

namespace nowline::diagnosis {
namespace {

// A record keeps no variables, and of the request only what was found in it.
Report inspect_record(const Json& record) {
  Report report;
  for (const Check check :
       {Check::refreshed, Check::prompt, Check::memory, Check::guard, Check::cache}) {
    report.begin(check);
  }
  if (record["verdict"] == "time_missing" || record["verdict"] == "passed_through") {
    report.add(faults::time_missing, {"note"});
    report.add(faults::no_guard, {"note"});
  }
  for (const auto& [key, fault] : {std::pair{"stale_today_in_prompt", faults::stale_prompt},
                                   {"stale_today_in_memory", faults::stale_memory}}) {
    if (const Json stated = record.value(key, Json()); stated.is_string()) {
      report.add(fault, {key, stated});
    }
  }
  if (record.value("clock_in_prompt", Json()) == true) {
    report.add(faults::clock_time, {"clock_in_prompt"});
  }
  return report;
}

Json of_kind(const char* kind, const Report& report) {
  Json json = report.json();
  json["kind"] = kind;
  return json;
}

}  // namespace

std::optional<Json> json_object(std::string_view input) {
  input = text::without_byte_order_mark(input);
  Json json = parse_json(input);
  return json.is_object() ? std::optional(std::move(json)) : std::nullopt;
}

Json inspect(std::string_view input, Inspection& inspection) {
  const std::optional<Json> json = json_object(input);
  if (!json && text::trim(text::without_byte_order_mark(input)).starts_with('{')) {
    throw Error(ErrorCode::invalid_request,
                "The input begins as JSON, but is not one whole JSON object.");
  }
  if (!json || json->contains("app")) {
    return of_kind("dify", inspect_dify(input, inspection));
  }

  const Json as_of = json->value("as_of", Json());
  const Json zone = json->value("time_zone", Json());
  inspection.context = TimeContext(
      as_of.is_string() ? parse_instant(as_of.get<std::string>()) : inspection.context.as_of(),
      zone.is_string() ? Zone::parse(zone.get<std::string>()) : inspection.context.zone());
  if (json->contains("verdict")) {
    return of_kind("record", inspect_record(*json));
  }
  const bool is_run =
      json->contains("request") || json->contains("variables") || json->contains("steps");
  return of_kind(is_run ? "run" : "request", inspect_run(*json, inspection));
}

}  // namespace nowline::diagnosis
