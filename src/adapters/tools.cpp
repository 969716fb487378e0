#include "adapters/tools.hpp"

#include "adapters/tool_list.hpp"
#include "text/text.hpp"

namespace nowline::adapters {
namespace {

using conversation::Protocol;

// A clock is still of use when the store is down, and listing tools must not create a store.
std::vector<std::string> collection_names(ops::Service& service) {
  std::vector<std::string> names;
  try {
    if (service.store.database().may_exist()) {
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
  for (const json::Schema& parameter : tool.parameters) {
    Json& property = schema["properties"][std::string(parameter.key)] = {
        {"type", "string"}, {"description", parameter.help}};
    if (parameter.key == "collection") {
      property["enum"] = collections;
    }
    if (parameter.required) {
      schema["required"].push_back(parameter.key);
    }
  }
  return schema;
}

}  // namespace

Json tool_definitions(ops::Service& service, const ops::Caller& caller, std::string_view format) {
  const std::string name = text::lower(text::trim(format));
  const Protocol* protocol =
      name == "mcp" ? nullptr : &Protocol::named(name, ErrorCode::invalid_setting);
  const std::vector<std::string> collections =
      caller.may(ops::Scope::read) ? collection_names(service) : std::vector<std::string>();

  Json definitions = Json::array();
  for (const Tool& tool : all_tools()) {
    const Json named = {{"name", tool.name}, {"description", tool.description}};
    if (tool.needs_collection && collections.empty()) {
      continue;
    }
    if (protocol != nullptr) {
      definitions.push_back(protocol->tool_definition(named, schema_of(tool, collections)));
    } else {
      definitions.emplace_back(named).update(
          {{"inputSchema", schema_of(tool, collections)},
           {"annotations", {{"readOnlyHint", true}, {"openWorldHint", false}}}});
    }
  }
  return definitions;
}

Json call_tool(std::string_view name, std::string_view arguments,
               const std::function<ops::Context()>& context) {
  const auto tool = std::ranges::find(all_tools(), name, &Tool::name);
  if (tool == all_tools().end()) {
    throw Error(ErrorCode::not_found, "Unknown tool: " + text::quoted(name));
  }
  try {
    const JsonDocument document(arguments.empty() ? "{}" : arguments);
    if (!document.root()) {
      throw Error(ErrorCode::invalid_request, "The arguments must be a JSON object.");
    }
    for (const json::Schema& parameter : tool->parameters) {
      if (parameter.required && !document.root()[parameter.key]) {  // As mcp-server-time words it.
        throw Error(ErrorCode::invalid_request,
                    fmt::format("Missing required argument: {}", parameter.key));
      }
    }
    json::require_fields(name, document.root(), tool->parameters);
    return tool->use(document.root(), context());
  } catch (const Error& error) {
    const bool is_of_zone = error.code() == ErrorCode::invalid_time_zone;
    return {{"error", fmt::format("{}{}", error.what(),
                                  is_of_zone ? " If in doubt, ask the user where they are." : "")}};
  }
}

std::string_view Tools::format_help() {
  static const std::string help = "mcp, " + Protocol::choices();
  return help;
}

Tools::Result Tools::run(ops::Context& context) const {
  Result result;
  for (const Json& definition : tool_definitions(
           context.service, context.caller, format.value_or(std::string(Protocol::usual().name)))) {
    result.tools.push_back({to_text(definition)});
  }
  return result;
}

CallTool::Result CallTool::run(ops::Context& context) const {
  const Json fields =
      call_tool(name, arguments.value_or(json::Source()).text, [&context] { return context; });
  return {to_text(fields), fields.contains("error")};
}

}  // namespace nowline::adapters
