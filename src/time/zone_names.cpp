#include "time/zone_names.hpp"

#include <algorithm>
#include <map>

#include "data/zones_abbreviations_toml.hpp"
#include "data/zones_windows_toml.hpp"
#include "text/text.hpp"
#include "text/word_lists.hpp"
#include "time/zone_data.hpp"

namespace nowline::zone_names {
namespace {

using Index = std::map<std::string, Listed>;

// tzdata.zi has a line "Z NAME …" for each zone and "L TARGET NAME" for each other name.
Index read_database() {
  Index index;
  for (const std::string_view line : text::split(zone_data::source(), '\n')) {
    if (line.starts_with("Z ") || line.starts_with("L ")) {
      const std::vector<std::string_view> fields = text::split(line, ' ');
      const std::string_view name = fields.at(line[0] == 'Z' ? 1 : 2);
      index.emplace(text::lower(name), Listed{std::string(name), std::string(fields[1])});
    }
  }
  index.erase("factory");  // A placeholder for machines whose zone was never set.
  return index;
}

const Index& database() {
  static const Index index = read_database();
  return index;
}

WordLists read_abbreviations() {
  WordLists meanings;
  for (const auto& [words, zones] : word_lists_in(data::zones_abbreviations_toml)) {
    for (const std::string_view word : text::split(words, ' ')) {
      meanings[text::lower(word)] = zones;
    }
  }
  return meanings;
}

}  // namespace

std::optional<Listed> listed(std::string_view name) {
  const auto found = database().find(text::lower(name));
  return found == database().end() ? std::nullopt : std::optional(found->second);
}

std::optional<Listed> of_windows(std::string_view name) {
  static const WordLists zones = [] {
    WordLists by_lower_case;
    for (const auto& [own, zone] : word_lists_in(data::zones_windows_toml)) {
      by_lower_case[text::lower(own)] = zone;
    }
    return by_lower_case;
  }();
  const auto found = zones.find(text::lower(name));
  return found == zones.end() ? std::nullopt : listed(found->second.front());
}

std::vector<std::string> meanings_of(std::string_view abbreviation) {
  static const WordLists meanings = read_abbreviations();
  const auto found = meanings.find(text::lower(abbreviation));
  return found == meanings.end() ? std::vector<std::string>() : found->second;
}

std::optional<std::string> suggestion(std::string_view name) {
  std::string spelling(name);
  std::ranges::replace(spelling, ' ', '_');
  const auto city_of = [](std::string_view zone) { return zone.substr(zone.rfind('/') + 1); };
  if (const auto meanings = meanings_of(city_of(spelling)); meanings.size() == 1) {
    return meanings.front();
  }

  std::vector<std::string_view> zones;
  std::vector<std::string_view> cities;
  for (const auto& [key, zone] : database()) {
    zones.emplace_back(zone.name);
    cities.push_back(city_of(zone.name));
  }
  if (const auto zone = text::nearest(spelling, zones)) {
    return std::string(*zone);
  }
  if (const auto city = text::nearest(city_of(spelling), cities)) {
    return std::string(zones[std::ranges::find(cities, *city) - cities.begin()]);
  }
  return std::nullopt;
}

const std::map<std::string, Location, std::less<>>& locations() {
  // A line of zone.tab is a country, coordinates such as -3352+15113, and a zone.
  static const auto all = [] {
    std::map<std::string, Location, std::less<>> read;
    for (const std::string_view line : text::split(zone_data::places(), '\n')) {
      if (const auto fields = text::split(line, '\t'); fields.size() > 2 && line[0] != '#') {
        const auto degrees = static_cast<int>(text::integer(fields[1].substr(1, 2)).value_or(0));
        read.emplace(fields[2], Location{fields[1].starts_with('-') ? -degrees : degrees,
                                         std::string(fields[0])});
      }
    }
    return read;
  }();
  return all;
}

}  // namespace nowline::zone_names
