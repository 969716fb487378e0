#include "conversation/simulated_chat.hpp"

#include <stdexcept>

#include <fmt/format.h>

#include "json/quote.hpp"
#include "json/view.hpp"

namespace nowline::simulation {
namespace {

std::string message(std::string_view role, std::string_view text) {
  return fmt::format(R"({{"role":"{}","content":{}}})", role, json_string(text));
}

// All that is in a content, whatever its form.
std::string text_in(JsonValue content) {
  std::string text(content.text());
  for (const JsonValue part : content) {
    text += (text.empty() ? "" : "\n\n") + std::string(part["text"].text());
  }
  return text;
}

}  // namespace

const std::vector<Wire>& wires() {
  static const std::vector<Wire> all = {
      {"/chat/completions", "messages", nullptr,
       R"({{"choices": [{{"message": {{"role": "assistant", "content": {}}}}}]}})",
       R"({{"choices": [{{"delta": {{"content": {}}}}}]}})", "data: [DONE]\n\n"},
      {"/messages", "messages", "system", R"({{"content": [{{"type": "text", "text": {}}}]}})",
       R"({{"type": "content_block_delta", "delta": {{"text": {}}}}})",
       "data: {\"type\": \"message_delta\", \"delta\": {\"stop_reason\": \"end_turn\"}}\n\n"},
      {"/responses", "input", "instructions",
       R"({{"output": [{{"type": "message", "content": [{{"type": "output_text", "text": {}}}]}}]}})",
       R"({{"type": "response.output_text.delta", "delta": {}}})",
       "data: {\"type\": \"response.completed\", \"response\": {\"output\": []}}\n\n"}};
  return all;
}

std::string Chat::body(bool streamed) const {
  std::vector<std::string> messages;
  if (wire->system == nullptr) {
    messages.push_back(message("system", system));
  }
  if (greeting) {
    messages.push_back(message("assistant", *greeting));
  }
  for (bool is_result = false; const Turn& turn : turns) {
    messages.push_back(message(is_result ? "tool" : "user", turn.question));
    if (turn.answer && turn.calls_tool) {
      messages.push_back(fmt::format(
          R"({{"role":"assistant","tool_calls":[{{"id":"1","function":{{"name":"f","arguments":{}}}}}]}})",
          json_string(*turn.answer)));
    } else if (turn.answer) {
      messages.push_back(message("assistant", *turn.answer));
    }
    is_result = turn.calls_tool;
  }
  return fmt::format(R"({{"stream":{},"{}":{},"{}":[{}]}})", streamed,
                     wire->system == nullptr ? "model" : wire->system, json_string(system),
                     wire->turns, fmt::join(messages, ","));
}

Additions Additions::in(const std::string& sent, const Chat& chat) {
  const JsonDocument document(sent);
  const JsonValue messages = document.root()[chat.wire->turns];
  const std::string system =
      text_in(chat.wire->system == nullptr ? messages.front()["content"]
                                           : document.root()[chat.wire->system]);
  Additions additions{system.substr(0, system.rfind(chat.system))};
  bool is_whole = system.ends_with(chat.system);
  for (const JsonValue one : messages) {
    if (one["role"].text() == "user" || one["role"].text() == "tool") {
      const std::string& question = chat.turns.at(additions.notes.size()).question;
      const std::string text = text_in(one["content"]);
      is_whole = is_whole && text.starts_with(question);
      additions.notes.push_back(text.substr(std::min(text.size(), question.size() + 2)));
    }
  }
  if (!is_whole || additions.notes.size() != chat.turns.size()) {
    throw std::logic_error("The client's words were changed: " + sent);
  }
  return additions;
}

}  // namespace nowline::simulation
