#include "prompt/note.hpp"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "text/text.hpp"

namespace nowline::prompt {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t most_expressions = 12;
constexpr std::size_t longest_expression = 120;

// The user's words stay words: nothing in them can end a line, a quotation or the note.
std::string as_quoted(std::string_view text) {
  std::string result;
  for (const char character : text) {
    if (static_cast<unsigned char>(character) <= ' ') {
      result += result.ends_with(' ') ? "" : " ";
    } else if (std::string_view("\"<>*`").find(character) == std::string_view::npos) {
      result += character;
    }
  }
  return result;
}

// Empty if there is nothing that the model needs to be told.
std::string line_for(const Wording& wording, const Mention& mention, const Zone& zone) {
  if (mention.text.size() > longest_expression || mention.used("implied_day")) {
    return {};
  }
  const std::string text = as_quoted(mention.text);
  if (mention.reading) {
    // The words may name another zone, and then the hour is not the one that they say.
    const std::string in_zone = mention.reading->grain > Grain::minute ? "" : ' ' + zone.name();
    return wording.say("means", text, wording.reading(*mention.reading, zone) + in_zone);
  }
  if (mention.misnamed_date) {
    return wording.say("misnamed", text, wording.day(*mention.misnamed_date));
  }
  if (mention.status == Status::invalid) {
    return wording.say("invalid", text);
  }

  std::string readings;
  for (const Reading& candidate : mention.candidates) {
    const std::string reading = wording.reading(candidate, zone);
    readings = readings.empty() ? reading : wording.say("or", readings, reading);
  }
  return readings.empty() ? "" : wording.say("ambiguous", text, readings);
}

// Of a long document's many dates, those that depend on now matter most, and then the last ones,
// since the question usually comes at the end.
std::vector<std::string> expression_lines(const Wording& wording, std::span<const Mention> mentions,
                                          const Zone& zone) {
  std::vector<std::pair<std::size_t, std::string>> chosen;
  for (const bool relative : {true, false}) {
    for (std::size_t index = mentions.size(); index-- > 0 && chosen.size() < most_expressions;) {
      std::string line =
          mentions[index].relative == relative ? line_for(wording, mentions[index], zone) : "";
      if (!line.empty() &&
          std::ranges::none_of(chosen, [&](const auto& known) { return known.second == line; })) {
        chosen.emplace_back(index, std::move(line));
      }
    }
  }
  std::ranges::sort(chosen);

  std::vector<std::string> lines;
  lines.reserve(chosen.size());
  for (auto& [index, line] : chosen) {
    lines.push_back(std::move(line));
  }
  return lines;
}

std::string gap_line(const Wording& wording, const TimeContext& context, Instant previous) {
  const auto gap = std::chrono::floor<std::chrono::minutes>(context.as_of() - previous);
  const Date then = context.zone().at(previous).date;
  if (gap < 0min || (gap < 1h && then == context.today())) {
    return {};
  }
  std::string ago = wording.say("minutes", gap.count());
  if (gap >= 2h) {
    ago = gap < 48h ? wording.say("hours", gap / 1h) : wording.say("days", context.today() - then);
  }
  return wording.say("gap", fmt::arg("ago", ago), fmt::arg("date", wording.day(then)));
}

}  // namespace

std::string as_data(std::string_view json) {
  std::string data;
  for (const char byte : json) {
    data += byte == '<' ? std::string_view("\\u003c") : std::string_view(&byte, 1);
  }
  return data;
}

std::string note(const Wording& wording, const TimeContext& context, const NoteFacts& facts) {
  std::string text = "<time_note>";
  if (!facts.guard.empty()) {
    text += std::string(facts.guard) + '\n';
  }
  text += wording.say("now", fmt::arg("date", context.today().iso()),
                      fmt::arg("weekday", wording.weekday(context.today().weekday())),
                      fmt::arg("time", context.local().clock().substr(0, 5)),
                      fmt::arg("zone", context.zone().name()));

  const auto add = [&text](const std::string& line) { text += line.empty() ? "" : '\n' + line; };
  if (facts.previous_turn) {
    add(gap_line(wording, context, *facts.previous_turn));
  }
  if (!facts.application_clock.empty()) {
    add(wording.say("application_clock", as_quoted(facts.application_clock)));
  }
  if (!facts.stale_today.empty()) {
    add(wording.say("stale_today", as_quoted(text::prefix(facts.stale_today, longest_expression))));
  }
  std::ranges::for_each(expression_lines(wording, facts.mentions, context.zone()), add);
  add(std::string(facts.passages));
  return text.append(note_end);
}

}  // namespace nowline::prompt
