#include "conversation/conversation.hpp"

#include <algorithm>

#include "text/text.hpp"

namespace nowline::conversation {

std::string_view Answer::spoken() const {
  constexpr std::string_view end_of_thought = "</think>";
  const std::size_t end = text.find(end_of_thought);
  return std::string_view(text).substr(end == std::string::npos ? 0 : end + end_of_thought.size());
}

Digest Answer::digest() const {
  Digest result = Digest::of({text::trim(spoken())});
  for (const ToolCall& call : calls) {
    result = Digest::of({result.view(), call.id, call.name});
  }
  return result;
}

Turn& Conversation::open_turn() {
  return turns.empty() || turns.back().answer ? turns.emplace_back() : turns.back();
}

Answer* Conversation::open_answer() {
  if (turns.empty()) {
    return nullptr;
  }
  std::optional<Answer>& answer = turns.back().answer;
  return answer ? &*answer : &answer.emplace();
}

std::optional<std::int64_t> token_count(JsonValue figure) {
  const auto count = figure.integer();
  return count && *count >= 0 && *count <= 1'000'000'000 ? count : std::nullopt;
}

Answer& Reply::choice(std::int64_t index) {
  constexpr std::int64_t most_choices = 128;
  const auto position =
      static_cast<std::size_t>(std::clamp<std::int64_t>(index, 0, most_choices - 1));
  choices.resize(std::max(choices.size(), position + 1));
  return choices[position];
}

}  // namespace nowline::conversation
