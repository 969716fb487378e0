#include "calendar/festival.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "calendar/lunar.hpp"
#include "calendar/period.hpp"
#include "data/calendars_festivals_toml.hpp"
#include "text/toml_file.hpp"

namespace nowline::calendar {
namespace {

struct Rule {
  std::string kind;
  std::vector<int> numbers;
  int offset = 0;
  int if_sunday = 0;
  int if_pentecost = 0;
  std::optional<std::pair<int, int>> years;
  std::vector<Date> moved;
};

struct Entry {
  std::string name;
  /// By region, or "usual".
  std::map<std::string, Rule, std::less<>> rules;
};

Rule read_rule(const toml::table& fields) {
  Rule rule{.offset = fields["plus"].value_or(0),
            .if_sunday = fields["if_sunday"].value_or(0),
            .if_pentecost = fields["if_pentecost"].value_or(0)};
  for (const auto& [key, value] : fields) {
    const toml::array* numbers = value.as_array();
    if (key == "years") {
      rule.years = {numbers->front().value_or(0), numbers->back().value_or(0)};
    } else if (key == "moved") {
      for (const toml::node& node : *numbers) {
        const toml::date day = node.value_or(toml::date());
        rule.moved.push_back(Date::first_of(day.year, day.month) + (day.day - 1));
      }
    } else if (numbers != nullptr) {
      rule.kind = key.str();
      for (const toml::node& number : *numbers) {
        const auto weekday = weekday_named(number.value_or(""));
        rule.numbers.push_back(weekday ? static_cast<int>(*weekday) : number.value_or(0));
      }
    }
  }
  return rule;
}

const std::vector<Entry>& table() {
  static const std::vector<Entry> entries = [] {
    std::vector<Entry> read;
    const toml::table file = toml::parse(data::calendars_festivals_toml);
    for (const auto& [name, own] : file) {
      Entry& entry = read.emplace_back(Entry{std::string(name.str())});
      const auto other = (*own.as_table())["regions_of"].value<std::string_view>();
      for (const auto& [region, rule] : *(other ? file.at(*other) : own).as_table()) {
        if (!other || region != "usual") {
          entry.rules.emplace(region.str(), read_rule(*rule.as_table()));
        }
      }
    }
    return read;
  }();
  return entries;
}

const Rule* rule_for(Festival festival, std::string_view region) {
  const auto& rules = table().at(static_cast<std::size_t>(festival)).rules;
  const auto found = rules.find(rules.contains(region) ? region : "usual");
  return found != rules.end() ? &found->second : nullptr;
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
  if (rule.kind == "nth") {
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
  throw std::logic_error("unknown kind of festival rule: " + rule.kind);
}

}  // namespace

std::optional<Festival> festival_named(std::string_view name) {
  const auto found = std::ranges::find(table(), name, &Entry::name);
  return found == table().end() ? std::nullopt : std::optional(Festival(found - table().begin()));
}

std::optional<Date> date_of(Festival festival, int year, std::string_view region) {
  const Rule* rule = rule_for(festival, region);
  if (rule == nullptr ||
      (rule->years && (year < rule->years->first || year > rule->years->second))) {
    return std::nullopt;
  }
  if (const auto moved = std::ranges::find(rule->moved, year, &Date::year);
      moved != rule->moved.end()) {
    return *moved;
  }
  const auto base = apply(*rule, year);
  if (!base) {
    return std::nullopt;
  }
  const Date date = *base + rule->offset;
  return date + (date.weekday() == Weekday::sunday ? rule->if_sunday : 0) +
         (date == easter(year) + 49 ? rule->if_pentecost : 0);
}

bool is_kept_in(Festival festival, std::string_view region) {
  return rule_for(festival, region) != nullptr;
}

std::optional<std::pair<int, int>> years_of(Festival festival, std::string_view region) {
  const Rule* rule = rule_for(festival, region);
  return rule != nullptr ? rule->years : std::nullopt;
}

bool varies_by_region(Festival festival) {
  return table().at(static_cast<std::size_t>(festival)).rules.size() > 1;
}

}  // namespace nowline::calendar
