#pragma once

#include "conversation/conversation.hpp"

// Messages in the form of Chat Completions, with the calls and results of LangChain and the Vercel
// AI SDK, which keep that form but for those.
namespace nowline::conversation::chat_messages {

bool is_system(JsonValue message);

/// A whole call. Its name is empty if it is none.
ToolCall call_in(JsonValue call);

/// An assistant's whole message, or one delta of a stream.
void add_message(Answer& answer, JsonValue message, bool is_delta);

/// A message of any role.
void add(Conversation& conversation, JsonValue message);

}  // namespace nowline::conversation::chat_messages
