#include "calendar/festival.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "calendar/lunar.hpp"
#include "calendar/period.hpp"
#include "data/calendars_festivals.hpp"
#include "time/text.hpp"

namespace nowline::calendar {
namespace {

struct Rule {
  std::string_view kind;
  std::vector<int> numbers;
  int offset = 0;
};

struct Entry {
  std::string_view name;
  std::map<std::string_view, Rule> rules;  // By region; the usual rule has the empty one.
};

Rule read_rule(std::string_view spelling) {
  const std::vector<std::string_view> sides = text::split(spelling, ',');
  const std::vector<std::string_view> words = text::split(sides.at(0), ' ');
  const auto number = [](std::string_view word) {
    const auto weekday = weekday_named(word);
    return weekday ? static_cast<int>(*weekday) : std::stoi(std::string(word));
  };

  Rule rule{.kind = words.at(0), .offset = sides.size() > 1 ? number(sides[1]) : 0};
  std::transform(words.begin() + 1, words.end(), std::back_inserter(rule.numbers), number);
  return rule;
}

std::vector<Entry> read_table() {
  std::vector<Entry> entries;
  for (const std::string_view line : text::data_lines(data::calendars_festivals)) {
    const std::vector<std::string_view> sides = text::split(line, ':');
    const std::vector<std::string_view> words = text::split(sides.at(0), ' ');
    if (words.size() == 1) {
      entries.push_back({words[0], {{"", read_rule(sides.at(1))}}});
    }
    for (std::size_t region = 1; region < words.size(); ++region) {
      entries.back().rules[words[region]] = read_rule(sides.at(1));
    }
  }
  return entries;
}

const std::vector<Entry>& table() {
  static const std::vector<Entry> entries = read_table();
  return entries;
}

// The Gregorian computus: the Sunday after the ecclesiastical full moon.
Date easter(int year) {
  const int century = year / 100;
  const int cycle = year % 19;
  int to_full_moon = (19 * cycle + 15 + century - century / 4 - (8 * century + 13) / 25) % 30;
  if (to_full_moon == 29 || (to_full_moon == 28 && cycle > 10)) {
    --to_full_moon;
  }
  return (Date::first_of(year, 3) + 21 + to_full_moon).on_or_after(Weekday::sunday);
}

std::optional<Date> apply(const Rule& rule, int year) {
  const std::vector<int>& numbers = rule.numbers;
  if (rule.kind == "fixed") {
    return Date::find(year, numbers.at(0), numbers.at(1));
  }
  if (rule.kind == "weekday") {
    const Period month = period_of(Unit::month, Date::first_of(year, numbers.at(0)), 0, {});
    return nth_weekday(Weekday(numbers.at(1)), numbers.at(2), month);
  }
  if (rule.kind == "easter") {
    return easter(year);
  }
  if (rule.kind == "term") {
    return solar_term(year, numbers.at(0));
  }
  if (rule.kind == "lunar") {
    // A festival of the twelfth month leads up to this year's New Year.
    const auto month = lunar_month(numbers.at(0) == 12 ? year - 1 : year, numbers.at(0), false);
    return month ? std::optional(month->first + numbers.at(1) - 1) : std::nullopt;
  }
  throw std::logic_error("unknown kind of festival rule: " + std::string(rule.kind));
}

}  // namespace

std::optional<Festival> festival_named(std::string_view name) {
  const auto found = std::ranges::find(table(), name, &Entry::name);
  return found == table().end() ? std::nullopt : std::optional(Festival(found - table().begin()));
}

std::optional<Date> date_of(Festival festival, int year, std::string_view region) {
  const auto& rules = table().at(static_cast<std::size_t>(festival)).rules;
  const Rule& rule = rules.at(rules.contains(region) ? region : "");
  const auto date = apply(rule, year);
  return date ? std::optional(*date + rule.offset) : std::nullopt;
}

bool varies_by_region(Festival festival) {
  return table().at(static_cast<std::size_t>(festival)).rules.size() > 1;
}

}  // namespace nowline::calendar
