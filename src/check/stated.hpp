#pragma once

#include <vector>

#include "nowline/resolution.hpp"

// Which dates a mention puts forward.
namespace nowline::check {

/// The resolved reading's range, or each candidate's.
std::vector<DateRange> ranges_of(const Resolution& resolution);

/// "March 5" has no year of its own, and takes that of whatever is being talked about.
bool lacks_year(const Mention& mention);

/// True of "March 5" and "2026-03-05", but not of "yesterday" or "Friday".
bool states_a_date(const Mention& mention);

/// In days. An open range is longer than any other.
int length_of(const DateRange& range);
DateRange moved(const DateRange& range, int months, int days = 0);

/// A day, or an ISO 8601 interval of days.
std::string spelled(const DateRange& range);
}  // namespace nowline::check
