#include <algorithm>

#include "language/language.hpp"
#include "language/lexer/character.hpp"
#include "nowline/language.hpp"
#include "text/text.hpp"

namespace nowline {
namespace {

std::string dates_of(const Reading& reading, const Zone& zone, const Wording& wording) {
  const auto& [start, end] = reading.range;
  if (reading.kind == Kind::instant && reading.instants.from) {
    const LocalTime local = zone.at(*reading.instants.from);
    return local.date.iso() + ' ' + local.clock().substr(0, 5);
  }
  if (start && end) {
    return start == end ? start->iso() : wording.say("anchor_range", start->iso(), end->iso());
  }
  return start ? wording.say("anchor_from", start->iso())
               : wording.say("anchor_until", end.value_or(Date()).iso());
}

// Past the "'s" of "yesterday's", and past the marks that close Markdown emphasis.
std::size_t end_of_word(std::string_view text, std::size_t position) {
  const language::Character mark = language::character_at(text, position);
  if (mark.folded == '\'' && language::character_at(text, position + mark.size).folded == 's') {
    position += mark.size + language::character_at(text, position + mark.size).size;
  }
  return std::min(text.find_first_not_of("*_`", position), text.size());
}

// Whether a bracketed date such as "(2023-05-07" begins the text.
bool begins_with_anchor(std::string_view text) {
  text = text.substr(text.starts_with(' ') ? 1 : 0);
  const language::Character bracket = language::character_at(text, 0);
  const std::string_view date = text.substr(bracket.size, 10);
  return bracket.folded == '(' && date.size() == 10 && date[4] == '-' && date[7] == '-' &&
         std::ranges::count_if(date, text::is_digit) == 8;
}

}  // namespace

AnchoredText anchor(std::string_view text, const TimeContext& context, const Policy& policy) {
  AnchoredText result;
  std::size_t copied = 0;
  for (Mention& mention : scan(text, context, policy)) {
    const std::size_t end = end_of_word(text, mention.bytes.end);
    if (mention.bytes.begin < copied || begins_with_anchor(text.substr(end))) {
      continue;
    }
    if (mention.status != Status::resolved) {
      result.unanchored.push_back(std::move(mention));
    } else if (mention.reading && mention.relative && !mention.used("implied_day")) {
      const Wording& wording = Language::of({}, mention.text).wording();
      result.text += text.substr(copied, end - copied);
      result.text += wording.say("anchor", dates_of(*mention.reading, context.zone(), wording));
      copied = end;
    }
  }
  result.text += text.substr(copied);
  return result;
}

}  // namespace nowline
