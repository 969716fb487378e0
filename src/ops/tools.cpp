#include "ops/tools.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "json/tree.hpp"
#include "ops/handlers.hpp"
#include "ops/setting_values.hpp"
#include "ops/tool_list.hpp"
#include "text/text.hpp"

namespace nowline::ops {
namespace {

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
  for (const Tool& tool : all_tools()) {
    if (tool.needs_collection && collections.empty()) {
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
  const auto tool = std::ranges::find(all_tools(), name, &Tool::name);
  if (tool == all_tools().end()) {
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
