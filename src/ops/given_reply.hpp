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
  GivenReply(const Check& request, Instant now);

  /// As the ledger tells it from others.
  conversation::Answer answer() const { return {text, made_}; }

  std::vector<check::Message> messages;
  std::string text;
  std::vector<check::Call> calls;

 private:
  check::Call call_of(JsonValue call) const;
  void add_message(std::string_view source);

  JsonDocument tools_;
  // The calls point into these.
  std::deque<GivenMessage> given_;
  std::deque<JsonDocument> given_calls_;
  std::vector<conversation::ToolCall> made_;
};

}  // namespace nowline::ops
