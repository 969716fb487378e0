#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The names that the zone database lists, and what people write in their place.
namespace nowline::zone_names {

struct Listed {
  /// In the database's own spelling.
  std::string name;
  /// Whose rules it has. Newer systems have no file for an old name such as Asia/Calcutta.
  std::string file;
};

/// For a name in any letter case.
std::optional<Listed> listed(std::string_view name);
/// For one such as "Eastern Standard Time", which has summer time too.
std::optional<Listed> of_windows(std::string_view name);

/// The zones that an abbreviation such as CST could mean, most used first. Empty for other words.
std::vector<std::string> meanings_of(std::string_view abbreviation);

/// The zone probably meant by a misspelt name or a bare city.
std::optional<std::string> suggestion(std::string_view name);

struct Location {
  /// Of its main city, in whole degrees.
  int latitude = 0;
  std::string country;
};

/// By zone. UTC and the like have none.
const std::map<std::string, Location, std::less<>>& locations();

}  // namespace nowline::zone_names
