#pragma once

#include <span>

#include "nowline/zone.hpp"

// For a user whose zone is unknown. Only what holds wherever they are may be said.
namespace nowline {

/// A zone for each offset that any clocks have, but for UTC's.
std::span<const Zone> every_other_zone();

/// The first two of those. With UTC, they have every date that is today somewhere.
inline std::span<const Zone> farthest_zones() {
  return every_other_zone().first(2);
}

}  // namespace nowline
