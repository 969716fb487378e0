#include "conversation/protocols/content.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "conversation/event_stream.hpp"
#include "text/text.hpp"

namespace nowline::conversation {

JsonValue text_of_part(JsonValue part) {
  const std::string_view type = part["type"].text();
  const bool is_text = type == "text" || type == "input_text" || type == "output_text" ||
                       (type.empty() && part["thought"].raw() != "true");
  return is_text && part["text"].is_string() ? part["text"] : JsonValue();
}

std::vector<JsonValue> strings_of(JsonValue content) {
  if (const JsonValue only = content.is_string() ? content : text_of_part(content)) {
    return {only};
  }
  std::vector<JsonValue> strings;
  for (const JsonValue part : content) {
    if (const JsonValue text = part.is_string() && content.is_array() ? part : text_of_part(part)) {
      strings.push_back(text);
    }
  }
  return strings;
}

std::vector<std::string_view> texts_of(JsonValue content) {
  std::vector<std::string_view> texts;
  std::ranges::transform(strings_of(content), std::back_inserter(texts), &JsonValue::text);
  return texts;
}

JsonValue leading_string(JsonValue content) {
  return content.is_string() ? content
                             : text_of_part(content.is_object() ? content : content.front());
}

JsonValue last_string(JsonValue content) {
  const std::vector<JsonValue> strings = strings_of(content);
  return strings.empty() ? JsonValue() : strings.back();
}

std::string text_part(std::string_view type, std::string_view text) {
  return type.empty() ? fmt::format(R"({{"text":{}}})", json_string(text))
                      : fmt::format(R"({{"type":"{}","text":{}}})", type, json_string(text));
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
    const JsonValue function =
        tool["function"] ? tool["function"] : (tool["toolSpec"] ? tool["toolSpec"] : tool);
    for (const JsonValue field : function) {
      // A tool may be a group of others.
      const std::string_view inner = field.is_array() ? schema_of(field, name) : "";
      const bool is_schema = field.key().starts_with("parameters") ||
                             field.key() == "input_schema" || field.key() == "inputSchema";
      if (!inner.empty() || (is_schema && field && function["name"].text() == name)) {
        return inner.empty() ? (tool["toolSpec"] ? field["json"] : field).raw() : inner;
      }
    }
  }
  return {};
}

std::string_view schema_of(std::span<const JsonValue> lists, std::string_view name) {
  for (const JsonValue tools : std::views::reverse(lists)) {
    if (const std::string_view schema = schema_of(tools, name); !schema.empty()) {
      return schema;
    }
  }
  return {};
}

bool forces_call(JsonValue tool_choice) {
  const JsonValue allowed = tool_choice["allowed_tools"];
  return tool_choice.text() == "required" ||
         (tool_choice.is_object() && (allowed ? allowed : tool_choice)["mode"].text() != "auto");
}

std::string_view zone_in_tools(JsonValue tools) {
  for (const JsonValue tool : tools) {
    if (const JsonValue zone = tool["user_location"]["timezone"]) {
      return zone.text();
    }
  }
  return {};
}

std::string error_name(JsonValue error) {
  // Not its message, which may quote a key or the user.
  constexpr std::size_t longest = 64;
  for (const std::string_view key : {"status", "code", "type"}) {
    if (const JsonValue name = error[key]; name.integer() || !name.text().empty()) {
      return std::string(text::prefix(name.is_string() ? name.text() : name.raw(), longest));
    }
  }
  return error.empty() && error.text().empty() ? "" : "error";
}

}  // namespace nowline::conversation
