#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "check/claims.hpp"
#include "conversation/ledger.hpp"
#include "conversation/protocols/protocol.hpp"
#include "nowline/context.hpp"
#include "nowline/policy.hpp"

namespace nowline::conversation {

enum class Placement { note, system };

/// What a new conversation is set up with.
struct PrepareOptions {
  Placement placement = Placement::note;
  bool move_clock_time = false;
  std::optional<Date> knowledge_cutoff;
  /// Gives the retrieved lines for a new turn's question. May be empty.
  std::function<std::string(std::string_view question)> retrieve;
};

/// A request with the guard and the notes put in.
struct Prepared {
  Splices splices;
  /// A beta feature that the upstream request must ask for.
  std::string_view beta;
  /// For the newest turn, but for its key, which needs the answer.
  Entry entry;
  /// The newest note that the model sees, which in a tool loop may be an earlier turn's.
  std::string note;

  /// What the person last said, and its expressions as of when they said it.
  std::string question;
  Instant asked_at;
  std::vector<Mention> mentions;

  bool clock_in_prompt = false;
  /// Another day that the system prompt names as today, or that history without notes does.
  std::string stale_in_prompt;
  std::string stale_in_memory;
};

/// Reads nothing but its arguments. The conversation has at least one turn. `source` is the text
/// that `body` was parsed from.
Prepared prepare(const Protocol& protocol, std::string_view source, JsonValue body,
                 const Conversation& conversation, const Recalled& recalled,
                 const TimeContext& context, const Policy& policy, const PrepareOptions& options);

}  // namespace nowline::conversation
