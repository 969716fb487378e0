#include "conversation/conversation.hpp"

#include <algorithm>

#include "conversation/protocols/content.hpp"

namespace nowline::conversation {

std::string Answer::spoken() const {
  std::string words = text;
  for (const std::string name : {"think", "thinking", "thought", "reasoning"}) {
    if (words.find('<') == std::string::npos) {
      break;
    }
    const std::string opening = '<' + name + '>';
    const std::string closing = "</" + name + '>';
    // A chat template may have opened the first block, and a cut may leave the last one open.
    const auto after_closing = [&](std::size_t from) {
      return std::min(words.find(closing, from), words.size()) + closing.size();
    };
    std::size_t at = words.find(closing) < words.find(opening) ? after_closing(0) : 0;
    std::string rest;
    while (at < words.size()) {
      const std::size_t begin = words.find(opening, at);
      rest.append(words, at, begin - at);
      at = after_closing(begin);
    }
    words = std::move(rest);
  }
  return words;
}

std::vector<std::string_view> Turn::texts(bool with_results) const {
  std::vector<std::string_view> all;
  const auto add = [&all](JsonValue parts) {
    std::ranges::transform(strings_of(parts), std::back_inserter(all), &JsonValue::text);
  };
  add(from_person ? content : JsonValue());
  for (const ToolResult& result : results) {
    add(with_results ? result.content : JsonValue());
  }
  return all;
}

Answer& Conversation::open_answer() {
  std::optional<Answer>& answer = turns.empty() ? greeting : turns.back().answer;
  return answer ? *answer : answer.emplace();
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
