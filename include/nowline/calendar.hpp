#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "nowline/date.hpp"

namespace nowline {

/// Which days one region works.
struct BusinessCalendar {
  /// The years whose arrangement is known.
  std::set<int> years;
  std::set<Weekday> weekend = {Weekday::saturday, Weekday::sunday};
  /// Days that break the weekly rhythm: false for a holiday, true for a make-up working day.
  std::map<Date, bool> exceptions;
  /// Days on which a holiday may fall whose date is only estimated.
  std::set<Date> unsure;
  /// The years from the built-in table of countries. A file that lists one replaces its days.
  std::set<int> replaceable_years;

  /// Nothing for a year that the calendar does not cover, and for an unsure day.
  std::optional<bool> is_business_day(Date date) const;
};

/// The built-in calendars of countries with any that the user adds. Copies are cheap, and do not
/// see each other's additions.
///
///   Calendars calendars;
///   calendars.add_file("cn-2028.toml");
///   calendars.find("CN")->is_business_day(Date::parse("2026-02-14"));  // true: a make-up day
class Calendars {
 public:
  /// Adds a calendar file's days to its region, or starts a new region. The format is in
  /// docs/expressions.md. Throws Error, naming `source` and the line, and then adds nothing.
  void add(std::string_view toml, std::string_view source);
  void add_file(const std::filesystem::path& path);

  /// Null if the region has no calendar.
  const BusinessCalendar* find(std::string_view region) const;

 private:
  std::map<std::string, std::shared_ptr<const BusinessCalendar>, std::less<>> added_;
};

}  // namespace nowline
