#include "calendar/calendar_file.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "calendar/festival.hpp"
#include "calendar/period.hpp"
#include "text/text.hpp"

namespace nowline::calendar {
namespace {

constexpr int format_version = 1;

Date read_date(const TomlFile& file, const toml::node& node) {
  const toml::date bare = node.value_or(toml::date());
  try {
    return node.is_string()
               ? Date::parse(node.value_or(""))
               : Date::parse(fmt::format("{:04}-{:02}-{:02}", bare.year, bare.month, bare.day));
  } catch (const Error& error) {
    file.fail(node.source(),
              node.is_string() ? error.what() : "Expected a date such as 2027-02-06.");
  }
}

int read_year(const TomlFile& file, const toml::node& node) {
  const std::int64_t year = file.as<std::int64_t>(node, "a year such as 2027").get();
  if (year < Date::first_year || year > Date::last_year) {
    file.fail(node.source(), "Expected a year from 1 to 9999.");
  }
  return static_cast<int>(year);
}

// Each element is a year, or a [first, last] pair.
std::set<int> read_years(const TomlFile& file, const toml::table& table, std::string_view key) {
  std::set<int> years;
  for (const toml::node* node : file.list(table, key)) {
    const toml::array* pair = node->as_array();
    const bool is_pair = pair != nullptr && pair->size() == 2;
    const int last = read_year(file, is_pair ? pair->back() : *node);
    for (int year = read_year(file, is_pair ? pair->front() : *node); year <= last; ++year) {
      years.insert(year);
    }
  }
  return years;
}

std::set<Weekday> read_weekend(const TomlFile& file) {
  std::set<Weekday> weekend;
  for (const toml::node* node : file.list(file.root(), "weekend")) {
    const auto weekday = weekday_named(node->value_or(""));
    if (!weekday) {
      file.fail(node->source(), "Expected a weekday such as \"saturday\".");
    }
    weekend.insert(*weekday);
  }
  return weekend;
}

Date substitute_for(Date holiday, std::string_view rule, const BusinessCalendar& calendar) {
  if (rule == "nearest") {
    const Weekday weekday = holiday.weekday();
    return holiday + (weekday == Weekday::saturday ? -1 : 0) + (weekday == Weekday::sunday ? 1 : 0);
  }
  // A week bounds the search even if every day is a weekend.
  for (Date day = holiday; rule == "next" && day < holiday + 7; day = day + 1) {
    if (!calendar.weekend.contains(day.weekday()) && !calendar.exceptions.contains(day)) {
      return day;
    }
  }
  return holiday;
}

void set_day(BusinessCalendar& calendar, Date day, bool works) {
  calendar.exceptions[day] = works;
  calendar.unsure.erase(day);
}

void add_years(BusinessCalendar& calendar, const std::set<int>& years) {
  for (const int year : years) {
    calendar.years.insert(year);
    if (calendar.replaceable_years.erase(year) != 0) {
      std::erase_if(calendar.exceptions, [&](const auto& day) { return day.first.year() == year; });
      std::erase_if(calendar.unsure, [&](Date day) { return day.year() == year; });
    }
  }
}

// A file that lists years of its own leaves the others of a country's table alone.
std::set<int> years_of_rules(const BusinessCalendar& calendar, const TomlFile& file) {
  std::set<int> years = calendar.years;
  if (file.root().contains("years")) {
    std::erase_if(years, [&](int year) { return calendar.replaceable_years.contains(year); });
  }
  return years;
}

void add_yearly(BusinessCalendar& calendar, const TomlFile& file, const toml::table& entry) {
  file.allow_only(entry, {"festival", "years", "except", "substitute"});
  const toml::node& name = file.required(entry, "festival");
  const auto festival = festival_named(name.value_or(""));
  if (!festival) {
    file.fail(name.source(), "Expected a name from data/calendars/festivals.toml.");
  }
  const std::string_view substitute = entry["substitute"].value_or(std::string_view("none"));
  if (substitute != "none" && substitute != "nearest" && substitute != "next") {
    file.fail(entry.source(), R"(Expected substitute to be "none", "nearest" or "next".)");
  }

  const std::string region = region_of(file);
  if (!is_kept_in(*festival, region)) {
    file.fail(name.source(), fmt::format("That festival has no date in {}.", region));
  }
  const std::set<int> excepted = read_years(file, entry, "except");
  for (const int year : entry.contains("years") ? read_years(file, entry, "years")
                                                : years_of_rules(calendar, file)) {
    if (const auto date = date_of(*festival, year, region); date && !excepted.contains(year)) {
      set_day(calendar, substitute_for(*date, substitute, calendar), false);
    }
  }
}

void add_holiday(BusinessCalendar& calendar, const TomlFile& file, const toml::table& entry) {
  file.allow_only(entry, {"name", "from", "to", "work"});
  const Date from = read_date(file, file.required(entry, "from"));
  const Date to = entry.contains("to") ? read_date(file, *entry.get("to")) : from;
  if (to < from || to - from > 366) {
    file.fail(entry.source(),
              R"(Expected "to" to be on or after "from", and within a year of it.)");
  }
  if (!calendar.years.contains(to.year()) && !calendar.years.contains(from.year())) {
    file.fail(entry.source(), "The calendar does not cover " + std::to_string(to.year()) +
                                  ". Add it to \"years\" once all of its holidays are listed.");
  }

  for (Date day = from; day <= to; day = day + 1) {
    set_day(calendar, day, false);
  }
  for (const toml::node* day : file.list(entry, "work")) {
    set_day(calendar, read_date(file, *day), true);
  }
}

}  // namespace

std::string region_of(const TomlFile& file) {
  constexpr std::string_view expected = "a region in letters, digits and hyphens, such as \"CN\"";
  const toml::node& node = file.required(file.root(), "region");
  std::string region = text::upper(text::trim(file.as<std::string>(node, expected).get()));
  const auto fits = [](char byte) {
    return text::is_letter(byte) || text::is_digit(byte) || byte == '-';
  };
  if (region.empty() || !std::ranges::all_of(region, fits)) {
    file.fail(node.source(), fmt::format("Expected {}.", expected));
  }
  return region;
}

BusinessCalendar extend(BusinessCalendar calendar, const TomlFile& file) {
  const toml::table& root = file.root();
  const toml::node& version = file.required(root, "version");
  if (version.value_or(0) != format_version) {
    file.fail(version.source(), "This release reads calendars of version 1.");
  }
  file.allow_only(root, {"version", "region", "years", "weekend", "yearly", "holidays"});

  add_years(calendar, read_years(file, root, "years"));
  if (root.contains("weekend")) {
    calendar.weekend = read_weekend(file);
  }
  for (const toml::node* entry : file.list(root, "yearly")) {
    add_yearly(calendar, file, file.as<toml::table>(*entry, "{ festival = … }"));
  }
  for (const toml::node* entry : file.list(root, "holidays")) {
    add_holiday(calendar, file, file.as<toml::table>(*entry, "{ from = …, to = … }"));
  }
  return calendar;
}

}  // namespace nowline::calendar
