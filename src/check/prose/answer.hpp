#pragma once

#include <map>

#include "check/evidence.hpp"
#include "discourse/frames.hpp"

namespace nowline::check {

/// A model's prose, read once for all the kinds of claim.
struct Answer {
  /// Both must outlive it.
  Answer(std::string_view text, const Evidence& given);

  const discourse::Prose::Time& time_of(const Mention& mention) const {
    return *times[&mention - mentions.data()];
  }
  std::size_t word_of(const Mention& mention) const { return time_of(mention).word; }
  /// Code, a name or fiction.
  bool is_inert(std::size_t word) const { return frames[word].frame == discourse::Frame::inert; }
  bool names_utc() const;
  /// The model says it of the real present, in its own voice.
  bool asserts(std::size_t word) const;
  const discourse::Prose::Word& beside(std::size_t word, int step) const {
    return prose.word(word + static_cast<std::size_t>(step));
  }
  /// A date with no year may be of any that the conversation is about.
  std::vector<DateRange> readings_of(const Mention& mention) const;
  void add(FindingCode code, Span bytes, Finding finding);

  const Evidence& evidence;
  const TimeContext& now;
  std::string_view original;
  /// With spaces for Markdown's emphasis.
  std::string plain;
  std::shared_ptr<const discourse::Prose> parsed;
  const discourse::Prose& prose = *parsed;
  /// For each word: between quotation marks, or in a block quote.
  std::vector<bool> is_quoted;
  std::vector<discourse::Framing> frames;
  /// Each read alone.
  std::vector<Mention> mentions;
  std::vector<const discourse::Prose::Time*> times;
  std::set<int> years;
  /// By the byte at which each begins. The first for a mention stands.
  std::map<std::size_t, Finding> findings;
  /// Not all of its clock times or counts were checked.
  bool has_too_many = false;
};

/// Dates that do not exist, weekdays, today, and a date on the wrong side of today.
void check_dates(Answer& answer);
/// The time now, conversions between zones, and a tool's UTC time told as local.
void check_clocks(Answer& answer);
/// Days until, years ago, and ages.
void check_counts(Answer& answer);
void check_window(Answer& answer);
/// A tool's time misreported, a slot that is not free, and a policy's limit.
void check_reports(Answer& answer);

/// The zones by whose clocks a clause may tell the present. Empty if it names a place that we do
/// not know.
std::vector<Zone> zones_of_present(const Answer& answer, std::size_t word);

}  // namespace nowline::check
