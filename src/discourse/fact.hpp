#pragma once

#include <optional>
#include <string_view>

#include "discourse/cues.hpp"
#include "discourse/form.hpp"
#include "nowline/policy.hpp"
#include "nowline/resolution.hpp"

namespace nowline::discourse {

enum class Speaker { user, assistant, tool };

enum class Frame {
  /// The speaker's own words, at that turn's time.
  live,
  /// A mail, document, log or saved memory.
  quoted,
  /// Code, a name, a word problem, fiction, or text to translate.
  inert,
};

enum class Role {
  window,
  /// The time of something to do.
  action,
  /// A value that is being changed or refused.
  replaced,
  /// A birthday, or the date of a mail.
  standing,
  length,
  recurrence,
  /// It is talked about, and no one time is meant: "the origins of Easter".
  topic,
};

/// How a time bears on what its speaker wants.
enum class Stance {
  /// "My exam is on Friday. Plan my revision."
  background,
  /// "I fly on Friday.", said alone.
  stated,
  /// It is in the question or the order itself.
  asked,
};

/// Why a mention gets no line in the note.
enum class Omission { not_a_time, undated, unsettled, copyable, not_needed };

/// How sure it is which way a clause looks.
enum class Strength {
  /// It chooses among readings, and overrules none.
  weak,
  /// It also overrules the nearest date, unless that is only days away.
  fair,
  firm,
};

/// How a mention depends on an earlier one.
enum class Link {
  none,
  /// "The day after", or a clock time with no day.
  counts_from,
  /// A length by which the earlier time is moved.
  later,
  sooner,
  /// "The 21st" or "April", of the earlier time's month or year.
  within,
  near,
  after,
  /// "Same time next week".
  same_time,
  /// So many days from a date may be all of them, or the last.
  stay,
  /// A window of days that leaves today out.
  before_today,
  /// It counts from a time that nobody knows.
  unknown,
};

std::string_view name_of(Frame frame);
std::string_view name_of(Role role);
std::string_view name_of(Omission omission);
std::string_view name_of(Strength strength);
std::string_view name_of(Link link);

/// All that the conversation adds to a mention's own words. With it, they can be read again alone.
struct Footing {
  Prefer direction = Prefer::none;
  Strength strength = Strength::weak;
  Link link = Link::none;
  std::optional<Reading> earlier;
  /// When its frame was written, if that was not when its message was.
  std::optional<Instant> written_at;
};

constexpr int whole_day = 86400;

/// A moment or a stretch of some day, in seconds from midnight.
struct ClockSpan {
  bool is_moment() const { return from == until; }
  /// Both its ends were named.
  bool is_closed() const { return from > 0 && from < until && until != whole_day; }
  friend auto operator<=>(const ClockSpan&, const ClockSpan&) = default;

  int from = 0;
  int until = 0;
};

/// Which end of something a time is said to be.
enum class End { neither, start, end };

/// An amount that is counted from something other than now.
struct Distance {
  language::Amount amount;
  /// 0 if the words do not say which way.
  int direction = 0;
  /// What it counts from is what is being moved.
  bool moves = false;
  /// "After it lands", "before it leaves".
  End from = End::neither;
};

/// A mention as it was meant in its conversation.
struct Fact : Mention {
  std::size_t message = 0;
  /// Its place among its message's requests.
  std::size_t request = 0;
  Frame frame = Frame::live;
  Role role = Role::window;
  Footing footing;
  /// The place among the facts of the one that it counts from.
  std::optional<std::size_t> source;
  /// The assistant offered it, and the user agreed.
  bool is_accepted = false;
  /// It only accompanies another time, as a reminder does.
  bool is_aside = false;
  /// Its words are by another zone's clocks than its reading.
  bool is_in_other_zone = false;
  std::optional<Omission> omission;
  /// Its clause names nobody but the speaker.
  bool is_of_speaker = false;
  /// The words of its clause, in lower case, for "the day before the wedding" to find it by.
  std::string clause;
  /// What a note quotes: for a length that moves a time, with its verb.
  std::string words;

  Form form = Form::calendar;
  Stance stance = Stance::background;
  /// Of its clause.
  Cues cues;
  /// Of a mention that is only a length.
  std::optional<language::Amount> length;
  /// "Two hours later", "the day before my flight".
  std::optional<Distance> distance;
  /// The speaker would take another, as in "Friday or any other day", or it is only a bound.
  bool is_loose = false;
  End end = End::neither;
  /// It is "between" its two ends, and need not run from one to the other.
  bool is_between = false;
  /// It takes the place of an earlier time.
  bool revises = false;
  /// It is of the event that a reminder is for, which may come sooner.
  bool is_reminded_of = false;
  /// Its times of day by the clocks that its words go by, even if its day is not known.
  std::vector<ClockSpan> clocks;
  /// The place whose clocks those are: "3pm London time".
  std::string_view place;
};

}  // namespace nowline::discourse
