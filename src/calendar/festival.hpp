#pragma once

#include <optional>
#include <string_view>

#include "nowline/date.hpp"

namespace nowline::calendar {

/// A day that comes once a year, by a rule in data/calendars/festivals.toml.
enum class Festival : int {};

std::optional<Festival> festival_named(std::string_view name);

/// Its date in a year, by the region's own rule if it has one. Nothing if the rule needs the
/// Chinese calendar outside the years of its table.
std::optional<Date> date_of(Festival festival, int year, std::string_view region = {});

/// Whether regions keep it on different days, as they do Mother's Day.
bool varies_by_region(Festival festival);

}  // namespace nowline::calendar
