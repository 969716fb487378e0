#include "json/quote.hpp"

#include <algorithm>

#include <simdjson.h>

#include "json/tree.hpp"

namespace nowline {

// The guard and every note are quoted for each request, so the usual text takes a short way.
void append_json_string(std::string& json, std::string_view text) {
  // With no branch, so that the compiler can take many bytes at once.
  unsigned char needs_care = 0;
  for (const char byte : text) {
    needs_care |= static_cast<unsigned char>(static_cast<signed char>(byte) < ' ') |
                  static_cast<unsigned char>(byte == '"') |
                  static_cast<unsigned char>(byte == '\\');
  }
  if (needs_care == 0) {
    (json += '"').append(text) += '"';
    return;
  }

  const auto is_rare = [](char byte) {
    return static_cast<unsigned char>(byte) < ' ' && byte != '\n';
  };
  if (std::ranges::any_of(text, is_rare) || !simdjson::validate_utf8(text)) {
    json += to_text(Json(text));
    return;
  }

  std::size_t size = json.size();
  json.resize(size + 2 * text.size() + 2, '\\');
  json[size++] = '"';
  for (const char byte : text) {
    size += byte == '"' || byte == '\\' || byte == '\n' ? 1 : 0;
    json[size++] = byte == '\n' ? 'n' : byte;
  }
  json[size++] = '"';
  json.resize(size);
}

std::string json_string(std::string_view text) {
  std::string json;
  append_json_string(json, text);
  return json;
}

}  // namespace nowline
