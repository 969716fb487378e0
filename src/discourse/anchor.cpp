#include <algorithm>

#include "discourse/anchored.hpp"
#include "discourse/reader.hpp"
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

bool discourse::is_anchored(std::string_view text, std::size_t end) {
  return begins_with_anchor(text.substr(end_of_word(text, end)));
}

discourse::Insertion discourse::anchor_for(std::string_view text, const Fact& fact,
                                           const Reading& reading, const Zone& zone) {
  const Wording& wording = Language::of({}, fact.text).wording();
  return {end_of_word(text, fact.bytes.end),
          wording.say("anchor", dates_of(reading, zone, wording))};
}

std::vector<discourse::Insertion> discourse::anchors_for(std::string_view text,
                                                         std::span<const Fact> facts,
                                                         const Zone& zone) {
  std::vector<Insertion> anchors;
  for (const Fact& fact : facts) {
    const bool is_one_time =
        fact.frame == Frame::live && fact.role != Role::topic && fact.role != Role::standing;
    if (is_one_time && fact.reading && fact.relative && !fact.used("implied_day") &&
        !is_anchored(text, fact.bytes.end) &&
        (anchors.empty() || anchors.back().byte <= fact.bytes.begin)) {
      anchors.push_back(anchor_for(text, fact, *fact.reading, zone));
    }
  }
  return anchors;
}

std::string discourse::with(std::string_view text, std::span<const Insertion> insertions) {
  std::string all;
  std::size_t copied = 0;
  for (const Insertion& insertion : insertions) {
    all.append(text, copied, insertion.byte - copied).append(insertion.text);
    copied = insertion.byte;
  }
  return all.append(text, copied);
}

AnchoredText anchor(std::string_view text, const TimeContext& context, const Policy& policy) {
  using namespace discourse;
  Reader reader(context, policy, {.is_cautious = true});
  const std::span<const Fact> facts = reader.read(Speaker::user, text, context.as_of());
  AnchoredText result{with(text, anchors_for(text, facts, context.zone()))};
  for (const Fact& fact : facts) {
    if (fact.frame == Frame::live && fact.status != Status::resolved &&
        !is_anchored(text, fact.bytes.end)) {
      result.unanchored.push_back(fact);
    }
  }
  return result;
}

}  // namespace nowline
