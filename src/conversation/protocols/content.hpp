#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "conversation/conversation.hpp"
#include "conversation/event_stream.hpp"
#include "json/splices.hpp"

// A message's content, which in every protocol is a string or a list of parts.
namespace nowline::conversation {

/// Missing unless it is a text.
JsonValue text_of_part(JsonValue part);

/// The string itself, or that of each part that is text.
std::vector<JsonValue> strings_of(JsonValue content);
std::vector<std::string_view> texts_of(JsonValue content);

/// The string that the content begins with. Missing if it begins with anything else.
JsonValue leading_string(JsonValue content);

/// The last of strings_of, or a missing value.
JsonValue last_string(JsonValue content);

/// The type may be empty.
std::string text_part(std::string_view type, std::string_view text);

void add_system(Conversation& conversation, JsonValue content);
void add_text(Answer& answer, JsonValue content);

/// Appends a notice to the string that `find` picks from an event's data, if it picks one.
void append_to_event(std::string& event, std::string_view notice, JsonValue (*find)(JsonValue));

/// An event with the splices that `edit` makes to its data.
template <class Edit>
std::string edited_event(const std::string& event, const Edit& edit) {
  const JsonDocument data(data_of(event));
  Splices splices(event);
  edit(data.root(), splices);
  return splices.apply();
}

/// The elements of a list that pass a test, as they are spelled.
template <class Test>
std::vector<std::string_view> elements_if(JsonValue list, const Test& keeps) {
  std::vector<std::string_view> kept;
  for (const JsonValue element : list) {
    if (keeps(element)) {
      kept.push_back(element.raw());
    }
  }
  return kept;
}

/// An array of these JSON texts.
std::string array_of(const std::vector<std::string_view>& elements);

/// The JSON Schema of a tool's arguments, from a list of tools in any protocol's form.
std::string_view schema_of(JsonValue tools, std::string_view name);
std::string_view schema_of(std::span<const JsonValue> lists, std::string_view name);

/// Whether OpenAI's `tool_choice` leaves the model nothing but a call.
bool forces_call(JsonValue tool_choice);
/// The zone of the user's location that a search tool is given.
std::string_view zone_in_tools(JsonValue tools);

/// What kind of failure a provider's `error` field reports. Empty if none.
std::string error_name(JsonValue error);

}  // namespace nowline::conversation
