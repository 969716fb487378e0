#pragma once

#include <optional>

#include "nowline/language.hpp"

namespace nowline::retrieval {

/// A question, with the time that it is about taken out of its words.
struct Question {
  std::string words;
  /// The world is seen as it stood at this instant, which is never after the context's as-of.
  Instant as_of;
  /// The words that set the as-of or the window, if any did.
  std::string expression;
  std::optional<Reading> reading;
  /// Whether the reading is a window that documents must date from.
  bool has_window = false;
  /// Whether the expression may also be part of a name, as in "the 2018 final".
  bool may_be_a_name = false;
  /// The window's last instant, if the question may be about how things stood then.
  std::optional<Instant> stood_at;
  /// Why a time in the question was not used.
  std::string notice;

  bool in_window(Instant instant) const {
    return instant >= reading->instants.from.value_or(Instant::min()) &&
           instant < reading->instants.until.value_or(Instant::max());
  }
};

Question read_question(std::string_view text, const TimeContext& context, const Policy& policy);

}  // namespace nowline::retrieval
