#include "conversation/protocols/content.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "conversation/event_stream.hpp"
#include "text/text.hpp"

namespace nowline::conversation {
namespace {

JsonValue text_of_part(JsonValue part) {
  const std::string_view type = part["type"].text();
  const bool is_text = type == "text" || type == "input_text" || type == "output_text";
  return is_text && part["text"].is_string() ? part["text"] : JsonValue();
}

// The same whatever the order of keys, and wherever the client has moved its cache breakpoint.
Digest digest_of_value(JsonValue value) {
  if (!value.is_object() && !value.is_array()) {
    return Digest::of({value.is_string() ? value.text() : value.raw()});
  }
  std::vector<Digest> children;
  for (const JsonValue child : value) {
    if (child && child.key() != "cache_control" && child.key() != "prompt_cache_breakpoint") {
      children.push_back(Digest::of({child.key(), digest_of_value(child).view()}));
    }
  }
  if (value.is_object()) {
    std::ranges::sort(children);
  }
  Digest digest;
  for (const Digest& child : children) {
    digest = Digest::of({digest.view(), child.view()});
  }
  return digest;
}

Digest digest_of_content(std::string_view kind, JsonValue content) {
  Digest digest;
  if (!content.is_array()) {
    return Digest::of({kind, digest.view(), text::trim(content.text())});
  }
  for (const JsonValue part : content) {
    const JsonValue text = text_of_part(part);
    digest = text ? Digest::of({kind, digest.view(), text::trim(text.text())})
                  : Digest::of({kind, digest.view(), {}, digest_of_value(part).view()});
  }
  return digest;
}

Turn& add_input(Conversation& conversation, JsonValue message, JsonValue content) {
  Turn& turn = conversation.open_turn();
  turn.message = message;
  turn.content = content;
  return turn;
}

}  // namespace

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

void add_person(Conversation& conversation, JsonValue message, JsonValue content) {
  Turn& turn = add_input(conversation, message, content);
  turn.from_person = true;
  turn.digest = digest_of_content("person", content);
  std::ranges::transform(strings_of(content), std::back_inserter(turn.said), &JsonValue::text);
}

void add_tool_result(Conversation& conversation, JsonValue message, JsonValue content,
                     std::string_view call_id, JsonValue result) {
  Turn& turn = add_input(conversation, message, content);
  turn.digest = Digest::of({call_id, digest_of_content("tool", result).view()});
  std::ranges::transform(strings_of(result), std::back_inserter(turn.tool_results),
                         &JsonValue::text);
}

void add_text(Answer& answer, JsonValue content) {
  for (const JsonValue string : strings_of(content)) {
    answer.text += string.text();
  }
}

void append_to_event(std::string& event, std::string_view notice, JsonValue (*find)(JsonValue)) {
  const JsonDocument data(data_of(event));
  if (const JsonValue string = find(data.root()); string.is_string()) {
    Splices splices(event);
    splices.append_text(string, notice);
    event = splices.apply();
  }
}

}  // namespace nowline::conversation
