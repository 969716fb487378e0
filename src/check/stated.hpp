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

}  // namespace nowline::check
