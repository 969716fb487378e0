#include <algorithm>

#include <fmt/format.h>

#include "json/tree.hpp"
#include "json/view.hpp"
#include "ops/operations.hpp"
#include "ops/policy_settings.hpp"
#include "text/text.hpp"

namespace nowline::ops {
namespace {

using Type = Parameter::Type;

[[noreturn]] void refuse(const std::string& message) {
  throw Error(ErrorCode::invalid_request, message);
}

Json parse_fields(std::string_view source) {
  text::require_readable(source);
  std::string cause;
  Json fields = parse_json(source, &cause);
  if (fields.is_discarded()) {
    refuse(fmt::format(R"(The request is not JSON. {} Write one object, such as {{"op": "now"}}.)",
                       cause));
  }
  if (!fields.is_object()) {
    refuse(R"(A request is a JSON object, such as {"op": "resolve", "text": "next week"}.)");
  }
  return fields;
}

void check_type(const Parameter& parameter, const Json& value) {
  const auto require = [&](bool matches, std::string_view expected) {
    if (!matches) {
      refuse(fmt::format("The field \"{}\" must be {}, not {}.", parameter.name, expected,
                         value.type_name()));
    }
  };
  switch (parameter.type) {
    case Type::string:
      return require(value.is_string(), "a string");
    case Type::integer:
      return require(value.is_number_integer(), "a whole number");
    case Type::number:
      return require(value.is_number(), "a number");
    case Type::boolean:
      return require(value.is_boolean(), "true or false");
    case Type::list:
      return require(value.is_array(), "a list");
    case Type::source:
      return require(value.is_object() || value.is_string(), "an object, or a file's text");
    case Type::object:
    case Type::document:
      return require(value.is_object(), "an object");
    case Type::range:
      return require(value.is_object() || value.is_string(),
                     "an object with start and end, or an expression");
  }
}

[[noreturn]] void refuse_field(const Operation& operation, std::string_view key) {
  std::vector<std::string_view> names;
  std::ranges::transform(operation.parameters, std::back_inserter(names), &Parameter::name);
  std::ranges::transform(context_parameters, std::back_inserter(names), &Parameter::name);
  refuse(fmt::format("{} has no field {}. Its fields are: {}.", operation.name, text::quoted(key),
                     fmt::join(names, ", ")));
}

// An unknown field is refused, since a misspelt zone or as-of would silently give the wrong date.
void check_fields(const Operation& operation, Json& fields) {
  Json given = object_for(operation.parameters.size() + context_parameters.size() + 2);
  for (auto& [key, value] : fields.get_ref<Json::object_t&>()) {
    if (value.is_null()) {
      continue;
    }
    const auto own = std::ranges::find(operation.parameters, key, &Parameter::name);
    const auto* shared = std::ranges::find(context_parameters, key, &Parameter::name);
    if (own != operation.parameters.end() || shared != context_parameters.end()) {
      check_type(own != operation.parameters.end() ? *own : *shared, value);
    } else if (key != "id" && key != "op") {
      refuse_field(operation, key);
    }
    given[key] = std::move(value);
  }
  fields = std::move(given);

  for (const Parameter& parameter : operation.parameters) {
    if (parameter.required && !fields.contains(parameter.name)) {
      refuse(fmt::format("{} needs the field \"{}\": {}.", operation.name, parameter.name,
                         parameter.help));
    }
  }
}

std::string_view text_in(const Json& fields, const char* name) {
  const auto found = fields.find(name);
  return found != fields.end() && found->is_string()
             ? std::string_view(found->get_ref<const std::string&>())
             : std::string_view();
}

}  // namespace

const Operation& operation_named(std::string_view name) {
  const auto found = std::ranges::find(operations(), name, &Operation::name);
  if (found == operations().end()) {
    std::vector<std::string_view> names;
    std::ranges::transform(operations(), std::back_inserter(names), &Operation::name);
    throw Error(ErrorCode::unknown_operation,
                fmt::format("{} The operations are: {}.",
                            name.empty() ? "The field \"op\" must name an operation."
                                         : "There is no operation " + text::quoted(name) + '.',
                            fmt::join(names, ", ")));
  }
  return *found;
}

std::string_view Request::text(const char* name) const {
  return text_in(fields, name);
}

double Request::number(const char* name, double usual, double least, double most) const {
  const double given = fields.value(name, usual);
  if (given < least || given > most) {
    refuse(fmt::format("The field \"{}\" must be from {} to {}.", name, least, most));
  }
  return given;
}

std::vector<std::string> Request::strings(const char* name) const {
  const Json list = fields.value(name, Json::array());
  if (!std::ranges::all_of(list, &Json::is_string)) {
    refuse(fmt::format("The field \"{}\" must be a list of strings.", name));
  }
  return list;
}

std::string_view Request::document(const char* name) const {
  return JsonDocument(source).root()[name].raw();
}

std::string Result::text() const {
  std::string json = to_text(fields);
  if (!document_name.empty()) {
    // Only the white space between its tokens can hold a line break, and a reply is one line.
    std::string one_line = document;
    std::erase_if(one_line, [](char character) { return character == '\n' || character == '\r'; });
    json.insert(json.size() - 1, fmt::format(",\"{}\":{}", document_name, one_line));
  }
  return json;
}

Result run(Service& service, std::string_view request, std::string_view name,
           const Handler& instead) {
  request = text::without_byte_order_mark(request);
  Json fields = parse_fields(request);
  const Operation& operation = operation_named(name.empty() ? text_in(fields, "op") : name);
  check_fields(operation, fields);

  const Settings& settings = service.settings;
  const Instant received_at = service.clock.now();
  const TimeContext context(fields.contains("as_of") ? parse_instant(text_in(fields, "as_of"))
                                                     : settings.now.value_or(received_at),
                            fields.contains("time_zone") ? Zone::parse(text_in(fields, "time_zone"))
                                                         : settings.zone.value_or(Zone::utc()));
  Request checked{service, request, std::move(fields), received_at, context, settings.policy};
  if (checked.has("locale")) {
    checked.policy.locale = Locale::parse(checked.text("locale"));
  }
  if (checked.has("policy")) {
    apply_policy(checked.policy, checked.fields["policy"]);
  }

  Result result = instead ? instead(checked) : operation.handler(checked);
  result.fields["as_of"] = format_instant(checked.context.as_of());
  result.fields["time_zone"] = checked.context.zone().name();
  result.fields["local_date"] = checked.context.today().iso();
  if (checked.has("id") && !result.fields.contains("id")) {
    result.fields["id"] = checked.fields["id"];
  }
  return result;
}

std::string error_text(const std::exception& error, std::string_view where) {
  const auto* ours = dynamic_cast<const Error*>(&error);
  Json fields = {{"code", ours != nullptr ? name_of(ours->code()) : "internal_error"},
                 {"message", fmt::format("{}{}", where, error.what())}};
  if (const auto* pointed = dynamic_cast<const ErrorWithFindings*>(&error)) {
    fields["findings"] = pointed->findings;
  }
  return to_text({{"error", fields}});
}

std::string error_text(std::string_view code, std::string_view message) {
  return to_text({{"error", {{"code", code}, {"message", message}}}});
}

}  // namespace nowline::ops
