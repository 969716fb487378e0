#include "ops/tools.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "language/json_input.hpp"
#include "ops/handlers.hpp"
#include "ops/setting_values.hpp"
#include "time/text.hpp"

namespace nowline::ops {
namespace {

/// One call of a tool, whose arguments are all strings.
struct Use {
  Service& service;
  const Json& arguments;
  Json context;

  std::string text(const char* name) const {
    return arguments.contains(name) && arguments[name].is_string()
               ? arguments[name].get<std::string>()
               : "";
  }

  Json run(std::string_view operation, Json fields, const char* zone_argument = "timezone") const {
    fields.update(context);
    if (!text(zone_argument).empty()) {
      fields["time_zone"] = text(zone_argument);
    }
    return ops::run(service, to_text(fields), operation).fields;
  }
};

struct Tool {
  std::string_view name;
  std::string_view description;
  std::vector<Parameter> parameters;
  Json (*use)(const Use&);
};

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
  const auto day = [&zone](const Json& instant, int back) {
    return instant.is_null() ? instant
                             : with_weekday(zone.at(parse_instant(instant.get<std::string>()) -
                                                    Instant::duration(back))
                                                .date.iso());
  };

  Json result = {{"as_of", with_weekday(found["query"]["local_date"])},
                 {"notice", found["notice"]},
                 {"hits", Json::array()}};
  for (const Json& hit : found["hits"]) {
    result["hits"].push_back({{"id", hit["id"]},
                              {"text", hit["text"]},
                              {"written", day(hit["created_at"], 0)},
                              {"valid_from", day(hit["valid_from"], 0)},
                              {"valid_through", day(hit["valid_until"], 1)},
                              {"superseded_by", hit["superseded_by"]}});
  }
  return result;
}

const std::vector<Tool>& tools() {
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
       search_documents},
  };
  return all;
}

// A clock is still of use when the store is down, and listing tools must not create a store.
std::vector<std::string> collection_names(Service& service) {
  std::vector<std::string> names;
  try {
    if (!service.store.is_local() ||
        std::filesystem::exists(service.settings.data_dir / "nowline.db")) {
      std::ranges::transform(service.collections.list(), std::back_inserter(names),
                             &retrieval::Collection::name);
    }
  } catch (const std::runtime_error&) {
    names.clear();
  }
  return names;
}

Json schema_of(const Tool& tool, const std::vector<std::string>& collections) {
  Json schema = {{"type", "object"}, {"properties", Json::object()}, {"required", Json::array()}};
  for (const Parameter& parameter : tool.parameters) {
    Json& property = schema["properties"][std::string(parameter.name)] = {
        {"type", "string"}, {"description", parameter.help}};
    if (parameter.name == "collection") {
      property["enum"] = collections;
    }
    if (parameter.required) {
      schema["required"].push_back(parameter.name);
    }
  }
  return schema;
}

void require_arguments(const Tool& tool, const Json& arguments) {
  if (!arguments.is_object()) {
    throw Error(ErrorCode::invalid_request, "The arguments must be a JSON object.");
  }
  for (const auto& [name, value] : arguments.get_ref<const Json::object_t&>()) {
    if (std::ranges::find(tool.parameters, name, &Parameter::name) == tool.parameters.end() ||
        !(value.is_string() || value.is_null())) {
      throw Error(ErrorCode::invalid_request,
                  fmt::format("{} takes no such argument as {}: {}.", tool.name, text::quoted(name),
                              value.type_name()));
    }
  }
  for (const Parameter& parameter : tool.parameters) {
    if (parameter.required && !arguments.value(std::string(parameter.name), Json()).is_string()) {
      throw Error(ErrorCode::invalid_request,
                  fmt::format("Missing required argument: {}", parameter.name));
    }
  }
}

}  // namespace

Json tool_definitions(Service& service, std::string_view format) {
  const int kind = one_of(format == "openai" ? "openai-chat" : format,
                          {"openai-chat", "openai-responses", "anthropic", "mcp"});
  const std::vector<std::string> collections = collection_names(service);
  Json definitions = Json::array();
  for (const Tool& tool : tools()) {
    if (tool.use == search_documents && collections.empty()) {
      continue;
    }
    Json definition = {
        {"name", tool.name},
        {"description", tool.description},
        {std::array{"parameters", "parameters", "input_schema", "inputSchema"}.at(kind),
         schema_of(tool, collections)}};
    if (kind == 0) {
      definition = {{"type", "function"}, {"function", definition}};
    } else if (kind == 1) {
      definition.update({{"type", "function"}, {"strict", false}});
    } else if (kind == 3) {
      definition["annotations"] = {{"readOnlyHint", true}, {"openWorldHint", false}};
    }
    definitions.push_back(std::move(definition));
  }
  return definitions;
}

ToolResult call_tool(Service& service, std::string_view name, const Json& arguments, Json context) {
  const auto tool = std::ranges::find(tools(), name, &Tool::name);
  if (tool == tools().end()) {
    throw Error(ErrorCode::not_found, "Unknown tool: " + text::quoted(name));
  }
  // A tool may run several operations, and they share one now.
  context.emplace("as_of", format_instant(service.settings.now.value_or(service.clock.now())));
  try {
    require_arguments(*tool, arguments);
    return {tool->use({service, arguments, std::move(context)})};
  } catch (const Error& error) {
    return {{{"error", error.what() + std::string(error.code() == ErrorCode::invalid_time_zone
                                                      ? " If in doubt, ask the user where they are."
                                                      : "")}},
            true};
  }
}

namespace handlers {

Result tools(Request& request) {
  return {
      {{"tools", tool_definitions(request.service, request.has("format") ? request.text("format")
                                                                         : "openai-chat")}}};
}

Result call_tool(Request& request) {
  Json arguments = request.fields.value("arguments", Json::object());
  if (arguments.is_string()) {
    const std::string text = arguments;
    arguments = text.empty() ? Json::object() : parse_json(text);
  }
  const Json context = {{"as_of", format_instant(request.context.as_of())},
                        {"time_zone", request.context.zone().name()},
                        {"locale", request.fields.value("locale", Json())},
                        {"policy", request.fields.value("policy", Json())}};
  const ToolResult result =
      ops::call_tool(request.service, request.text("name"), arguments, context);
  return {{{"content", to_text(result.fields)}, {"is_error", result.failed}}, result.failed};
}

}  // namespace handlers
}  // namespace nowline::ops
