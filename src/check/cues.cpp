#include "check/cues.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <string>

#include "data/check_cues_toml.hpp"
#include "text/text.hpp"

namespace nowline::check {
namespace {

const CueTable& table() {
  static const CueTable read(data::check_cues_toml);
  return read;
}

bool is_word_at(std::string_view text, std::size_t position, std::string_view cue) {
  const std::size_t end = position + cue.size();
  const bool runs_back =
      position > 0 && text::is_letter(cue.front()) && text::is_letter(text[position - 1]);
  const bool runs_on =
      end < text.size() && text::is_letter(cue.back()) && text::is_letter(text[end]);
  return !runs_back && !runs_on;
}

// The length of the mark that ends a sentence, or a clause, at this byte. 0 if there is none.
std::size_t stop_at(std::string_view text, std::size_t position, bool clause) {
  const char mark = text[position];
  if (text::starts_character(mark) && static_cast<unsigned char>(mark) >= 0x80) {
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

std::string_view around(std::string_view text, Span bytes, bool clause) {
  constexpr std::size_t reach = 300;
  std::size_t begin = bytes.begin - std::min(bytes.begin, reach);
  for (std::size_t position = bytes.begin; position-- > begin;) {
    if (const std::size_t size = stop_at(text, position, clause); size > 0) {
      begin = position + size;
    }
  }
  std::size_t end = std::min(text.size(), bytes.end + reach);
  for (std::size_t position = bytes.end; position < end; ++position) {
    if (const std::size_t size = stop_at(text, position, clause); size > 0) {
      end = position + size;
      break;
    }
  }
  return text.substr(begin, end - begin);
}

}  // namespace

std::string folded(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, char>, 5> plain_forms = {
      {{"\u00A0", ' '}, {"\u2009", ' '}, {"\u202F", ' '}, {"\u3000", ' '}, {"’", '\''}}};
  std::string plain;
  while (!text.empty()) {
    const auto* form =
        static_cast<unsigned char>(text.front()) < 0xC2
            ? plain_forms.end()
            : std::ranges::find_if(
                  plain_forms, [text](const auto& one) { return text.starts_with(one.first); });
    plain += form == plain_forms.end() ? text.front() : form->second;
    text.remove_prefix(form == plain_forms.end() ? 1 : form->first.size());
  }
  return text::lower(plain);
}

bool holds(std::string_view text, std::string_view cue) {
  const bool at_start = cue.starts_with('^');
  cue.remove_prefix(at_start ? 1 : 0);
  for (auto position = text.find(cue); position != std::string_view::npos;
       position = text.find(cue, position + 1)) {
    const std::size_t before =
        position == 0 ? std::string_view::npos : text.find_last_not_of(' ', position - 1);
    const bool begins_clause = before == std::string_view::npos || !text::is_letter(text[before]);
    if (is_word_at(text, position, cue) && (!at_start || begins_clause)) {
      return true;
    }
  }
  return false;
}

bool CueTable::in(std::string_view text, std::string_view kind) const {
  const std::string lower = folded(text);
  return std::ranges::any_of(of(kind),
                             [&lower](std::string_view cue) { return holds(lower, cue); });
}

bool CueTable::is(std::string_view words, std::string_view kind) const {
  return std::ranges::find(of(kind), words) != of(kind).end();
}

std::string_view CueTable::before(std::string_view text, Span bytes, std::string_view kind) const {
  constexpr std::size_t longest_cue = 32;
  const std::size_t begin = bytes.begin - std::min(bytes.begin, longest_cue);
  std::string lead = folded(text.substr(begin, bytes.begin - begin));
  lead.erase(lead.find_last_not_of(" *") + 1);
  const auto found = std::ranges::find_if(of(kind), [&lead](std::string_view cue) {
    return lead.ends_with(cue) && is_word_at(lead, lead.size() - cue.size(), cue);
  });
  return found == of(kind).end() ? std::string_view() : *found;
}

const std::vector<std::string>& cues(std::string_view kind) {
  return table().of(kind);
}

bool has_cue(std::string_view text, std::string_view kind) {
  return table().in(text, kind);
}

bool is_cue(std::string_view words, std::string_view kind) {
  return table().is(words, kind);
}

bool follows_cue(std::string_view text, Span bytes, std::string_view kind) {
  return !table().before(text, bytes, kind).empty();
}

std::string_view sentence_around(std::string_view text, Span bytes) {
  return around(text, bytes, false);
}

std::vector<std::string_view> sentences_of(std::string_view text) {
  std::vector<std::string_view> sentences;
  for (std::size_t begin = 0; begin < text.size();) {
    std::size_t size = std::max<std::size_t>(sentence_around(text.substr(begin), {}).size(), 1);
    while (begin + size < text.size() && !text::starts_character(text[begin + size])) {
      ++size;
    }
    sentences.push_back(text.substr(begin, size));
    begin += size;
  }
  return sentences;
}

std::string_view clause_around(std::string_view text, Span bytes) {
  return around(text, bytes, true);
}

}  // namespace nowline::check
