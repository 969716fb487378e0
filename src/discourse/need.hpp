#pragma once

#include "discourse/leaning.hpp"

namespace nowline::discourse {

/// All that is known of a mention when its need of a line is judged.
struct Weighed {
  const Use& use;
  Form form = Form::refused;
  Leaning leaning;
  /// It answers the assistant's question.
  bool is_answer = false;
  /// It counts from a mention in its own message.
  bool has_source_beside = false;
};

/// Whether no one time is meant, as in "the origins of Easter" and "we open at 9am".
bool is_topic(const Weighed& mention, const Footing& footing);

/// Nothing if the note should have a line for it.
std::optional<Omission> omission_of(const Fact& fact, const Weighed& mention, Date today);

}  // namespace nowline::discourse
