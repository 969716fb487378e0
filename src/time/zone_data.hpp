#pragma once

#include <string_view>

// The tz database: the one that is built in, or the system's if that is newer.
namespace nowline::zone_data {

/// Such as "2026f".
std::string_view version();
bool is_systems();

/// The files tzdata.zi and zone.tab.
std::string_view source();
std::string_view places();

}  // namespace nowline::zone_data
