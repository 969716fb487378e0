#pragma once

#include "nowline/language.hpp"

namespace nowline::memory {

enum class Standing { past, ongoing, upcoming, timeless };

std::string_view name_of(Standing standing);

/// A remembered fact as it stands now.
struct Aged {
  Standing status = Standing::timeless;
  /// The days that it is about. An end that nobody said is open.
  std::optional<DateRange> range;
  /// The speaker's words, with their dates beside them and a mark that says when they were said.
  std::string text;

  /// For a prompt that does not quote it: it can neither begin a line nor pass for a note.
  std::string line() const;
};

/// Throws Error as scan does.
Aged age(std::string_view fact, Instant said_at, const TimeContext& now, const Policy& policy);

}  // namespace nowline::memory
