#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "json/view.hpp"

// A request and its reply, as every protocol describes them.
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
  /// That of its last block of signed reasoning, if it has one.
  std::optional<std::string> signature;
  bool finished = false;

  /// The text without the reasoning that some models put in tags.
  std::string spoken() const;
};

struct ToolResult {
  std::string_view call_id;
  JsonValue content;
};

/// One message from a person or a tool, and the answer if one came next.
struct Turn {
  JsonValue message;
  /// The note goes at its end.
  JsonValue content;
  bool from_person = false;
  std::vector<ToolResult> results;
  /// The newest turn has one only if the client prefilled it.
  std::optional<Answer> answer;

  bool is_signed() const { return answer && answer->signature; }
  /// A person's words, and then those of tools.
  std::vector<std::string_view> texts(bool with_results) const;
};

struct Conversation {
  std::string_view model;
  std::string_view end_user;
  bool streamed = false;
  bool structured_output = false;
  bool asks_for_signed_reasoning = false;
  /// The strings of the system prompt.
  std::vector<JsonValue> system;
  /// What the assistant says before the first turn.
  std::optional<Answer> greeting;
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

  /// Where the assistant's next message belongs.
  Answer& open_answer();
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
