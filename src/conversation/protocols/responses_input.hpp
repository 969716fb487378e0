#pragma once

#include "conversation/conversation.hpp"

// The items of OpenAI Responses, as turns and answers.
namespace nowline::conversation::responses {

bool is_call(JsonValue item);
bool is_from_code(JsonValue item);
bool is_reference(JsonValue item);

void add_output_item(Answer& answer, JsonValue item);

/// Adds the request's `tools` and `input`.
void add_input(Conversation& conversation, JsonValue body);

}  // namespace nowline::conversation::responses
