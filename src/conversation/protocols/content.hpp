#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "conversation/conversation.hpp"
#include "json/splices.hpp"

// A message's content, which in every protocol is a string or a list of parts.
namespace nowline::conversation {

/// Missing unless it is a text.
JsonValue text_of_part(JsonValue part);

/// The string itself, or that of each part that is text.
std::vector<JsonValue> strings_of(JsonValue content);

/// The string that the content begins with. Missing if it begins with anything else.
JsonValue leading_string(JsonValue content);

/// The last of strings_of, or a missing value.
JsonValue last_string(JsonValue content);

std::string text_part(std::string_view type, std::string_view text);

void add_system(Conversation& conversation, JsonValue content);
void add_text(Answer& answer, JsonValue content);

/// Appends a notice to the string that `find` picks from an event's data, if it picks one.
void append_to_event(std::string& event, std::string_view notice, JsonValue (*find)(JsonValue));

}  // namespace nowline::conversation
