#pragma once

#include <variant>
#include <vector>

#include "calendar/period.hpp"
#include "nowline/resolution.hpp"
#include "nowline/zone.hpp"

// The sums that models get wrong.
namespace nowline::discourse {

struct Count {
  calendar::Period days;
  /// Both ends are counted, as they are in "the working days of March". Otherwise the first is not.
  bool is_inclusive = false;
  /// Neither end is today, so the speaker may count both.
  bool is_between = false;
  /// The unit that was asked for.
  calendar::Unit unit = calendar::Unit::day;
  int business_days = 0;
  /// Whose holidays those leave out. Empty if they are only Monday to Friday.
  std::string region;
  /// Between two instants.
  std::optional<std::chrono::minutes> exact;
};

struct Age {
  /// All the days on which the birth may have been.
  calendar::Period born;
  Date on;
  int least = 0;
  int most = 0;
};

inline int years_between(Date born, Date on) {
  const int years = on.year() - born.year();
  return years - (std::pair(on.month(), on.day()) < std::pair(born.month(), born.day()) ? 1 : 0);
}

/// One instant by several zones' clocks.
struct Clocks {
  Instant at;
  std::vector<Zone> zones;
  bool is_now = false;
};

/// A period as far as today, and as much of the one that it is compared with.
struct SamePart {
  calendar::Period own;
  calendar::Period other;
};

/// For the timestamps of a long result that get no line of their own.
struct Offset {
  std::chrono::seconds from_utc;
};

/// The assistant's offer, which the user has just accepted.
struct Agreed {
  std::string words;
  Reading reading;
};

/// A time that is counted from one in a tool's result. Both are spelled by the user's clocks.
struct Due {
  std::string words;
  std::string event;
  std::string due;
};

/// The free stretches of a day.
struct Gaps {
  Date day;
  std::vector<std::pair<Instant, Instant>> stretches;
};

using Sum = std::variant<Count, Age, Clocks, SamePart, Offset, Agreed, Due, Gaps>;

}  // namespace nowline::discourse
