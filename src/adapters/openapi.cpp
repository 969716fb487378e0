#include "adapters/openapi.hpp"

namespace nowline::adapters {
namespace {

Json typed(json::Type type) {
  constexpr std::array names = {"", "string", "integer", "number", "boolean", "object", "array"};
  if (type == json::Type::source) {
    return {{"anyOf", {typed(json::Type::string), typed(json::Type::object)}}};
  }
  return type == json::Type::any ? Json::object()
                                 : Json{{"type", names.at(static_cast<std::size_t>(type))}};
}

template <class Describe>
Json with_fields(Json schema, const std::vector<json::Schema>& fields, const Describe& describe) {
  for (const json::Schema& field : fields) {
    schema["properties"][std::string(field.key)] = describe(field);
    if (field.required) {
      schema["required"].push_back(field.key);
    }
  }
  return schema;
}

class Schemas {
 public:
  Json defined(const json::Schema& schema) {
    Json json = typed(schema.type);
    if (!schema.choices.empty()) {
      json["enum"] = schema.choices;
    }
    return with_fields(json, schema.fields,
                       [this](const json::Schema& field) { return used(field); });
  }

  Json used(const json::Schema& schema) {
    Json json = typed(schema.type);
    if (!schema.name.empty()) {
      Json definition = defined(schema);
      named[std::string(schema.name)] = std::move(definition);
      json = {{"$ref", fmt::format("#/components/schemas/{}", schema.name)}};
    } else if (!schema.format.empty()) {
      json["format"] = schema.format;
    } else if (!schema.element.empty()) {
      json[schema.type == json::Type::array ? "items" : "additionalProperties"] =
          used(schema.element.front());
    }
    return schema.nullable ? Json{{"anyOf", {json, {{"type", "null"}}}}} : json;
  }

  std::map<std::string, Json> named;
};

Json content(const char* description, Json schema) {
  return {{"description", description},
          {"content", {{"application/json", {{"schema", std::move(schema)}}}}}};
}

}  // namespace

Json openapi_document(std::span<const ops::Operation> operations, std::string_view url) {
  Schemas schemas;
  const json::Schema stated = json::schema_of<ops::Stated>();
  schemas.used(stated);

  Json paths;
  for (const ops::Operation& operation : operations) {
    // Dify reads only a request schema's own properties, so nothing there is a reference.
    const Json request = with_fields(typed(json::Type::object), operation.parameters,
                                     [](const json::Schema& parameter) {
                                       Json property = typed(parameter.type);
                                       property["description"] = parameter.help;
                                       return property;
                                     });
    json::Schema result = operation.result();
    std::ranges::copy(stated.fields, std::back_inserter(result.fields));
    paths[fmt::format("/nowline/v1/{}", operation.name)]["post"] = {
        {"operationId", operation.name},
        {"summary", operation.summary},
        {"requestBody", content("The request", request)},
        {"responses",
         {{"200", content("The result", schemas.defined(result))},
          {"default", content("A failure", schemas.used(json::schema_of<ops::Failure>()))}}}};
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
           {{"schemas", schemas.named},
            {"securitySchemes", {{"token", {{"type", "http"}, {"scheme", "bearer"}}}}}}}};
}

}  // namespace nowline::adapters
