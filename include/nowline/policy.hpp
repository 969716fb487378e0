#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "nowline/calendar.hpp"
#include "nowline/date.hpp"
#include "nowline/locale.hpp"

namespace nowline {

namespace language {
struct Vocabulary;
}

/// The user's own expressions. They take precedence over the built-in words, and combine with them
/// ("the end of this sprint"). Copies are cheap, and do not see each other's additions.
///
///   Terms terms;
///   terms.add("大促期间", "2026-06-01 to 2026-06-18");
///   terms.add_cycle("last sprint", Date::parse("2026-01-05"), 14, -1);
class Terms {
 public:
  /// `meaning` is any built-in expression for a day or a range. Throws Error otherwise.
  void add(std::string_view phrase, std::string_view meaning);

  /// One of a series of periods of `days` days, of which one began on `start`: that which holds
  /// today, or one `offset` periods from it.
  void add_cycle(std::string_view phrase, Date start, int days, int offset = 0);

  /// For the lexer. Null while there are no terms.
  const language::Vocabulary* vocabulary() const { return vocabulary_.get(); }

 private:
  std::shared_ptr<const language::Vocabulary> vocabulary_;
};

/// Which "Friday" or "March 5" is meant when the words do not say.
enum class Prefer { none, past, future };

std::string_view name_of(Prefer prefer);

/// Whose seasons are meant.
enum class Hemisphere { of_zone, north, south };

/// The days that each vague word covers, today included.
struct VagueWindows {
  int recent = 30;
  int latest = 30;
  int current = 1;
  int upcoming = 14;
  int soon = 14;
};

/// Everything but the time context that decides what an expression means.
struct Policy {
  Weekday week_start = Weekday::monday;
  Prefer prefer = Prefer::none;
  /// Makes a result ambiguous if it needs any convention but the week's first day.
  bool strict = false;
  /// A date with no year is the nearest one if that is at most this far away.
  int nearest_days = 90;
  /// The month in which the fiscal year begins.
  int fiscal_year_start = 1;
  /// Whether FY2026 is the fiscal year that begins in 2026, and not the one that ends in it.
  bool fiscal_year_named_by_start = false;
  VagueWindows vague;

  Locale locale;
  /// Whose holidays and business days apply, if not the locale's.
  std::string region;
  Calendars calendars;
  Terms terms;
  /// A text with more is refused, since each takes over a kilobyte. 0 is no limit.
  std::size_t most_expressions = 0;
  /// Whether "the last 7 days" end yesterday, as they do for data that is loaded overnight.
  bool windows_end_yesterday = false;
  Hemisphere hemisphere = Hemisphere::of_zone;
};

}  // namespace nowline
