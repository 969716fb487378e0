#include "json/quote.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include <simdjson.h>

#include "json/tree.hpp"

namespace nowline {

namespace {

constexpr std::size_t block_size = 8;

bool is_escaped(char byte) {
  return byte == '"' || byte == '\\' || byte == '\n';
}

// How many bytes of a block come before the first that needs care.
std::size_t plain_size(std::uint64_t block) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::uint64_t each = 0x0101010101010101;
  const auto below = [](std::uint64_t bytes, std::uint64_t limit) {
    return (bytes - limit * each) & ~bytes;
  };
  const std::uint64_t found =
      below(block, ' ') | below(block ^ ('"' * each), 1) | below(block ^ ('\\' * each), 1);
  return std::countr_zero(found & (0x80 * each)) / 8;
}

}  // namespace

// The guard and every note are quoted for each request, so the usual text takes a short way.
void append_json_string(std::string& json, std::string_view text) {
  // Room for the worst case would double a large text.
  constexpr std::size_t largest = std::size_t{64} << 10U;
  const std::size_t escapes =
      text.size() <= largest ? text.size() : std::ranges::count_if(text, is_escaped);
  const std::size_t size = json.size();
  json.resize(size + text.size() + escapes + 2);
  char* next = &json[size];
  *next++ = '"';
  bool is_usual = true;
  std::uint64_t bits = 0;
  for (std::size_t done = 0; done < text.size();) {
    if (std::uint64_t block = 0; done + block_size <= text.size()) {
      std::memcpy(&block, &text[done], block_size);
      std::memcpy(next, &block, block_size);
      const std::size_t plain = plain_size(block);
      bits |= block;
      done += plain;
      next += plain;
      if (plain == block_size) {
        continue;
      }
    }
    const char byte = text[done++];
    const auto code = static_cast<unsigned char>(byte);
    bits |= code;
    is_usual = is_usual && (code >= ' ' || byte == '\n');
    *next = '\\';
    next += is_escaped(byte) ? 1 : 0;
    *next++ = byte == '\n' ? 'n' : byte;
  }
  *next++ = '"';

  if (is_usual && ((bits & 0x8080808080808080) == 0 || simdjson::validate_utf8(text))) {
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
