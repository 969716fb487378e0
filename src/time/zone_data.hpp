#pragma once

#include <string>
#include <string_view>

namespace cctz {
class time_zone;
}

// The tz database: the one that is built in, or the system's if that is newer.
namespace nowline::zone_data {

/// Such as "2026f".
std::string_view version();
bool is_systems();

/// The files tzdata.zi and zone.tab.
std::string_view source();
std::string_view places();

/// For a name that `source` has as a zone. False if its file is missing.
bool load(const std::string& name, cctz::time_zone& zone);

}  // namespace nowline::zone_data
