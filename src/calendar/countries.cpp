#include "calendar/countries.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <stdexcept>
#include <vector>

#include "data/calendars_countries_txt.hpp"
#include "text/text.hpp"

namespace nowline::calendar {
namespace {

struct Country {
  std::string_view line;
  std::once_flag is_parsed;
  BusinessCalendar calendar;
};

// Takes the text up to the next separator off the front of `rest`. It may be empty.
std::string_view take_field(std::string_view& rest, char separator) {
  const std::string_view field = rest.substr(0, rest.find(separator));
  rest.remove_prefix(std::min(rest.size(), field.size() + 1));
  return field;
}

int take_number(std::string_view& rest, char separator) {
  return static_cast<int>(text::integer(take_field(rest, separator)).value());
}

std::vector<Date> take_days(std::string_view& rest, int year) {
  std::vector<Date> days;
  for (std::string_view run : text::split(take_field(rest, '/'), ',')) {
    const int first = take_number(run, '-');
    const int last = run.empty() ? first : take_number(run, '-');
    for (int day = first; day <= last; ++day) {
      days.push_back(Date::first_of(year, 1) + (day - 1));
    }
  }
  return days;
}

BusinessCalendar read_country(std::string_view line) {
  BusinessCalendar calendar;
  calendar.weekend.clear();
  for (const char digit : take_field(line, ' ')) {
    calendar.weekend.insert(Weekday(digit - '0'));
  }
  for (std::string_view fields : text::split(line, ' ')) {
    const int year = take_number(fields, '/');
    calendar.years.insert(year);
    for (const bool works : {false, true}) {
      for (const Date day : take_days(fields, year)) {
        calendar.exceptions[day] = works;
      }
    }
    for (const Date day : take_days(fields, year)) {
      calendar.unsure.insert(day);
    }
  }
  calendar.replaceable_years = calendar.years;
  return calendar;
}

std::map<std::string_view, Country> index_countries() {
  const std::vector<std::string_view> lines = text::data_lines(data::calendars_countries_txt);
  if (lines.at(0) != "version 1") {
    throw std::logic_error("unknown version of data/calendars/countries.txt");
  }
  std::map<std::string_view, Country> countries;
  for (std::size_t index = 1; index < lines.size(); ++index) {
    std::string_view line = lines[index];
    Country& country = countries[take_field(line, ' ')];
    country.line = line;
  }
  return countries;
}

}  // namespace

const BusinessCalendar* country_calendar(std::string_view code) {
  static std::map<std::string_view, Country> countries = index_countries();
  const auto found = countries.find(code);
  if (found == countries.end()) {
    return nullptr;
  }
  Country& country = found->second;
  std::call_once(country.is_parsed, [&] { country.calendar = read_country(country.line); });
  return &country.calendar;
}

}  // namespace nowline::calendar
