#pragma once

#include "discourse/fact.hpp"
#include "language/expression.hpp"

namespace nowline::discourse {

/// The days that a resolved mention may be about. "Five years ago" is about that year, and not
/// one day of it.
DateRange extent_of(const Fact& fact, const Policy& policy);

/// The day after so long from a day, or before it. Nothing if the amount is vague or under a day.
std::optional<Date> moved(Date day, const language::Amount& amount, int direction);

}  // namespace nowline::discourse
