#include "ops/given_message.hpp"

#include <ranges>

#include <fmt/format.h>

#include "conversation/protocols/chat_messages.hpp"
#include "conversation/protocols/content.hpp"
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
  at = time_of(message);
  texts = conversation::strings_of(content);
  if (role == "assistant") {
    speaker = discourse::Speaker::assistant;
  } else if (role == "tool" || role == "function" || is_system()) {
    speaker = discourse::Speaker::tool;
  }
}

bool GivenMessage::is_system() const {
  return conversation::chat_messages::is_system(document.root());
}

std::string GivenMessage::text() const {
  return fmt::to_string(fmt::join(std::views::transform(texts, &JsonValue::text), "\n\n"));
}

}  // namespace nowline::ops
