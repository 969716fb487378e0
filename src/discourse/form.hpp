#pragma once

#include "language/evaluate/evaluate.hpp"
#include "language/phrase.hpp"

namespace nowline::discourse {

/// What kind of expression a phrase is, as far as its context matters.
enum class Form {
  length,
  recurrence,
  comparison,
  refused,
  /// "Now", "currently".
  present,
  vague,
  /// A time of day with no day.
  clock,
  /// "The day after", "two days later".
  dependent,
  weekday,
  day_of_month,
  yearless_date,
  /// "March", "Q3", "summer".
  yearless_period,
  festival,
  /// "In 30 days" and "within a week", which are often only lengths.
  offset,
  /// "Tomorrow", "last week".
  deictic,
  /// It spells out its own dates.
  calendar,
  /// It is the same at any as-of, but must be worked out: "the last Friday of 2025".
  computed,
};

/// Whether it is read after the message's other mentions, since it may depend on any of them.
constexpr bool needs_others(Form form) {
  return form == Form::clock || form == Form::dependent || form == Form::length ||
         form == Form::comparison || form == Form::recurrence;
}

/// Whether it leaves its week, month or year unsaid.
constexpr bool has_cycle(Form form) {
  return form >= Form::weekday && form <= Form::yearless_period;
}

/// `alone` is its evaluation with no bearing.
Form form_of(const language::Phrase& phrase, const language::Evaluation& alone);

/// Its day or period, without a time of day or a bound.
language::NodeId core_of(const language::Phrase& phrase);

/// Null unless the whole phrase is a time of day, with or without its day.
const language::TimeOfDay* time_of(const language::Phrase& phrase);

inline bool names_zone(const language::TimeOfDay* time) {
  return time != nullptr && (!time->zones.empty() || time->utc_offset);
}

}  // namespace nowline::discourse
