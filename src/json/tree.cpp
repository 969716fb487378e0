#include "json/tree.hpp"

#include <charconv>
#include <unordered_map>

namespace nowline {
namespace {

// Json's own operator[] would take time in the square of the fields.
Json object_of(JsonValue value) {
  std::vector<JsonValue> distinct;
  std::unordered_map<std::string_view, std::size_t> places;
  for (const JsonValue field : value) {
    const std::size_t place = places.emplace(field.key(), places.size()).first->second;
    distinct.resize(places.size());
    distinct[place] = field;
  }
  Json object = object_for(distinct.size());
  for (const JsonValue field : distinct) {
    object.get_ref<Json::object_t&>().emplace_back(field.key(), tree_of(field));
  }
  return object;
}

}  // namespace

Json tree_of(JsonValue value) {
  switch (value.type()) {
    case JsonValue::Type::boolean:
      return value.raw() == "true";
    case JsonValue::Type::number:
      if (std::uint64_t whole = 0; std::from_chars(value.raw().begin(), value.raw().end(), whole) ==
                                   std::from_chars_result{value.raw().end(), {}}) {
        return whole;
      }
      return value.integer() ? Json(*value.integer()) : Json(*value.number());
    case JsonValue::Type::string:
      return value.text();
    case JsonValue::Type::array: {
      Json list = Json::array();
      for (const JsonValue element : value) {
        list.push_back(tree_of(element));
      }
      return list;
    }
    case JsonValue::Type::object:
      return object_of(value);
    default:
      return {};
  }
}

Json parse_json(std::string_view text, std::string* cause) {
  const JsonDocument document(text);
  if (cause != nullptr) {
    *cause = document.fault();
  }
  return document.value().is_missing() ? Json(Json::value_t::discarded) : tree_of(document.value());
}

std::string to_text(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string to_plain_text(const Json& json) {
  return json.is_string() ? json.get<std::string>() : to_text(json);
}

Json object_for(std::size_t fields) {
  Json json = Json::object();
  json.get_ref<Json::object_t&>().reserve(fields);
  return json;
}

}  // namespace nowline
