#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "nowline/date.hpp"
#include "nowline/instant.hpp"

namespace nowline {

enum class Status {
  resolved,     ///< One reading.
  ambiguous,    ///< Several, and nothing to choose between them by.
  unsupported,  ///< Not understood whole, or beyond what the calendars cover.
  invalid,      ///< Understood, but there is no such time.
};

enum class Kind { date, range, instant, duration, recurrence };

/// The unit in which the words were stated.
enum class Grain { second, minute, hour, day, week, month, quarter, half, year, decade, century };

std::string_view name_of(Status status);
std::string_view name_of(Kind kind);
std::string_view name_of(Grain grain);

/// One stretch of time that words can mean, in the context's zone.
struct Reading {
  Kind kind = Kind::date;
  Grain grain = Grain::day;
  DateRange range;
  InstantRange instants;

  friend bool operator==(const Reading&, const Reading&) = default;
};

/// The earlier window that 同比, 环比 or "same period last year" sets beside another.
struct Comparison {
  std::string_view basis;  ///< Such as "year_on_year" or "period_on_period".
  Reading reading;
};

/// One term of a duration: 3 and "day".
struct DurationPart {
  double count = 0;
  std::string_view unit;
};

/// When a recurrence comes round.
struct Schedule {
  /// An RFC 5545 rule, which starts with the first of `next`.
  std::string rrule;
  /// Five standard fields. Empty if they cannot say it, or if no time of day was given.
  std::string cron;
  /// The zone of the rule's hours, if the words name one.
  std::string zone;
  /// Empty if the words do not say which day, as in "weekly".
  std::vector<Reading> next;
};

/// What an expression means, or why we will not say.
struct Resolution {
  Status status = Status::unsupported;
  std::string text;
  /// Known unless the status is unsupported or invalid.
  std::optional<Kind> kind;
  /// Set when resolved, except for a duration or a recurrence.
  std::optional<Reading> reading;
  /// When ambiguous, the readings, likeliest first.
  std::vector<Reading> candidates;
  /// Unless resolved, the cause and what would work.
  std::string reason;
  /// The name of each convention that decided the result.
  std::vector<std::string_view> policies;
  /// Whether the same words would mean something else at another as-of.
  bool relative = false;

  /// Whether the words name a festival, as "the week after Easter" does.
  bool names_festival = false;
  /// For "tomorrow at 3": the reading is the whole day, which is certain, and these are the times.
  std::vector<Instant> possible_times;
  std::vector<DurationPart> duration;
  std::vector<Comparison> comparisons;

  /// For a real date with the wrong weekday, which is invalid: that date.
  std::optional<Date> misnamed_date;
  /// Whether it is invalid because the calendar has no such day, as with February 30.
  bool no_such_day = false;

  /// For a recurrence that says when, and not only how often.
  std::optional<Schedule> schedule;

  bool used(std::string_view policy) const;
};

/// A half-open stretch of a text.
struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;

  friend bool operator==(const Span&, const Span&) = default;
};

/// An expression found in a longer text.
struct Mention : Resolution {
  Span span;   ///< In code points.
  Span bytes;  ///< In bytes of UTF-8.
  /// Whether words outside it bear on its meaning, as 2024 does on March in "March and May 2024".
  /// If not, resolving its text alone gives the same reading.
  bool needs_neighbours = false;
};

}  // namespace nowline
