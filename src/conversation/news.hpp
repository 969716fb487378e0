#pragma once

#include "check/evidence.hpp"
#include "prompt/note.hpp"

namespace nowline::conversation {

/// What a turn brings that its note may have to explain.
struct News {
  /// What the person last said, as of when they said it.
  discourse::Understanding question_in(const Zone& zone) const;
  /// `question` is that reading, in the same zone.
  discourse::Understanding told_in(const Zone& zone,
                                   const discourse::Understanding& question) const;
  /// They point into `told`.
  prompt::NoteFacts facts_for(const discourse::Understanding& told, bool knows_zone) const;

  const Policy& policy;
  prompt::Notes notes = prompt::Notes::dates;
  Instant now;
  Instant asked_at;
  /// No model has seen the words yet.
  bool is_asked = false;
  /// Those of tools that no note has covered.
  std::vector<std::string_view> results;
  /// The system prompt and the last few turns, for the sums that those results allow.
  std::function<std::vector<check::Message>()> dialogue;
  std::function<bool()> may_have_limits;
  Memo memo;
  mutable discourse::Newest words;
};

}  // namespace nowline::conversation
