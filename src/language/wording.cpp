#include "language/wording.hpp"

namespace nowline {

std::string_view Wording::weekday(Weekday weekday) const {
  return list("weekdays").at(static_cast<std::size_t>(weekday) - 1);
}

std::string Wording::day(Date date) const {
  return fmt::format("{} {}", date.iso(),
                     list("short_weekdays").at(static_cast<std::size_t>(date.weekday()) - 1));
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

}  // namespace nowline
