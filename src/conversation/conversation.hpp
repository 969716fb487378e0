#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "conversation/digest.hpp"
#include "json/view.hpp"

// A request and its reply, as every protocol's adapter describes them.
namespace nowline::conversation {

struct ToolCall {
  std::string id;
  std::string name;
  std::string arguments;
};

/// What a model said in one turn, or in one of several choices.
struct Answer {
  std::string text;
  std::vector<ToolCall> calls;
  bool has_signed_reasoning = false;
  bool finished = false;

  /// The text without the reasoning that some models put at its start.
  std::string_view spoken() const;

  /// The same however a client stores it: without reasoning, outer spaces or arguments' spelling.
  Digest digest() const;
};

/// A person's message or a tool's result, and the answer that followed.
struct Turn {
  /// The last message before the answer. The note goes at the end of its content.
  JsonValue message;
  JsonValue content;
  /// That message's identity, which ignores cache breakpoints and string versus parts.
  Digest digest;
  bool from_person = false;
  /// Of all the messages since the answer before.
  std::vector<std::string_view> said;
  std::vector<std::string_view> tool_results;
  /// Missing for the newest turn, unless the client prefilled it.
  std::optional<Answer> answer;
};

struct Conversation {
  std::string_view model;
  std::string_view end_user;
  bool streamed = false;
  bool structured_output = false;
  bool asks_for_signed_reasoning = false;
  /// The strings of the system prompt.
  std::vector<JsonValue> system;
  std::vector<Turn> turns;

  /// If the provider holds the earlier turns: the id of the reply or the conversation to go on
  /// from.
  std::string_view held_as;
  /// That id names a conversation, which each request changes, and not one reply.
  bool held_in_place = false;
  /// The provider may keep this reply, for a later request to go on from.
  bool may_be_held = false;
  /// The provider holds the system prompt too, so there is none here to put the guard in.
  bool system_is_held = false;

  /// The turn that the next message from a person or a tool belongs to.
  Turn& open_turn();
  /// Where the model's next message belongs. Null before the first turn.
  Answer* open_answer();
};

struct Usage {
  std::optional<std::int64_t> input_tokens;
  std::optional<std::int64_t> cached_tokens;
  std::optional<std::int64_t> output_tokens;
};

/// Nothing for a figure that is no count of tokens, or too large to add up safely.
std::optional<std::int64_t> token_count(JsonValue figure);

struct Reply {
  std::string id;
  std::vector<Answer> choices;
  Usage usage;
  /// How many blocks of content a stream has begun, and whether the last is a tool call.
  std::int64_t blocks = 0;
  bool in_tool_call = false;

  /// The choice with this index, added if it is new. An absurd index counts as the last allowed.
  Answer& choice(std::int64_t index);
};

}  // namespace nowline::conversation
