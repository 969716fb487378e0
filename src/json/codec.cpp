#include "json/codec.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "nowline/error.hpp"
#include "text/text.hpp"

namespace nowline::json {
namespace {

[[noreturn]] void refuse(const std::string& message) {
  throw Error(ErrorCode::invalid_request, message);
}

}  // namespace

std::string As<Bytes>::to(const Bytes& bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string spelled;
  for (const char byte : bytes) {
    spelled += {digits[static_cast<unsigned char>(byte) / 16],
                digits[static_cast<unsigned char>(byte) % 16]};
  }
  return spelled;
}

Bytes As<Bytes>::from(std::string_view digits) {
  Bytes bytes;
  for (; digits.size() > 1; digits.remove_prefix(2)) {
    unsigned char byte = 0;
    std::from_chars(digits.begin(), digits.begin() + 2, byte, 16);
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

void require_fields(std::string_view owner, JsonValue object, const std::vector<Schema>& fields,
                    std::initializer_list<std::string_view> others) {
  for (const JsonValue given : object) {
    if (given && std::ranges::count(fields, given.key(), &Schema::key) +
                         std::ranges::count(others, given.key()) ==
                     0) {
      std::vector<std::string_view> keys;
      std::ranges::transform(fields, std::back_inserter(keys), &Schema::key);
      refuse(fmt::format("{} has no field {}. Its fields are: {}.", owner,
                         text::quoted(given.key()), fmt::join(keys, ", ")));
    }
  }
  for (const Schema& field : fields) {
    if (field.required && !object[field.key]) {
      refuse(fmt::format("{} needs the field \"{}\": {}.", owner, field.key, field.help));
    }
  }
}

void detail::require_type(Type type, JsonValue value, std::string_view key) {
  using enum JsonValue::Type;
  if (type == Type::string && value.is_string()) {
    return;
  }
  const std::array<std::pair<bool, std::string_view>, 8> by_type = {
      {{true, ""},
       {value.is_string(), "a string"},
       {value.integer().has_value(), "a whole number"},
       {value.type() == number, "a number"},
       {value.type() == boolean, "true or false"},
       {value.is_object(), "an object"},
       {value.is_array(), "a list"},
       {value.is_object() || value.is_string(), "an object or a string"}}};
  if (const auto [fits, expected] = by_type.at(static_cast<std::size_t>(type)); !fits) {
    constexpr std::array names = {"", "null", "boolean", "number", "string", "array", "object"};
    refuse(fmt::format("{} \"{}\" must be {}, not {}.",
                       value.key() == key ? "The field" : "Each of", key, expected,
                       names.at(static_cast<std::size_t>(value.type()))));
  }
}

std::size_t detail::choice_of(JsonValue value, const std::vector<std::string_view>& names) {
  const auto found = std::ranges::find(names, value.text());
  if (found == names.end()) {
    refuse(fmt::format("{} is not a {}. They are: {}.", text::quoted(value.text()), value.key(),
                       fmt::join(names, ", ")));
  }
  return found - names.begin();
}

// With a fraction, so that a reader which tells 1 from 1.0 always gets the same type.
void detail::write_number(std::string& json, double number) {
  const std::string digits = std::isfinite(number) ? fmt::to_string(number) : "null";
  json += digits.find_first_of(".en") == std::string::npos ? digits + ".0" : digits;
}

void detail::make_room(std::string& json, double progress) {
  constexpr std::size_t large = std::size_t{1} << 20U;
  if (json.size() < large || json.capacity() - json.size() > large / 16) {
    return;
  }
  auto expected =
      static_cast<std::size_t>(1.25 * static_cast<double>(json.size()) / std::max(progress, 1e-6));
  // The beginning may be unlike the rest.
  while (expected > 64 * json.size()) {
    expected /= 16;
  }
  json.reserve(expected);
}

// Only the white space between its tokens can hold a line break.
void detail::write_raw(std::string& json, std::string_view raw) {
  std::ranges::copy_if(raw, std::back_inserter(json),
                       [](char byte) { return byte != '\n' && byte != '\r'; });
}

void detail::begin_field(std::string& json, std::string_view name) {
  std::array<char, 48> spelled{',', '"'};
  const std::size_t end = 2 + name.copy(&spelled[2], spelled.size() - 2);
  spelled.at(end) = '"';
  spelled.at(end + 1) = ':';
  json += std::string_view(spelled.data(), end + 2).substr(json.back() == '{' ? 1 : 0);
}

void detail::begin_value(std::string& json, std::optional<std::string_view> key) {
  if (json.back() != '{' && json.back() != '[') {
    json += ',';
  }
  if (key) {
    append_json_string(json, *key);
    json += ':';
  }
}

}  // namespace nowline::json
