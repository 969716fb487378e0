#pragma once

#include <concepts>
#include <ranges>

#include "json/fields.hpp"
#include "json/quote.hpp"
#include "json/view.hpp"

// The reader, the writer and the schema of whatever is made of the types of json/fields.hpp.
namespace nowline::json {

struct Schema {
  Type type = Type::any;
  std::string_view name;
  std::string_view format;
  std::vector<std::string_view> choices;
  bool nullable = false;
  /// One schema for all of a list's or a map's values, or else a struct's fields.
  std::vector<Schema> element;
  std::vector<Schema> fields;

  // As a field.
  std::string_view key;
  std::string_view help;
  bool required = false;
};

/// Throws Error if an object lacks a required field or has an unknown one, since a misspelt zone or
/// as-of would silently give the wrong date. `others` are allowed too.
void require_fields(std::string_view owner, JsonValue object, const std::vector<Schema>& fields,
                    std::initializer_list<std::string_view> others = {});

template <>
struct As<Bytes> {
  using Wire = std::string;
  static Wire to(const Bytes& bytes);
  static Bytes from(std::string_view digits);
};

namespace detail {

template <class Value, template <class...> class Template>
constexpr bool is = false;
template <class... Inner, template <class...> class Template>
constexpr bool is<Template<Inner...>, Template> = true;

template <class Value>
concept Optional = is<Value, std::optional> || is<Value, OrNull>;
template <class Value>
concept Converted = requires { typename As<Value>::Wire; };
template <class Value>
concept Text = std::convertible_to<Value, std::string_view>;

template <Type type>
constexpr Type raw_type(const Raw<type>* /*raw*/) {
  return type;
}
template <class Value>
concept Unread = requires(const Value* value) { raw_type(value); };

template <class Value>
constexpr Type type_of() {
  if constexpr (Unread<Value>) {
    return raw_type(static_cast<const Value*>(nullptr));
  } else if constexpr (std::same_as<Value, bool>) {
    return Type::boolean;
  } else if constexpr (std::is_arithmetic_v<Value>) {
    return std::integral<Value> ? Type::integer : Type::number;
  } else if constexpr (Text<Value> || std::is_enum_v<Value>) {
    return Type::string;
  }
  return (std::ranges::range<Value> && !is<Value, Map>) || is<Value, Made> ? Type::array
                                                                           : Type::object;
}

void require_type(Type type, JsonValue value, std::string_view key);
std::size_t choice_of(JsonValue value, const std::vector<std::string_view>& names);
void write_number(std::string& json, double number);
void write_raw(std::string& json, std::string_view raw);
/// A large text that doubled as it grew would be in memory twice.
void make_room(std::string& json, double progress);
/// The comma, if one is needed, and then the key, if there is one.
void begin_value(std::string& json, std::optional<std::string_view> key = {});
/// The same for a struct's field, whose name is short and needs no escapes.
void begin_field(std::string& json, std::string_view name);

}  // namespace detail

template <class Value>
void write(std::string& json, const Value& value);

/// Adds a struct's fields to an object that is still open.
template <class Value>
void write_fields(std::string& json, const Value& value) {
  Value::fields(value, [&json]<class Field>(std::string_view key, const Field& field,
                                            std::string_view /*help*/) {
    if constexpr (detail::is<Field, std::optional> || detail::is<Field, IfAny>) {
      if constexpr (detail::is<Field, IfAny>) {
        if (field.empty()) {
          return;
        }
      } else if (!field) {
        return;
      }
    }
    detail::begin_field(json, key);
    json::write(json, field);
  });
}

template <class Value>
void write(std::string& json, const Value& value) {
  using namespace detail;
  if constexpr (Optional<Value>) {
    if (value) {
      json::write(json, *value);
    } else {
      json += "null";
    }
  } else if constexpr (Converted<Value>) {
    json::write(json, As<Value>::to(value));
  } else if constexpr (Unread<Value>) {
    write_raw(json, value.text);
  } else if constexpr (std::same_as<Value, bool>) {
    json += value ? "true" : "false";
  } else if constexpr (std::integral<Value>) {
    json += std::to_string(value);
  } else if constexpr (std::floating_point<Value>) {
    write_number(json, value);
  } else if constexpr (std::is_enum_v<Value>) {
    append_json_string(json, name_of(value));
  } else if constexpr (Text<Value>) {
    append_json_string(json, value);
  } else if constexpr (is<Value, Made>) {
    json += '[';
    value.each([&json](const auto& element, double progress) {
      make_room(json, progress);
      begin_value(json);
      json::write(json, element);
    });
    json += ']';
  } else if constexpr (type_of<Value>() == Type::array) {
    json += '[';
    for (const auto& element : value) {
      begin_value(json);
      json::write(json, element);
    }
    json += ']';
  } else {
    json += '{';
    if constexpr (is<Value, Map>) {
      for (const auto& [key, element] : value) {
        begin_value(json, key);
        json::write(json, element);
      }
    } else {
      write_fields(json, value);
    }
    json += '}';
  }
}

/// Compact, and on one line.
template <class Value>
std::string text_of(const Value& value) {
  std::string json;
  json::write(json, value);
  return json;
}

/// What is missing or null stays as it was. Throws Error, naming the key, for a wrong type.
template <class Value>
void read(JsonValue json, Value& value, std::string_view key = {}) {
  using namespace detail;
  if (!json) {
    return;
  }
  if constexpr (Optional<Value>) {
    json::read(json, value.emplace(), key);
  } else if constexpr (Converted<Value>) {
    typename As<Value>::Wire wire{};
    json::read(json, wire, key);
    value = As<Value>::from(std::move(wire));
  } else {
    require_type(type_of<Value>(), json, key);
    if constexpr (Unread<Value>) {
      value.text = type_of<Value>() == Type::source && json.is_string() ? json.text() : json.raw();
    } else if constexpr (std::same_as<Value, bool>) {
      value = json.raw() == "true";
    } else if constexpr (std::integral<Value>) {
      value = static_cast<Value>(*json.integer());
    } else if constexpr (std::floating_point<Value>) {
      value = *json.number();
    } else if constexpr (std::is_enum_v<Value>) {
      value = static_cast<Value>(choice_of(json, As<Value>::names()));
    } else if constexpr (requires { Value::choices; }) {
      value = Value::choices.at(choice_of(json, {Value::choices.begin(), Value::choices.end()}));
    } else if constexpr (Text<Value>) {
      value.assign(json.text());
    } else if constexpr (std::ranges::range<Value>) {
      for (const JsonValue element : json) {
        if constexpr (is<Value, Map>) {
          value.emplace_back().first = element.key();
          json::read(element, value.back().second, key);
        } else {
          json::read(element, value.emplace_back(), key);
        }
      }
    } else {
      Value::fields(value, [json](std::string_view member, auto& field, std::string_view /*help*/) {
        json::read(json[member], field, member);
      });
    }
  }
}

template <class Value>
Value parse(std::string_view json) {
  Value value{};
  json::read(JsonDocument(json).value(), value);
  return value;
}

template <class Value>
Schema schema_of() {
  using namespace detail;
  Schema schema{.type = type_of<Value>()};
  if constexpr (Optional<Value>) {
    schema = schema_of<typename Value::value_type>();
    schema.nullable = schema.nullable || is<Value, OrNull>;
  } else if constexpr (Converted<Value>) {
    schema = schema_of<typename As<Value>::Wire>();
  } else if constexpr (std::is_enum_v<Value>) {
    schema.choices = As<Value>::names();
  } else if constexpr (requires { Value::choices; }) {
    schema.choices = {Value::choices.begin(), Value::choices.end()};
  } else if constexpr (is<Value, Map>) {
    schema.element = {schema_of<typename Value::value_type::second_type>()};
  } else if constexpr (type_of<Value>() == Type::array && !Unread<Value>) {
    schema.element = {schema_of<typename Value::value_type>()};
  } else if constexpr (type_of<Value>() == Type::object && !Unread<Value>) {
    const Value sample{};
    Value::fields(sample, [&schema]<class Field>(std::string_view key, const Field& /*field*/,
                                                 std::string_view help) {
      Schema& added = schema.fields.emplace_back(schema_of<Field>());
      added.key = key;
      added.help = help;
      // A switch that a request leaves out is off.
      added.required = !is<Field, std::optional> && !is<Field, IfAny> &&
                       (help.empty() || !std::same_as<Field, bool>);
    });
  }
  if constexpr (requires { Value::type_name; }) {
    schema.name = Value::type_name;
  } else if constexpr (requires { As<Value>::type_name; }) {
    schema.name = As<Value>::type_name;
  } else if constexpr (requires { As<Value>::format; }) {
    schema.format = As<Value>::format;
  }
  return schema;
}

}  // namespace nowline::json
