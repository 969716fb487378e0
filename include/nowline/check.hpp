#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "nowline/language.hpp"

// Checks the dates in what a model said. Nothing here changes a text.
namespace nowline {

enum class FindingCode {
  outside_window,    ///< A date outside the window that was asked about.
  wrong_weekday,     ///< "Friday, August 8, 2026".
  wrong_today,       ///< A wrong claim of what today, tomorrow or this year is.
  impossible_date,   ///< "February 30".
  wrong_year,        ///< A tool called with the right day of the wrong year.
  stale_conclusion,  ///< A remembered conclusion of another day, repeated without its date.
  wrong_day,         ///< A tool called with another day than the one settled.
  wrong_time,        ///< Another time of day: 3:00 for 3pm, or a wrong claim of the time now.
  wrong_offset,      ///< The right clock time in the wrong zone, or a wrong conversion.
  wrong_range,       ///< A range that is not the one asked for.
  wrong_recurrence,  ///< A cron line or RRULE that is not the one asked for.
  in_the_past,       ///< Something scheduled for a time that has gone.
  end_before_start,
  stale_year,   ///< A search for the latest, with a past year that nobody said.
  wrong_count,  ///< "130 days until Christmas", "54 years ago".
  wrong_age,
  wrong_tense,     ///< A past date called future, or the reverse.
  wrong_shift,     ///< Not the time that the user asked to have counted from a tool's record.
  wrong_length,    ///< Not as long as was asked.
  slot_taken,      ///< A slot that a tool's result shows to be taken.
  outside_hours,   ///< A slot outside the hours that the system prompt sets.
  not_first_free,  ///< A slot later than the first free one, which was asked for.
  wrong_deadline,  ///< A policy's last day, miscounted, or something done or refused despite it.
  misreported,     ///< Another time than the one that a tool gave.
};

std::string_view name_of(FindingCode code);

/// The fact that a claim contradicts.
struct Ground {
  enum class Source { calendar, clock, user, agreed, result, call, schema, instructions };

  Source source = Source::calendar;
  /// The time expression, or the value, as it stands there.
  std::string words;
  /// The time in a tool's result that the words bear on, if any.
  std::string record;
};

struct Finding {
  FindingCode code = FindingCode::outside_window;
  std::string text;
  Span span;
  /// What the words mean, if anything, and what would have been right.
  std::optional<DateRange> found;
  std::optional<DateRange> expected;
  /// The tool in whose arguments it is. Empty for the answer's text.
  std::string tool;
  /// Of the argument, such as "event.start" or "slots[1]".
  std::string path;
  /// The right value, where that is more exact than `expected`: a time, a rule or a number.
  std::string right;
  Ground because;
  /// The user's zone is unknown, and the right value would depend on it. `expected` then holds all.
  bool depends_on_zone = false;
};

/// What the dates of an answer are held against.
struct Expectation {
  /// The windows that were asked about. With none, any date may appear.
  std::vector<DateRange> windows;
  /// Every reading of every expression in the question, asked about or not.
  std::vector<DateRange> mentioned;
  /// Dates that the user, the application or a tool gave, and that are no inventions.
  std::vector<DateRange> supplied;
  /// Whether a date outside the windows is a finding even as background or as a baseline.
  bool strict = false;
  /// With its words, more can be proved than from its dates alone: an hour, a count, an age.
  std::string question;
  std::optional<Instant> asked_at;

  /// What a question asks about, as of when it was asked. "I have an exam today. When was the
  /// treaty signed?" has no window.
  static Expectation of_question(std::string_view question, const TimeContext& context,
                                 const Policy& policy = {});

  /// Adds the dates that are stated in a text that the model was shown.
  void supply(std::string_view text, const TimeContext& context, const Policy& policy = {});
};

struct CheckResult {
  /// The dates that the text states, which leaves out words such as "yesterday".
  std::vector<Mention> dates;
  std::vector<Finding> findings;
  /// The limits, as docs/check.md names them, that left a part unchecked.
  std::set<std::string_view> unchecked;

  bool ok() const { return findings.empty(); }
};

///   auto expectation = Expectation::of_question("What shipped this week?", context);
///   check_answer("v2 shipped on 2024-03-05.", expectation, context).ok();  // false
CheckResult check_answer(std::string_view answer, const Expectation& expectation,
                         const TimeContext& context, const Policy& policy = {});

/// `arguments` is the JSON text of a tool call.
CheckResult check_tool_call(std::string_view tool, std::string_view arguments,
                            const Expectation& expectation, const TimeContext& context,
                            const Policy& policy = {});

}  // namespace nowline
