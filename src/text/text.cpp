#include "text/text.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <numeric>

#include <fmt/format.h>
#include <simdjson.h>
#include <utf8proc.h>

#include "nowline/error.hpp"

namespace nowline::text {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char character : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t column = 1; column < row.size(); ++column) {
      const std::size_t replaced = diagonal + (character == to[column - 1] ? 0 : 1);
      diagonal = row[column];
      row[column] = std::min({replaced, row[column] + 1, row[column - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

void require_readable(std::string_view text) {
  if (text.size() > most_bytes) {
    throw Error(ErrorCode::limit_exceeded,
                fmt::format("The text has {} bytes, and the limit is {}. Send it in parts.",
                            text.size(), most_bytes));
  }
  if (simdjson::validate_utf8(text)) {
    return;
  }

  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  utf8proc_ssize_t position = 0;
  utf8proc_int32_t code = 0;
  for (utf8proc_ssize_t size = 0; size >= 0;
       size = utf8proc_iterate(bytes + position, std::ssize(text) - position, &code)) {
    position += size;
  }
  throw Error(
      ErrorCode::invalid_text,
      fmt::format("The text is not valid UTF-8 at byte {}. Convert it to UTF-8 first.", position));
}

bool is_ascii(std::string_view text) {
  std::uint64_t bits = 0;
  std::size_t done = 0;
  for (std::uint64_t eight = 0; done + sizeof eight <= text.size(); done += sizeof eight) {
    std::memcpy(&eight, &text[done], sizeof eight);
    bits |= eight;
  }
  for (const char byte : text.substr(done)) {
    bits |= static_cast<unsigned char>(byte);
  }
  return (bits & 0x8080808080808080) == 0;
}

std::size_t length(std::string_view text) {
  return is_ascii(text) ? text.size() : std::ranges::count_if(text, starts_character);
}

std::string_view prefix(std::string_view text, std::size_t bytes) {
  while (bytes > 0 && bytes < text.size() && !starts_character(text[bytes])) {
    --bytes;
  }
  return text.substr(0, bytes);
}

std::string_view suffix(std::string_view text, std::size_t bytes) {
  return text.substr(prefix(text, text.size() - std::min(text.size(), bytes)).size());
}

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& character : result) {
    if (character >= 'A' && character <= 'Z') {
      character += 'a' - 'A';
    }
  }
  return result;
}

std::string upper(std::string_view text) {
  std::string result(text);
  for (char& character : result) {
    if (character >= 'a' && character <= 'z') {
      character -= 'a' - 'A';
    }
  }
  return result;
}

std::string_view trim(std::string_view text) {
  const auto is_blank = [](char byte) {
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
  };
  while (!text.empty() && is_blank(text.front())) {
    text.remove_prefix(1);
  }
  while (!text.empty() && is_blank(text.back())) {
    text.remove_suffix(1);
  }
  return text.empty() ? std::string_view() : text;
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find(separator), text.size());
    if (const std::string_view piece = trim(text.substr(0, end)); !piece.empty()) {
      pieces.push_back(piece);
    }
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

std::vector<std::string_view> data_lines(std::string_view text) {
  std::vector<std::string_view> lines = split(text, '\n');
  std::erase_if(lines, [](std::string_view line) { return line.starts_with('#'); });
  return lines;
}

std::optional<std::int64_t> integer(std::string_view text) {
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end()) {
    return std::nullopt;
  }
  return value;
}

std::string quoted(std::string_view value) {
  const std::size_t shown = prefix(value, 80).size();
  std::string result = "\"";
  for (const char character : value.substr(0, shown)) {
    result += static_cast<unsigned char>(character) < ' ' ? ' ' : character;
  }
  return result + (shown < value.size() ? "…\"" : "\"");
}

std::optional<std::string_view> nearest(std::string_view name,
                                        const std::vector<std::string_view>& known) {
  const std::string wanted = lower(name);
  std::size_t too_far = wanted.size() < 5 ? 2 : 3;
  std::optional<std::string_view> best;
  for (const std::string_view candidate : known) {
    if (wanted.size() >= candidate.size() + too_far) {
      continue;
    }
    if (const std::size_t distance = edit_distance(wanted, lower(candidate)); distance < too_far) {
      too_far = distance;
      best = candidate;
    }
  }
  return best;
}

std::size_t common_size(std::string_view one, std::string_view other) {
  // Whole blocks are compared many bytes at once, which std::mismatch does not do.
  const std::size_t most = std::min(one.size(), other.size());
  std::size_t size = 0;
  for (const std::size_t block : {2048, 64}) {
    while (size + block <= most && one.substr(size, block) == other.substr(size, block)) {
      size += block;
    }
  }
  while (size < most && one[size] == other[size]) {
    ++size;
  }
  return size;
}

}  // namespace nowline::text
