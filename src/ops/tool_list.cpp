#include "ops/tool_list.hpp"

#include <cmath>

#include <fmt/format.h>

#include "ops/passages.hpp"

namespace nowline::ops {
namespace {

using Use = Tool::Use;

Json with_weekday(const Json& date) {
  return date.is_string()
             ? Json(fmt::format(
                   "{} ({})", date.get<std::string>(),
                   name_of(Date::parse(date.get<std::string>().substr(0, 10)).weekday())))
             : date;
}

Json dates_of(const Json& reading) {
  const Json& instants = reading["instants"];
  if (reading["kind"] == "instant") {
    return {{"time", with_weekday(instants["from"])}};
  }
  if (reading["grain"] == "minute" || reading["grain"] == "hour" || reading["grain"] == "second") {
    return {{"from", with_weekday(instants["from"])}, {"until", with_weekday(instants["until"])}};
  }
  return {{"start", with_weekday(reading["range"]["start"])},
          {"end", with_weekday(reading["range"]["end"])}};
}

// Its dates or, if it has none, what the model should ask the user.
Json describe(const Json& resolution) {
  Json described = {{"status", resolution["status"]}};
  if (resolution.contains("range")) {
    described.update(dates_of(resolution));
  }
  for (const Json& candidate : resolution.value("candidates", Json::array())) {
    described["candidates"].push_back(dates_of(candidate));
  }
  for (const Json& comparison : resolution.value("comparisons", Json::array())) {
    described[comparison["basis"].get<std::string>()] = dates_of(comparison);
  }
  if (!resolution.contains("range")) {
    described["reason"] =
        resolution.value("reason", "It is a length of time or a recurrence, and not a date.");
    described["ask_user"] = fmt::format(
        fmt::runtime(described.contains("candidates") ? "Ask which of the candidates {} means."
                                                      : "Ask which date {} means."),
        to_text(resolution["text"]));
  } else if (resolution.contains("possible_times")) {
    described["ask_user"] = "If the hour matters, ask whether it is am or pm.";
  }
  return described;
}

Json today_of(const Json& result) {
  return {{"today", with_weekday(result["local_date"])}, {"timezone", result["time_zone"]}};
}

// As mcp-server-time spells it.
Json time_of(const Json& local) {
  return {{"timezone", local["time_zone"]},
          {"datetime", local["datetime"]},
          {"day_of_week", local["weekday"]},
          {"is_dst", local["is_dst"]}};
}

Json get_current_time(const Use& use) {
  Json now = use.run("now", Json::object());
  now["datetime"] =
      fmt::format("{}T{}{}", now["local_date"].get<std::string>(),
                  now["local_time"].get<std::string>(), now["utc_offset"].get<std::string>());
  return time_of(now);
}

Json convert_time(const Use& use) {
  // "9:30" is on the 24-hour clock here, and today's.
  const std::string time = use.text("time");
  const std::string text = time.find(':') == time.size() - 3 && time.size() <= 5
                               ? fmt::format("today {:0>5}:00", time)
                               : time;
  const Json target = use.run("now", Json::object(), "target_timezone")["time_zone"];
  const Json converted = use.run("convert", {{"text", text}, {"to", target}}, "source_timezone");
  if (!converted.contains("target")) {
    throw Error(ErrorCode::invalid_request,
                converted["reason"].get<std::string>() +
                    " Ask the user which time is meant, and give it as HH:MM.");
  }

  const auto change = converted["offset_change"].get<std::string>();
  const double hours = (std::stoi(change.substr(1, 2)) + std::stoi(change.substr(4, 2)) / 60.0) *
                       (change[0] == '-' ? -1 : 1);
  return {{"source", time_of(converted["source"])},
          {"target", time_of(converted["target"])},
          {"time_difference",
           fmt::format(fmt::runtime(hours == std::floor(hours) ? "{:+.1f}h" : "{:+.4g}h"), hours)}};
}

Json resolve_time(const Use& use) {
  const Json resolution = use.run("resolve", {{"text", use.text("expression")}});
  Json described = describe(resolution);
  described.update(today_of(resolution));
  return described;
}

Json count_days(const Use& use) {
  Use in_region = use;
  if (!use.text("region").empty()) {
    in_region.context["policy"]["region"] = use.text("region");
  }
  const Json apart =
      in_region.run("between", {{"from", use.text("start")}, {"to", use.text("end")}});
  Json counted = {{"start", describe(apart["from"])}, {"end", describe(apart["to"])}};
  for (const char* key : {"days", "business_days", "business_days_reason"}) {
    if (apart.contains(key)) {
      counted[key] = apart[key];
    }
  }
  return counted;
}

Json check_dates(const Use& use) {
  const Json checked =
      use.run("check", {{"text", use.text("draft")}, {"question", use.text("question")}});
  Json result = {{"ok", checked["ok"]}, {"problems", Json::array()}};
  for (const Json& finding : checked["findings"]) {
    result["problems"].push_back(finding["message"]);
  }
  result.update(today_of(checked));
  return result;
}

Json search_documents(const Use& use) {
  const auto all = use.service.collections.list();
  const Json found = use.run(
      "search",
      {{"collection",
        use.text("collection").empty() && all.size() == 1 ? all[0].name : use.text("collection")},
       {"text", use.text("query")}});
  const Zone zone = Zone::parse(found["time_zone"].get<std::string>());
  const auto instant = [](const Json& time) { return parse_instant(time.get<std::string>()); };
  const auto edge = [&](const Json& time, bool is_end) {
    return time.is_null() ? time : with_weekday(validity_edge(instant(time), zone, is_end));
  };

  Json result = {{"as_of", with_weekday(found["query"]["local_date"])},
                 {"notice", found["notice"]},
                 {"hits", Json::array()}};
  for (const Json& hit : found["hits"]) {
    result["hits"].push_back(
        {{"id", hit["id"]},
         {"text", hit["text"]},
         {"written", with_weekday(zone.at(instant(hit["created_at"])).date.iso())},
         {"valid_from", edge(hit["valid_from"], false)},
         {"valid_through", edge(hit["valid_until"], true)},
         {"superseded_by", hit["superseded_by"]}});
  }
  return result;
}

}  // namespace

std::string Tool::Use::text(const char* name) const {
  return arguments.contains(name) && arguments[name].is_string()
             ? arguments[name].get<std::string>()
             : "";
}

Json Tool::Use::run(std::string_view operation, Json fields, const char* zone_argument) const {
  fields.update(context);
  if (!text(zone_argument).empty()) {
    fields["time_zone"] = text(zone_argument);
  }
  return ops::run(service, to_text(fields), operation).fields;
}

const std::vector<Tool>& all_tools() {
  using enum Parameter::Type;
  constexpr Parameter zone{"timezone", string, false, "An IANA zone. Omit it for the user's."};
  static const std::vector<Tool> all = {
      {"get_current_time", "Get the current date and time.", {zone}, get_current_time},
      {"convert_time",
       "Convert a time between zones.",
       {{"source_timezone", string, false, zone.help},
        {"time", string, true, "HH:MM today, on the 24-hour clock"},
        {"target_timezone", string, false, zone.help}},
       convert_time},
      {"resolve_time",
       "Turn words such as \"next Friday\" or 上个月 into exact dates.",
       {{"expression", string, true, "The user's own words for the time"}, zone},
       resolve_time},
      {"count_days",
       "Count the days and business days from one date to another.",
       {{"start", string, true, "A date, or words such as \"today\""},
        {"end", string, true, "Likewise"},
        {"region", string, false, "Whose holidays apply: US, GB or CN"},
        zone},
       count_days},
      {"check_dates",
       "Check a draft answer for wrong weekdays and dates, before sending it.",
       {{"draft", string, true, "The answer"},
        {"question", string, false, "What the user asked"},
        zone},
       check_dates},
      {"search_documents",
       "Search dated documents for what is valid now, or at the time that the query names.",
       {{"query", string, true, "The question, with any time words"},
        {"collection", string, false, "Needed if there are several"},
        zone},
       search_documents,
       true},
  };
  return all;
}

}  // namespace nowline::ops
