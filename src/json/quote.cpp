#include "json/quote.hpp"

#include <algorithm>
#include <span>

#include <simdjson.h>

#include "json/tree.hpp"

namespace nowline {

namespace {

constexpr std::size_t block_size = 16;

bool is_escaped(char byte) {
  return byte == '"' || byte == '\\' || byte == '\n';
}

// With no branch and a fixed size, so that the compiler takes them all at once.
bool is_plain(std::span<const char, block_size> block) {
  unsigned char needs_care = 0;
  for (const char byte : block) {
    needs_care |= static_cast<unsigned char>(static_cast<unsigned char>(byte) < ' ') |
                  static_cast<unsigned char>(byte == '"') |
                  static_cast<unsigned char>(byte == '\\');
  }
  return needs_care == 0;
}

}  // namespace

// The guard and every note are quoted for each request, so the usual text takes a short way.
void append_json_string(std::string& json, std::string_view text) {
  // Room for the worst case would double a large text.
  constexpr std::size_t largest = std::size_t{64} << 10U;
  const std::size_t escapes =
      text.size() <= largest ? text.size() : std::ranges::count_if(text, is_escaped);
  const std::size_t size = json.size();
  json.resize(size + text.size() + escapes + 2, '\\');
  char* next = &json[size];
  *next++ = '"';
  bool is_usual = true;
  unsigned char bits = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view block = rest.substr(0, block_size);
    rest.remove_prefix(block.size());
    if (block.size() == block_size && is_plain(std::span<const char, block_size>(block))) {
      next = std::copy_n(block.begin(), block_size, next);
      continue;
    }
    for (const char byte : block) {
      const auto code = static_cast<unsigned char>(byte);
      bits |= code;
      is_usual = is_usual && (code >= ' ' || byte == '\n');
      next += is_escaped(byte) ? 1 : 0;
      *next++ = byte == '\n' ? 'n' : byte;
    }
  }
  *next++ = '"';

  if (is_usual && ((bits < 0x80 && text.size() < block_size) || simdjson::validate_utf8(text))) {
    json.resize(next - json.data());
  } else {
    json.resize(size);
    json += to_text(Json(text));
  }
}

std::string json_string(std::string_view text) {
  std::string json;
  append_json_string(json, text);
  return json;
}

}  // namespace nowline
