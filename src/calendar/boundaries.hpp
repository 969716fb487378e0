#pragma once

#include <string>
#include <vector>

#include "nowline/zone.hpp"

namespace nowline::calendar {

struct Boundary {
  std::string name;
  Instant at;
};

/// The moments just before and after each turn of the calendar or the clocks at which applications
/// go wrong, in order. The leap day is the next one if the year has none.
std::vector<Boundary> boundaries(const Zone& zone, int year);

}  // namespace nowline::calendar
