#pragma once

#include <optional>
#include <string>
#include <vector>

#include "check/claims.hpp"
#include "conversation/protocols/protocol.hpp"
#include "conversation/recall.hpp"
#include "nowline/context.hpp"
#include "nowline/policy.hpp"
#include "prompt/note.hpp"
#include "text/memo.hpp"

namespace nowline::conversation {

enum class Placement { note, system };

/// What a collection adds to a note.
struct Passages {
  /// Empty if the router saw no need.
  std::string lines;
  Quotation quoted;
};

/// What a new conversation is set up with, and what was retrieved for its newest turn.
struct PrepareOptions {
  Placement placement = Placement::note;
  bool move_clock_time = false;
  std::optional<Date> knowledge_cutoff;
  Passages passages;
  prompt::Notes notes = prompt::Notes::dates;
  bool knows_zone = true;
  Job job = Job::answer;
  Memo memo;
};

/// What the person last said: all their messages since the last turn that was answered or known.
struct Question {
  static Question of(const Conversation& conversation, const Recalled& recalled);

  std::string text;
  /// The turn whose note is about it.
  std::size_t turn = 0;
  /// How many turns before that it began.
  std::size_t lead = 0;
  /// Whether no model has seen it yet.
  bool is_new = false;
};

/// A request with the guard and the notes put in.
struct Prepared {
  Splices splices;
  Tolerance tolerance;
  /// In place of `splices`, if the provider may refuse those for their signed reasoning, and does.
  std::optional<Splices> last_resort;
  /// For the newest turn, but for its key, which needs the answer.
  Entry entry;
  std::string encoded_setup;
  /// Of its note, but for the time of day.
  Digest gist;
  /// The newest note that the model sees, which in a tool loop may be an earlier turn's.
  std::string note;

  /// What the question means, as of when it was asked.
  Instant asked_at;
  discourse::Understanding read;

  bool clock_in_prompt = false;
  /// Another day that the system prompt names as today, or that history without notes does.
  std::string stale_in_prompt;
  std::string stale_in_memory;
};

/// Reads nothing but its arguments. The conversation has at least one turn. `source` is the text
/// that `body` was parsed from.
Prepared prepare(const Protocol& protocol, std::string_view source, JsonValue body,
                 const Conversation& conversation, const Recalled& recalled,
                 const Question& question, const TimeContext& context, const Policy& policy,
                 const PrepareOptions& options);

}  // namespace nowline::conversation
