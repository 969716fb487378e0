#include "ops/given_message.hpp"

#include "nowline/error.hpp"

namespace nowline::ops {
namespace {

std::optional<Instant> time_of(JsonValue message) {
  constexpr double last_second = 1e11;
  for (const char* key : {"at", "created_at", "timestamp"}) {
    const JsonValue time = message[key];
    if (const double number = time.number().value_or(-1);
        number >= 0 && number < 1000 * last_second) {
      return Instant(
          Instant::duration(static_cast<std::int64_t>(number * (number < last_second ? 1000 : 1))));
    }
    if (time) {
      return parse_instant(time.is_string() ? time.text() : time.raw());
    }
  }
  return std::nullopt;
}

}  // namespace

GivenMessage::GivenMessage(std::string_view source)
    : document(source), role(document.root()["role"].text()) {
  const JsonValue message = document.root();
  const JsonValue content = message["content"];
  if ((content.is_missing() && !message["tool_calls"]) || !message["role"].is_string()) {
    throw Error(ErrorCode::invalid_request, "It must be an object with role and content.");
  }
  if (role == "assistant") {
    speaker = discourse::Speaker::assistant;
  } else if (role == "tool" || role == "function") {
    speaker = discourse::Speaker::tool;
  }
  at = time_of(message);
  const auto add = [this](JsonValue part) {
    if (const JsonValue text = part.is_object() ? part["text"] : part; text.is_string()) {
      texts.push_back(text);
    }
  };
  add(content);
  for (const JsonValue part : content.is_array() ? content : JsonValue()) {
    add(part);
  }
}

}  // namespace nowline::ops
