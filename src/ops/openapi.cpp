#include "ops/openapi.hpp"

#include <algorithm>
#include <array>
#include <map>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "data/api_types_txt.hpp"
#include "text/text.hpp"

namespace nowline::ops {
namespace {

using Definitions = std::map<std::string_view, std::string_view>;

Json schema_of(std::string_view type) {
  if (type.ends_with("|null")) {
    return {{"anyOf", {schema_of(type.substr(0, type.size() - 5)), {{"type", "null"}}}}};
  }
  if (type.starts_with('[') || type.starts_with('{')) {
    const bool is_list = type.starts_with('[');
    return {
        {"type", is_list ? "array" : "object"},
        {is_list ? "items" : "additionalProperties", schema_of(type.substr(1, type.size() - 2))}};
  }
  static const Definitions formats = {
      {"date", "date"}, {"instant", "date-time"}, {"zone", "time-zone"}};
  if (formats.contains(type)) {
    return {{"type", "string"}, {"format", formats.at(type)}};
  }
  if (type.front() <= 'Z') {
    return {{"$ref", fmt::format("#/components/schemas/{}", type)}};
  }
  return type == "any" ? Json::object() : Json{{"type", type}};
}

void add_fields(Json& schema, std::string_view fields, const Definitions& definitions) {
  for (const std::string_view field : text::split(fields, ',')) {
    if (field.starts_with("...")) {
      add_fields(schema, definitions.at(field.substr(3)), definitions);
      continue;
    }
    const std::string name(field.substr(0, field.find_first_of("?:")));
    schema["properties"][name] = schema_of(field.substr(field.find(": ") + 2));
    if (field[name.size()] != '?') {
      schema["required"].push_back(name);
    }
  }
}

Json defined_schema(std::string_view definition, const Definitions& definitions) {
  if (definition.find(" | ") != std::string_view::npos) {
    return {{"type", "string"}, {"enum", text::split(definition, '|')}};
  }
  Json schema = {{"type", "object"}};
  add_fields(schema, definition, definitions);
  return schema;
}

// Dify reads only a request schema's own properties, so nothing here is a reference.
Json request_schema(const Operation& operation) {
  Json schema = {{"type", "object"}};
  const auto add = [&schema](const Parameter& parameter) {
    static constexpr std::array names = {"string", "integer", "number", "boolean", "object",
                                         "array",  "",        "object", ""};
    const std::string_view type = names.at(static_cast<std::size_t>(parameter.type));
    Json& property = schema["properties"][std::string(parameter.name)] =
        type.empty() ? Json{{"anyOf", {schema_of("string"), schema_of("object")}}}
                     : schema_of(type);
    property["description"] = parameter.help;
    if (parameter.required) {
      schema["required"].push_back(parameter.name);
    }
  };
  std::ranges::for_each(operation.parameters, add);
  std::ranges::for_each(context_parameters, add);
  return schema;
}

Json content(const char* description, Json schema) {
  return {{"description", description},
          {"content", {{"application/json", {{"schema", std::move(schema)}}}}}};
}

}  // namespace

Json openapi_document(std::string_view url) {
  Definitions definitions;
  for (const std::string_view line : text::data_lines(data::api_types_txt)) {
    definitions[line.substr(0, line.find(' '))] = line.substr(line.find(" = ") + 3);
  }
  Json schemas;
  for (const auto& [name, definition] : definitions) {
    schemas[std::string(name)] = defined_schema(definition, definitions);
  }

  Json paths;
  for (const Operation& operation : operations()) {
    const Json result = defined_schema(fmt::format("{}, ...Context", operation.gives), definitions);
    paths[fmt::format("/nowline/v1/{}", operation.name)]["post"] = {
        {"operationId", operation.name},
        {"summary", operation.summary},
        {"requestBody", content("The request", request_schema(operation))},
        {"responses",
         {{"200", content("The result", result)},
          {"default", content("A failure", schema_of("Failure"))}}}};
  }
  return {{"openapi", "3.1.0"},
          {"info",
           {{"title", "nowline"},
            {"version", NOWLINE_VERSION},
            {"description", "The time layer for LLM applications."}}},
          {"servers", Json::array({{{"url", url}}})},
          {"security", Json::array({Json::object(), {{"token", Json::array()}}})},
          {"paths", paths},
          {"components",
           {{"schemas", schemas},
            {"securitySchemes", {{"token", {{"type", "http"}, {"scheme", "bearer"}}}}}}}};
}

}  // namespace nowline::ops
