#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The few string operations that names, data files and error messages need.
namespace nowline::text {

constexpr bool is_digit(char32_t character) {
  return character >= '0' && character <= '9';
}

constexpr bool is_letter(char32_t character) {
  return (character | 0x20U) >= 'a' && (character | 0x20U) <= 'z';
}

/// Whether a byte of UTF-8 begins a character.
constexpr bool starts_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U;
}

constexpr std::size_t most_bytes = std::size_t{64} << 20U;
/// Throws Error, naming the byte, unless the text is UTF-8 of at most that many.
void require_readable(std::string_view text);

bool is_ascii(std::string_view text);
/// How many code points a text of UTF-8 has.
std::size_t length(std::string_view text);
/// At most so many bytes from its start, cut between characters.
std::string_view prefix(std::string_view text, std::size_t bytes);

/// Likewise from its end.
std::string_view suffix(std::string_view text, std::size_t bytes);
std::string lower(std::string_view text);
std::string upper(std::string_view text);
std::string_view trim(std::string_view text);

/// Without the mark that Windows editors put at the start of a file.
std::string_view without_byte_order_mark(std::string_view text);

/// The trimmed pieces that are not empty.
std::vector<std::string_view> split(std::string_view text, char separator);

/// The lines of a data file, without blank ones and # comments.
std::vector<std::string_view> data_lines(std::string_view text);

/// Nothing unless the whole text is a decimal integer.
std::optional<std::int64_t> integer(std::string_view text);

/// A user's value as it may appear in a message: quoted, on one line, and cut short if long.
std::string quoted(std::string_view value);

/// The known name that is a typing slip away from `name`, if any. Ignores letter case.
std::optional<std::string_view> nearest(std::string_view name,
                                        const std::vector<std::string_view>& known);

/// How many bytes two texts have in common at their beginning.
std::size_t common_size(std::string_view one, std::string_view other);

}  // namespace nowline::text
