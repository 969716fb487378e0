#pragma once

#include <deque>

#include "check/evidence.hpp"
#include "conversation/conversation.hpp"
#include "ops/calls.hpp"
#include "ops/given_message.hpp"

namespace nowline::ops {

/// What `check` is to check, and the conversation before it.
class GivenReply {
 public:
  /// The request must outlive it. Throws Error.
  GivenReply(const Check& request, Instant now, const timeline::Toolbox& toolbox);

  conversation::Answer answer;
  std::vector<check::Call> calls;
  std::vector<check::Message> messages;

 private:
  void add_message(std::string_view source);
  void date_last_turn(Instant now);

  JsonDocument tools_;
  std::string question_;
  std::deque<GivenMessage> given_;
  conversation::Conversation conversation_;
  /// For each turn.
  std::vector<std::optional<Instant>> times_;
};

}  // namespace nowline::ops
