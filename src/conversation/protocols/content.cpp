#include "conversation/protocols/content.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "conversation/event_stream.hpp"

namespace nowline::conversation {

JsonValue text_of_part(JsonValue part) {
  const std::string_view type = part["type"].text();
  const bool is_text = type == "text" || type == "input_text" || type == "output_text";
  return is_text && part["text"].is_string() ? part["text"] : JsonValue();
}

std::vector<JsonValue> strings_of(JsonValue content) {
  if (content.is_string()) {
    return {content};
  }
  std::vector<JsonValue> strings;
  for (const JsonValue part : content) {
    if (const JsonValue text = text_of_part(part)) {
      strings.push_back(text);
    }
  }
  return strings;
}

JsonValue leading_string(JsonValue content) {
  return content.is_string() ? content : text_of_part(content.front());
}

JsonValue last_string(JsonValue content) {
  const std::vector<JsonValue> strings = strings_of(content);
  return strings.empty() ? JsonValue() : strings.back();
}

std::string text_part(std::string_view type, std::string_view text) {
  return fmt::format(R"({{"type":"{}","text":{}}})", type, json_string(text));
}

void add_system(Conversation& conversation, JsonValue content) {
  std::ranges::copy(strings_of(content), std::back_inserter(conversation.system));
}

void add_text(Answer& answer, JsonValue content) {
  for (const JsonValue string : strings_of(content)) {
    answer.text += string.text();
  }
}

void append_to_event(std::string& event, std::string_view notice, JsonValue (*find)(JsonValue)) {
  event = edited_event(event, [&](JsonValue data, Splices& splices) {
    if (const JsonValue string = find(data); string.is_string()) {
      splices.append_text(string, notice);
    }
  });
}

std::string array_of(const std::vector<std::string_view>& elements) {
  return fmt::format("[{}]", fmt::join(elements, ","));
}

std::string_view schema_of(JsonValue tools, std::string_view name) {
  for (const JsonValue tool : tools) {
    const JsonValue function = tool["function"] ? tool["function"] : tool;
    for (const std::string_view key : {"parameters", "input_schema", "inputSchema"}) {
      if (function["name"].text() == name && function[key]) {
        return function[key].raw();
      }
    }
  }
  return {};
}

}  // namespace nowline::conversation
