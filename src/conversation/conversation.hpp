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
  /// What its pieces in a stream go by.
  std::int64_t index = 0;
  /// Code that the provider runs made it, and is waiting for the result.
  bool is_from_code = false;
  /// It takes free text, and the provider wants a result of that kind.
  bool is_custom = false;
};

/// What a model said in one turn, or in one of several choices.
struct Answer {
  std::string text;
  std::vector<ToolCall> calls;
  /// That of its last block of signed reasoning, if it has one.
  std::optional<std::string> signature;
  bool finished = false;
  /// If the client sent only ids, and the provider has the words: the last of those.
  std::string reference;
  /// In the provider's own word.
  std::string finish_reason;

  /// The text without the reasoning that some models put in tags.
  std::string spoken() const;
};

struct ToolResult {
  std::string_view call_id;
  JsonValue content;
  /// The content is the tool's own JSON, and not a text or parts.
  bool is_data = false;

  std::vector<std::string_view> texts() const;
};

/// Where the provider takes text of ours in a turn.
enum class Room {
  at_end,
  /// It would refuse it at the content's end, so the protocol has another place.
  elsewhere,
  /// The results go to code, and it takes nothing with them or after them.
  none,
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
  Room room = Room::at_end;

  bool is_signed() const { return answer && answer->signature; }
  /// A person's words, and then those of tools.
  std::vector<std::string_view> texts(bool with_results) const;
};

struct Conversation {
  std::string_view model;
  std::string_view end_user;
  bool streamed = false;
  /// The client parses the reply, so prose of ours would break it.
  bool structured_output = false;
  /// The model would read a note aloud.
  bool is_for_speech = false;
  bool asks_for_signed_reasoning = false;
  /// The strings of the system prompt.
  std::vector<JsonValue> system;
  /// Lists of definitions. A later one overrides an earlier.
  std::vector<JsonValue> tools;
  /// What the assistant says before the first turn.
  std::optional<Answer> greeting;
  std::vector<Turn> turns;
  /// The user's zone, if the request has a field for it.
  std::string_view zone;

  /// The newest turn has been sent before, and must go just as it went then.
  bool is_repeated = false;
  /// The token with which the provider asked for that.
  std::string_view resumes;

  /// If the provider holds the earlier turns: the id of the reply or the conversation to go on
  /// from.
  std::string_view held_as;
  /// That id names a conversation, which each request changes, and not one reply.
  bool held_in_place = false;
  /// The provider may keep this reply, for a later request to go on from.
  bool may_be_held = false;
  /// The provider holds the system prompt too, so there is none here to put the guard in.
  bool system_is_held = false;
  /// The provider would refuse one, even in a conversation that began with one.
  bool refuses_system = false;
  /// The system prompt begins with a block that has to stay first.
  bool has_fixed_lead = false;
  /// The client may collect the reply with a later request.
  bool is_background = false;

  /// Whether the model sees words that are not in the request.
  bool has_unseen() const;
  /// Where the assistant's next message belongs.
  Answer& open_answer();
  void add_tools(JsonValue list);
};

struct Usage {
  std::optional<std::int64_t> input_tokens;
  std::optional<std::int64_t> cached_tokens;
  std::optional<std::int64_t> output_tokens;
  /// Of the input, those that were written to the cache.
  std::optional<std::int64_t> caching_tokens;
};

/// Nothing for a figure that is no count of tokens, or too large to add up safely.
std::optional<std::int64_t> token_count(JsonValue figure);

struct Reply {
  std::string id;
  std::string model;
  std::vector<Answer> choices;
  Usage usage;
  /// How many blocks of content a stream has begun, and whether the last is a tool call.
  std::int64_t blocks = 0;
  bool in_tool_call = false;
  /// How much text there was before that block.
  std::size_t text_before_block = 0;
  /// The ids of the provider's own calls that have no result yet.
  std::vector<std::string> unfinished;
  /// The provider's name for a failure that it reported after a status of 200.
  std::string error;
  /// The provider has only accepted the request, and will answer it later.
  bool is_queued = false;
  /// With this the client may repeat the request, for the model or another to go on.
  std::string resume_token;
  /// The ids by which a client may refer to its end: of the last item, and of the last but for
  /// calls.
  std::string last_item;
  std::string last_said_item;

  /// The choice with this index, added if it is new. An absurd index counts as the last allowed.
  Answer& choice(std::int64_t index);
};

}  // namespace nowline::conversation
