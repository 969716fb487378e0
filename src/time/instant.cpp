#include "nowline/instant.hpp"

#include <algorithm>
#include <array>

#include <cctz/time_zone.h>
#include <fmt/format.h>

#include "nowline/date.hpp"
#include "nowline/error.hpp"
#include "nowline/zone.hpp"
#include "text/text.hpp"
#include "time/digits.hpp"

namespace nowline {
namespace {

std::optional<Instant> read(const std::string& timestamp) {
  // A year of at most four digits cannot overflow. A day's margin keeps the local date within the
  // supported years in every zone.
  Instant instant;
  static const std::array<std::string, 2> formats = {"%Y-%m-%dT%H:%M:%E*S%Ez", "%Y-%m-%dT%H:%M%Ez"};
  for (const std::string& format : formats) {
    if (timestamp.find('-', 1) <= 4 &&
        cctz::parse(format, timestamp, cctz::utc_time_zone(), &instant) &&
        instant >= (Date::first_of(Date::first_year, 1) + 1).days() &&
        instant < (Date::first_of(Date::last_year, 13) - 1).days()) {
      return instant;
    }
  }
  return std::nullopt;
}

}  // namespace

Instant parse_instant(std::string_view text) {
  std::string timestamp = text::upper(text::trim(text));
  if (timestamp.size() > 10 && timestamp[10] == ' ') {
    timestamp[10] = 'T';
  }
  if (const auto instant = read(timestamp)) {
    return *instant;
  }

  std::string_view cause = "is not a real RFC 3339 timestamp in the years 1 to 9999";
  if (read(timestamp + "Z")) {
    cause = "has no UTC offset, so it names no instant";
  } else if (read(timestamp + "T00:00Z")) {
    cause = "has no time of day and UTC offset, so it names no instant";
  }
  throw Error(ErrorCode::invalid_as_of,
              fmt::format("The as-of {} {}. Write it like 2026-03-22T16:30:00Z or "
                          "2026-03-23T00:30:00+08:00.",
                          text::quoted(text), cause));
}

std::string format_instant(Instant instant) {
  const auto day = std::chrono::floor<std::chrono::days>(instant);
  const LocalTime utc{Date(day), std::chrono::floor<std::chrono::seconds>(instant - day)};
  std::string text = utc.iso();
  constexpr std::string_view end = ".000Z";
  text.pop_back();  // The offset is one longer.
  end.copy(&text[text.size() - end.size()], end.size());
  put_digits(text, text.size() - 1, (instant - day).count() % 1000);
  return text;
}

}  // namespace nowline
