#pragma once

#include <optional>

#include "nowline/language.hpp"

namespace nowline::memory {

/// A message as it can be replayed now: relative words have their dates, and a statement of what
/// today was is marked as past. With no `said_at` nothing is anchored, since we never invent when
/// it was said. Doing it twice changes nothing.
std::string for_replay(std::string_view message, std::optional<Instant> said_at,
                       const TimeContext& context, const Policy& policy);

}  // namespace nowline::memory
