#pragma once

#include <string_view>

#include "nowline/calendar.hpp"

// The national calendars in data/calendars/countries.txt.
namespace nowline::calendar {

/// Null if the file has no such country. Its line is parsed when first asked for.
const BusinessCalendar* country_calendar(std::string_view code);

}  // namespace nowline::calendar
