#include "prompt/note.hpp"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "language/lexer/character.hpp"
#include "text/text.hpp"
#include "time/every_zone.hpp"

namespace nowline::prompt {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t most_lines = 6;
constexpr std::size_t longest_expression = 120;

// The user's words stay words: nothing in them can end a line, a quotation or the note.
std::string as_quoted(std::string_view text) {
  std::string result;
  for (std::size_t position = 0; position < text.size();) {
    const language::Character character = language::character_at(text, position);
    if (character.is_blank() || character.folded < ' ') {
      result += result.ends_with(' ') ? "" : " ";
    } else if (std::u32string_view(U"\"“”<>*`").find(character.folded) ==
               std::u32string_view::npos) {
      result += text.substr(position, character.size);
    }
    position += character.size;
  }
  return result;
}

std::string time_in(const Wording& wording, Instant instant, const Zone& zone) {
  const LocalTime local = zone.at(instant);
  return wording.day(local.date) + ' ' + local.clock().substr(0, 5);
}

// Nobody needs the weekdays on which a month begins and ends.
std::string dates_of(const Wording& wording, const Reading& reading, const Zone& zone) {
  const auto& [start, end] = reading.range;
  constexpr int four_weeks = 27;
  return start && end && *end - *start >= four_weeks && reading.grain >= Grain::day
             ? wording.say("range", start->iso(), end->iso())
             : wording.reading(reading, zone);
}

std::string schedule_line(const Wording& wording, const std::string& words,
                          const Schedule& schedule, const Zone& zone) {
  std::vector<std::string> next;
  for (const Reading& reading :
       std::span(schedule.next).first(std::min<std::size_t>(schedule.next.size(), 3))) {
    next.push_back(wording.reading(reading, zone));
  }
  const std::string cron = schedule.cron.empty() ? "" : "; cron " + schedule.cron;
  return wording.say("repeats", words, fmt::format("{}", fmt::join(next, ", "))) +
         fmt::format(" (RRULE {}{}{})", schedule.rrule, cron,
                     schedule.zone.empty() ? "" : "; " + schedule.zone);
}

std::string line_for(const Wording& wording, const discourse::Fact& fact, const Zone& zone) {
  const std::string words = as_quoted(fact.words);
  if (fact.schedule) {
    return schedule_line(wording, words, *fact.schedule, zone);
  }
  if (fact.misnamed_date) {
    return wording.say("misnamed", words, wording.day(*fact.misnamed_date));
  }
  if (fact.status == Status::invalid) {
    return wording.say("invalid", words);
  }
  if (!fact.reading) {
    std::string readings;
    for (const Reading& candidate : fact.candidates) {
      const std::string reading = dates_of(wording, candidate, zone);
      readings = readings.empty() ? reading : wording.say("or", readings, reading);
    }
    return wording.say("ambiguous", words, readings);
  }
  const std::string in_zone = fact.is_in_other_zone ? ' ' + zone.name() : "";
  const std::string line =
      wording.say("means", words, dates_of(wording, *fact.reading, zone) + in_zone);
  return fact.footing.written_at
             ? wording.say("written", line, zone.at(*fact.footing.written_at).date.iso())
             : line;
}

// Of a long message's many times, the speaker's own matter most, and then the last ones, since
// the question usually comes at the end.
std::vector<std::string> fact_lines(const Wording& wording, std::span<const discourse::Fact> facts,
                                    const Zone& zone) {
  std::vector<std::pair<std::size_t, std::string>> chosen;
  for (const bool live : {true, false}) {
    for (std::size_t index = facts.size(); index-- > 0 && chosen.size() < most_lines;) {
      const discourse::Fact& fact = facts[index];
      if (fact.omission || (fact.frame == discourse::Frame::live) != live ||
          fact.words.size() > longest_expression) {
        continue;
      }
      std::string line = line_for(wording, fact, zone);
      if (std::ranges::none_of(chosen, [&](const auto& known) { return known.second == line; })) {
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

struct SumLine {
  const Wording& wording;
  const Zone& own_zone;

  std::string days(calendar::Period period) const {
    return wording.range({period.first, period.last});
  }

  std::string operator()(const discourse::Count& count) const {
    using calendar::Unit;
    const auto [first, last] = count.days;
    const int length = last - first + (count.is_inclusive ? 1 : 0);
    std::string amount = length == 1 ? wording.say("count_day") : wording.say("count_days", length);
    if (count.unit == Unit::business_day) {
      amount = wording.say(count.region.empty() ? "weekdays_only" : "business_days",
                           count.business_days, count.region) +
               (count.is_inclusive ? "" : wording.say("after_first"));
    } else if (count.exact && (count.unit == Unit::hour || *count.exact < 48h)) {
      amount = wording.say("count_hours", *count.exact / 1h, count.exact->count() % 60);
    } else if (count.unit == Unit::week) {
      amount = wording.say("in_weeks", amount, length / 7, length % 7);
    } else if (count.unit == Unit::month) {
      int months = (last.year() - first.year()) * 12 + last.month() - first.month();
      months -= first.plus_months(months) > last ? 1 : 0;
      amount = wording.say("in_months", amount, months / 12, months % 12,
                           last - first.plus_months(months));
    }
    if (count.is_between && !count.is_inclusive && count.unit == Unit::day && !count.exact) {
      amount = wording.say("or_both_ends", amount, length + 1);
    }
    return wording.say("count", days(count.days), amount);
  }
  std::string operator()(const discourse::Age& age) const {
    const std::string years =
        age.least == age.most ? std::to_string(age.least) : wording.say("or", age.least, age.most);
    return wording.say("age", fmt::arg("on", age.on.iso()), fmt::arg("years", years));
  }
  std::string operator()(const discourse::Clocks& clocks) const {
    std::vector<std::string> times;
    times.reserve(clocks.zones.size());
    for (const Zone& zone : clocks.zones) {
      times.push_back(time_in(wording, clocks.at, zone) + ' ' + zone.name());
    }
    const std::string all = fmt::format("{}", fmt::join(times, " = "));
    return clocks.is_now ? wording.say("now_there", all) : all;
  }
  std::string operator()(const discourse::SamePart& part) const {
    const auto bare = [this](calendar::Period period) {
      return wording.say("range", period.first.iso(), period.last.iso());
    };
    return wording.say("same_part", bare(part.own), bare(part.other));
  }
  std::string operator()(const discourse::Agreed& agreed) const {
    return wording.say("means", as_quoted(text::prefix(agreed.words, longest_expression)),
                       dates_of(wording, agreed.reading, own_zone));
  }
  std::string operator()(const discourse::Due& due) const {
    return wording.say("counted",
                       fmt::arg("words", as_quoted(text::prefix(due.words, longest_expression))),
                       fmt::arg("event", due.event), fmt::arg("due", due.due));
  }
  std::string operator()(const discourse::Gaps& gaps) const {
    std::vector<std::string> stretches;
    stretches.reserve(gaps.stretches.size());
    for (const auto& [from, until] : gaps.stretches) {
      stretches.push_back(
          fmt::format("{:.5}–{:.5}", own_zone.at(from).clock(), own_zone.at(until).clock()));
    }
    return wording.say("gaps", wording.day(gaps.day), fmt::to_string(fmt::join(stretches, ", ")));
  }
  std::string operator()(const discourse::Offset& offset) const {
    return wording.say("other_stamps", LocalTime{.utc_offset = offset.from_utc}.offset());
  }
};

std::vector<std::string> lines_in_zone(const Wording& wording,
                                       std::span<const discourse::Fact> facts,
                                       std::span<const discourse::Sum> sums, const Zone& zone) {
  std::vector<std::string> lines = fact_lines(wording, facts, zone);
  for (const discourse::Sum& sum : sums) {
    lines.push_back(std::visit(SumLine{wording, zone}, sum));
  }
  return lines;
}

std::string gap_line(const Wording& wording, const TimeContext& context, Instant previous,
                     bool knows_zone) {
  const auto gap = std::chrono::floor<std::chrono::minutes>(context.as_of() - previous);
  const Date then = context.zone().at(previous).date;
  if (gap < 0min || (gap < 1h && (then == context.today() || !knows_zone))) {
    return {};
  }
  std::string ago = wording.say("minutes", gap.count());
  if (gap >= 2h) {
    ago = gap < 48h ? wording.say("hours", gap / 1h)
                    : wording.say("days", knows_zone ? context.today() - then : gap / 24h);
  }
  return wording.say(knows_zone ? "gap" : "undated_gap", fmt::arg("ago", ago),
                     fmt::arg("date", wording.day(then)));
}

}  // namespace

void NoteFacts::set_zone_unknown(const std::function<discourse::Understanding(const Zone&)>& read) {
  knows_zone = false;
  if (!sums.empty() || std::ranges::any_of(facts, [](const auto& one) { return !one.omission; })) {
    for (const Zone& zone : farthest_zones()) {
      elsewhere.emplace_back(zone, read(zone));
    }
  }
}

std::string as_data(std::string_view json) {
  std::string data;
  for (const char byte : json) {
    data += byte == '<' ? std::string_view("\\u003c") : std::string_view(&byte, 1);
  }
  return data;
}

std::vector<std::string> lines_of(const Wording& wording, const Zone& zone,
                                  const NoteFacts& facts) {
  std::vector<std::string> lines = lines_in_zone(wording, facts.facts, facts.sums, zone);
  for (const auto& [other, read] : facts.elsewhere) {
    std::erase_if(lines,
                  [there = lines_in_zone(wording, read.facts, read.sums, other)](const auto& line) {
                    return std::ranges::find(there, line) == there.end();
                  });
  }
  return lines;
}

std::string note(const Wording& wording, const TimeContext& context, const NoteFacts& facts) {
  return note(wording, context, facts, lines_of(wording, context.zone(), facts));
}

std::string note(const Wording& wording, const TimeContext& context, const NoteFacts& facts,
                 std::span<const std::string> lines) {
  std::string text = "<time_note>";
  if (!facts.guard.empty()) {
    text += std::string(facts.guard) + '\n';
  }
  text += wording.say("now", fmt::arg("date", context.today().iso()),
                      fmt::arg("weekday", wording.weekday(context.today().weekday())),
                      fmt::arg("time", context.local().clock().substr(0, 5)),
                      fmt::arg("zone", context.zone().name()));
  text += facts.knows_zone ? "" : wording.say("unknown_zone");

  const auto add = [&text](const std::string& line) { text += line.empty() ? "" : '\n' + line; };
  if (facts.previous_turn) {
    add(gap_line(wording, context, *facts.previous_turn, facts.knows_zone));
  }
  if (!facts.application_clock.empty()) {
    add(wording.say("application_clock", as_quoted(facts.application_clock)));
  }
  if (!facts.stale_today.empty()) {
    add(wording.say("stale_today", as_quoted(text::prefix(facts.stale_today, longest_expression))));
  }
  std::ranges::for_each(lines, add);
  add(std::string(facts.passages));
  return text.append(note_end);
}

}  // namespace nowline::prompt
