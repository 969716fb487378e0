#include "prompt/wording.hpp"

#include "data/prompt_en.hpp"
#include "data/prompt_zh.hpp"
#include "nowline/language.hpp"
#include "time/text.hpp"

namespace nowline::prompt {

Wording::Wording(std::string_view file) {
  for (const std::string_view line : text::data_lines(file)) {
    const std::size_t colon = line.find(": ");
    sentences_[line.substr(0, colon)] = line.substr(colon + 2);
  }
  weekdays_ = text::split(sentences_.at("weekdays"), ' ');
  short_weekdays_ = text::split(sentences_.at("short_weekdays"), ' ');
}

const Wording& Wording::english() {
  static const Wording wording(data::prompt_en);
  return wording;
}

const Wording& Wording::chinese() {
  static const Wording wording(data::prompt_zh);
  return wording;
}

const Wording& Wording::of(const Locale& locale, std::string_view text) {
  return (locale.language.empty() ? is_chinese(text) : locale.language == "zh") ? chinese()
                                                                                : english();
}

std::string_view Wording::weekday(Weekday weekday) const {
  return weekdays_.at(static_cast<std::size_t>(weekday) - 1);
}

std::string Wording::day(Date date) const {
  return fmt::format("{} {}", date.iso(),
                     short_weekdays_.at(static_cast<std::size_t>(date.weekday()) - 1));
}

std::string Wording::ends(const std::string& start, const std::string& end) const {
  if (start.empty() || end.empty()) {
    return start.empty() ? say("until", end) : say("from", start);
  }
  return start == end ? start : say("range", start, end);
}

std::string Wording::range(const DateRange& range) const {
  return ends(range.start ? day(*range.start) : "", range.end ? day(*range.end) : "");
}

std::string Wording::reading(const Reading& reading, const Zone& zone) const {
  // A part of the day has only conventional hours, which a model should not take as stated.
  if (reading.grain > Grain::minute) {
    return range(reading.range);
  }
  const auto time = [&](const std::optional<Instant>& instant) {
    return instant ? day(zone.at(*instant).date) + ' ' + zone.at(*instant).clock().substr(0, 5)
                   : "";
  };
  return reading.kind == Kind::instant
             ? time(reading.instants.from)
             : ends(time(reading.instants.from), time(reading.instants.until));
}

}  // namespace nowline::prompt
