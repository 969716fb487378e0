#pragma once

#include <optional>
#include <string_view>
#include <utility>

#include "nowline/date.hpp"

namespace nowline::calendar {

/// A day that comes once a year, by a rule in data/calendars/festivals.toml.
enum class Festival : int {};

std::optional<Festival> festival_named(std::string_view name);

/// Its date in a year, by the region's own rule if it has one. Nothing if it is not kept in
/// the region, or outside the years of its rule or of the Chinese calendar's table.
std::optional<Date> date_of(Festival festival, int year, std::string_view region = {});

/// Whether it has a rule for the region, or a usual one.
bool is_kept_in(Festival festival, std::string_view region);

/// The first and last year in which its rule holds, if the rule states them.
std::optional<std::pair<int, int>> years_of(Festival festival, std::string_view region);

/// Whether regions keep it on different days, as they do Mother's Day.
bool varies_by_region(Festival festival);

}  // namespace nowline::calendar
