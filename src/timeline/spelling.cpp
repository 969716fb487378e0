#include "timeline/spelling.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <string>

#include <libical/ical.h>

#include "discourse/clocks.hpp"
#include "discourse/form.hpp"
#include "text/text.hpp"

namespace nowline::timeline {
namespace {

constexpr std::size_t longest_spelling = 64;
constexpr std::string_view figures = "0123456789";

// notes_20270820.md, log-2027_08_20.txt.
std::optional<Date> date_in_name(std::string_view name, Span& bytes) {
  for (std::size_t begin = name.find("20"); begin != name.npos;
       begin = name.find("20", begin + 1)) {
    const std::string_view rest = name.substr(begin);
    const std::size_t gap = rest.size() > 4 && std::string_view("-_./").find(rest[4]) != rest.npos;
    bytes = {begin, begin + 8 + 2 * gap};
    if (bytes.end > name.size() || (begin > 0 && text::is_digit(name[begin - 1])) ||
        (bytes.end < name.size() && text::is_digit(name[bytes.end]))) {
      continue;
    }
    if (const auto day = Date::find(text::integer(rest.substr(0, 4)).value_or(0),
                                    text::integer(rest.substr(4 + gap, 2)).value_or(0),
                                    text::integer(rest.substr(6 + 2 * gap, 2)).value_or(0))) {
      return day;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Value> value_spelled(std::string_view text, const TimeContext& context,
                                   const Policy& policy) {
  const auto phrase = text.find_first_of("0123456789") != text.npos
                          ? language::phrase_of(text, policy)
                          : std::nullopt;
  if (!phrase) {
    return std::nullopt;
  }
  const language::TimeOfDay* time = discourse::time_of(*phrase);
  Value value{.implied_day = context.today()};
  if (time != nullptr && time->utc_offset) {
    value.zone = Zone::fixed(std::chrono::minutes(*time->utc_offset));
  } else if (discourse::names_zone(time)) {
    value.zone = Zone::find(time->zones);
  }
  const language::Evaluation evaluation = language::evaluate(
      *phrase->tree, phrase->root, {context.as_of(), value.zone.value_or(Zone::utc())}, policy);
  const Resolution& read = evaluation.resolution;
  const bool has_day = !evaluation.trace.has(language::Convention::implied_day);
  if (read.no_such_day && phrase->is_certain) {
    return Value{.is_impossible = true};
  }
  if (!read.reading || (has_day && read.relative) || (discourse::names_zone(time) && !value.zone) ||
      !read.reading->range.start || !read.reading->range.end ||
      (time != nullptr && (!time->clock || time->bound))) {
    return std::nullopt;
  }
  value.days = has_day ? std::optional(read.reading->range) : std::nullopt;
  value.is_interval =
      has_day && time == nullptr && phrase->as<language::node::Between>() != nullptr;
  if (time != nullptr) {
    // In a call, 3:00 is by the 24-hour clock.
    const auto clocks = discourse::clocks_of(*phrase, policy);
    const int written = time->clock->hour * 3600 + time->clock->minute * 60 + time->clock->second;
    value.clock = clocks.size() == 1 ? clocks.front().from : written;
    if (const auto& last = time->clock_end) {
      value.last_clock =
          clocks.size() == 1 ? clocks.front().until : last->hour * 3600 + last->minute * 60;
      value.days =
          has_day ? std::optional(DateRange{value.days->start, value.days->start}) : std::nullopt;
    }
  }
  return value;
}

std::optional<Value> value_in_field(std::string_view text, bool is_time, const TimeContext& context,
                                    const Policy& policy) {
  const std::string_view whole = text.substr(
      0, text.find_first_not_of(figures) == text.find('.') ? text.find('.') : text.npos);
  const auto number = text::integer(whole);
  // From 2001 to 2065.
  if (number && is_time && (whole.size() == 10 || whole.size() == 13) &&
      (text[0] == '1' || text[0] == '2')) {
    const int unit = whole.size() == 10 ? 1000 : 1;
    Value value = Value::of(Instant(Instant::duration(*number * unit)), Zone::utc());
    value.unix_unit = unit;
    return value;
  }
  const bool is_position = text.size() == 8 && text.starts_with("00:") && !is_time;  // In a video.
  const bool may_be_date = number ? is_time && text.size() == 8 : !is_position;
  return may_be_date && text.size() <= longest_spelling ? value_spelled(text, context, policy)
                                                        : std::nullopt;
}

std::optional<std::chrono::milliseconds> length_of(const language::Amount& amount) {
  using language::Unit;
  if (amount.size == 0 || amount.largest() >= Unit::day || amount.inexact || amount.up_to != 0) {
    return std::nullopt;
  }
  double seconds = 0;
  for (const auto& [count, unit] : std::span(amount.parts).first(amount.size)) {
    seconds += count * (unit == Unit::hour ? 3600 : (unit == Unit::minute ? 60 : 1));
  }
  return std::chrono::milliseconds(std::llround(std::min(seconds, 1e9) * 1000));
}

std::string with_minutes_spelled(std::string_view text) {
  const bool is_in_minutes =
      text.size() >= 2 && text.ends_with('m') && text::is_digit(text[text.size() - 2]);
  return std::string(text) + (is_in_minutes ? "in" : "");
}

std::optional<std::chrono::milliseconds> length_spelled(std::string_view text,
                                                        const Policy& policy) {
  constexpr std::size_t longest = 24;
  if (text.size() > longest || text.find_first_of(figures) == text.npos) {
    return std::nullopt;
  }
  if (text.starts_with("PT")) {
    const icaldurationtype read = icaldurationtype_from_string(std::string(text).c_str());
    const auto length = std::chrono::hours(read.hours) + std::chrono::minutes(read.minutes) +
                        std::chrono::seconds(read.seconds);
    return length.count() > 0 ? std::optional(length) : std::nullopt;
  }
  const std::string whole = with_minutes_spelled(text);
  const auto phrase = language::phrase_of(whole, policy);
  const auto* duration = phrase ? phrase->as<language::node::Duration>() : nullptr;
  return duration != nullptr ? length_of(duration->amount) : std::nullopt;
}

std::vector<Value> dates_amid(const Leaf& leaf, const TimeContext& context, const Policy& policy) {
  const Place& whole = leaf.place;
  std::vector<Value> dates;
  const auto add = [&](Span bytes, const DateRange& days) {
    dates.push_back(
        {.place = whole.part(bytes), .days = days, .key = leaf.key, .form = Value::Form::embedded});
  };
  if (Span bytes; leaf.key.all.has(Name::file)) {
    if (const auto day = date_in_name(whole.text, bytes)) {
      add(bytes, {day, day});
    }
    return dates;
  }
  for (const language::Phrase& phrase : language::phrases_in(whole.text, policy)) {
    const language::Evaluation read =
        language::evaluate(*phrase.tree, phrase.root, context, policy);
    const discourse::Form form = discourse::form_of(phrase, read);
    if (!phrase.is_doubted && read.resolution.reading &&
        read.resolution.reading->grain <= Grain::month &&
        (form == discourse::Form::calendar || form == discourse::Form::yearless_date)) {
      const auto [start, end] = read.resolution.reading->range;
      add(phrase.bytes, {start ? start : end, end ? end : start});
    }
  }
  return dates;
}

}  // namespace nowline::timeline
