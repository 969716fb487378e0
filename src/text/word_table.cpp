#include "text/word_table.hpp"

#include <algorithm>
#include <array>

#include "text/text.hpp"

namespace nowline::text {
namespace {

bool is_word_at(std::string_view text, std::size_t position, std::string_view cue) {
  const std::size_t end = position + cue.size();
  const bool runs_back = position > 0 && is_letter(cue.front()) && is_letter(text[position - 1]);
  const bool runs_on = end < text.size() && is_letter(cue.back()) && is_letter(text[end]);
  return !runs_back && !runs_on;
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
  return lower(plain);
}

bool holds(std::string_view text, std::string_view cue) {
  const bool at_start = cue.starts_with('^');
  cue.remove_prefix(at_start ? 1 : 0);
  for (auto position = text.find(cue); position != std::string_view::npos;
       position = text.find(cue, position + 1)) {
    const std::size_t before =
        position == 0 ? std::string_view::npos : text.find_last_not_of(' ', position - 1);
    const bool begins_clause = before == std::string_view::npos || !is_letter(text[before]);
    if (is_word_at(text, position, cue) && (!at_start || begins_clause)) {
      return true;
    }
  }
  return false;
}

bool WordTable::in(std::string_view text, std::string_view kind) const {
  const std::string lower = folded(text);
  return std::ranges::any_of(of(kind),
                             [&lower](std::string_view cue) { return holds(lower, cue); });
}

bool WordTable::is(std::string_view words, std::string_view kind) const {
  return std::ranges::find(of(kind), words) != of(kind).end();
}

std::string_view WordTable::before(std::string_view text, std::size_t end,
                                   std::string_view kind) const {
  constexpr std::size_t longest_cue = 32;
  const std::size_t begin = end - std::min(end, longest_cue);
  std::string lead = folded(text.substr(begin, end - begin));
  lead.erase(lead.find_last_not_of(" *") + 1);
  const auto found = std::ranges::find_if(of(kind), [&lead](std::string_view cue) {
    return lead.ends_with(cue) && is_word_at(lead, lead.size() - cue.size(), cue);
  });
  return found == of(kind).end() ? std::string_view() : *found;
}

}  // namespace nowline::text
