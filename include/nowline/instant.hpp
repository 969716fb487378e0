#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace nowline {

/// A point in time, the same in every zone.
using Instant = std::chrono::sys_time<std::chrono::milliseconds>;

/// Reads an RFC 3339 timestamp such as "2026-03-23T00:30:00+08:00"; the seconds are optional.
/// Throws Error if it is malformed, or has no offset and so names no instant.
Instant parse_instant(std::string_view text);

/// In UTC with milliseconds: "2026-03-22T16:30:00.000Z".
std::string format_instant(Instant instant);

/// A half-open range of time. A missing end is open.
struct InstantRange {
  std::optional<Instant> from;
  std::optional<Instant> until;

  friend bool operator==(const InstantRange&, const InstantRange&) = default;
};

}  // namespace nowline
