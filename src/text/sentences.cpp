#include "text/sentences.hpp"

#include <algorithm>

#include "text/text.hpp"

namespace nowline::text {
namespace {

// The length of the mark that ends a sentence, or a clause, at this byte. 0 if there is none.
std::size_t stop_at(std::string_view text, std::size_t position, bool clause) {
  const char mark = text[position];
  if (starts_character(mark) && static_cast<unsigned char>(mark) >= 0x80) {
    const std::string_view wide = text.substr(position, 3);
    return wide == "。" || wide == "？" || wide == "！" ||
                   (clause && (wide == "，" || wide == "；"))
               ? 3
               : 0;
  }
  const bool spaced = position + 1 == text.size() || text[position + 1] == ' ';
  const bool abbreviation =
      position >= 2 && (text.substr(position - 2, 2) == "vs" || text[position - 2] == '.');
  const bool stops = mark == '\n' || mark == '?' || mark == '!' ||
                     (mark == '.' && spaced && !abbreviation) ||
                     (clause && (mark == ';' || mark == ','));
  return stops ? 1 : 0;
}

std::string_view around(std::string_view text, std::size_t first, std::size_t last, bool clause) {
  constexpr std::size_t reach = 300;
  std::size_t begin = first - std::min(first, reach);
  for (std::size_t position = first; position-- > begin;) {
    if (const std::size_t size = stop_at(text, position, clause); size > 0) {
      begin = position + size;
    }
  }
  std::size_t end = std::min(text.size(), last + reach);
  for (std::size_t position = last; position < end; ++position) {
    if (const std::size_t size = stop_at(text, position, clause); size > 0) {
      end = position + size;
      break;
    }
  }
  while (begin < first && !starts_character(text[begin])) {
    ++begin;
  }
  while (end < text.size() && !starts_character(text[end])) {
    ++end;
  }
  return text.substr(begin, end - begin);
}

}  // namespace

std::string_view sentence_around(std::string_view text, std::size_t begin, std::size_t end) {
  return around(text, begin, end, false);
}

std::string_view clause_around(std::string_view text, std::size_t begin, std::size_t end) {
  return around(text, begin, end, true);
}

std::vector<std::string_view> sentences_of(std::string_view text) {
  std::vector<std::string_view> sentences;
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t size =
        std::max<std::size_t>(sentence_around(text.substr(begin), 0, 0).size(), 1);
    sentences.push_back(text.substr(begin, size));
    begin += size;
  }
  return sentences;
}

}  // namespace nowline::text
