#pragma once

#include <string>

#include "nowline/calendar.hpp"
#include "text/toml_file.hpp"

// The format of a calendar file, built in or a user's.
namespace nowline::calendar {

std::string region_of(const TomlFile& file);

/// `calendar` with the file's years and days added.
BusinessCalendar extend(BusinessCalendar calendar, const TomlFile& file);

}  // namespace nowline::calendar
