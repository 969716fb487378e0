#include "conversation/protocols/chat_messages.hpp"

#include <algorithm>

#include "conversation/protocols/content.hpp"

namespace nowline::conversation::chat_messages {
namespace {

JsonValue first_of(JsonValue object, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (const JsonValue value = object[key]) {
      return value;
    }
  }
  return {};
}

JsonValue function_of(JsonValue call) {
  const JsonValue inner = first_of(call, {"function", "custom"});
  return inner ? inner : call;
}

// Routers carry other providers' signed reasoning in these fields.
void add_signature(Answer& answer, JsonValue message) {
  for (const JsonValue blocks : {message["thinking_blocks"], message["reasoning_details"]}) {
    for (const JsonValue block : blocks) {
      if (const JsonValue signature = block["signature"] ? block["signature"] : block["data"]) {
        answer.signature = signature.text();
      }
    }
  }
}

// The pieces of a streamed call share its index. Some servers give every call the same one or none,
// so a call also begins where a name comes with another id or with new arguments.
ToolCall& call_continued_by(Answer& answer, JsonValue piece, JsonValue function) {
  constexpr std::size_t most_calls = 1024;
  const auto index = piece["index"].integer();
  const std::string_view id = piece["id"].text();
  const std::string_view more = function["arguments"].text();
  const auto open =
      std::find_if(answer.calls.rbegin(), answer.calls.rend(),
                   [index](const ToolCall& one) { return !index || one.index == index; });
  const bool begins =
      open == answer.calls.rend() ||
      (!function["name"].text().empty() && !open->name.empty() &&
       (id.empty() || id == open->id ? open->arguments.ends_with('}') &&
                                           (more.starts_with('{') || (more.empty() && id.empty()))
                                     : !open->id.empty()));
  if (begins && answer.calls.size() < most_calls) {
    return answer.calls.emplace_back(ToolCall{.index = index.value_or(0)});
  }
  return begins ? answer.calls.back() : *open;
}

}  // namespace

bool is_system(JsonValue message) {
  return message["role"].text() == "system" || message["role"].text() == "developer";
}

ToolCall call_in(JsonValue call) {
  const JsonValue function = function_of(call);
  const JsonValue arguments = first_of(function, {"input", "arguments", "args"});
  return {std::string(first_of(call, {"id", "toolCallId"}).text()),
          std::string(first_of(function, {"name", "toolName"}).text()),
          std::string(arguments.is_object() ? arguments.raw() : arguments.text())};
}

void add_message(Answer& answer, JsonValue message, bool is_delta) {
  add_text(answer, message["content"]);
  add_signature(answer, message);
  for (const JsonValue part : message["content"]) {
    if (part["type"].text() == "tool-call") {
      answer.calls.push_back(call_in(part));
    }
  }
  const auto add_piece = [&](JsonValue piece) {
    ToolCall more = call_in(piece);
    if (!is_delta) {
      answer.calls.push_back(std::move(more));
      return;
    }
    ToolCall& call = call_continued_by(answer, piece, function_of(piece));
    call.id = call.id.empty() ? more.id : call.id;
    call.name = call.name.empty() ? more.name : call.name;
    call.arguments += more.arguments;
  };
  for (const JsonValue piece : message["tool_calls"]) {
    add_piece(piece);
  }
  // The form that came before `tools`.
  if (message["tool_calls"].empty() && !message["function_call"].empty()) {
    add_piece(message["function_call"]);
  }
}

void add(Conversation& conversation, JsonValue message) {
  const std::string_view role = message["role"].text();
  const JsonValue content = message["content"];
  if (is_system(message)) {
    add_system(conversation, content);
  } else if (role == "assistant") {
    add_message(conversation.open_answer(), message, false);
  } else if (role == "tool" || role == "function") {
    Turn& turn = conversation.turns.emplace_back(Turn{message, content});
    for (const JsonValue part : content) {
      if (const JsonValue value = part["output"]["value"]) {
        turn.results.push_back({part["toolCallId"].text(), value, !value.is_string()});
      }
    }
    if (turn.results.empty()) {
      turn.results.push_back({message["tool_call_id"].text(), content});
    }
  } else if (role == "user") {
    conversation.turns.push_back({message, content, true});
  }
}

}  // namespace nowline::conversation::chat_messages
