#include "conversation/conversation.hpp"

#include <algorithm>
#include <span>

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

std::vector<std::string_view> ToolResult::texts() const {
  return is_data ? std::vector{content.raw()} : texts_of(content);
}

std::vector<std::string_view> Turn::texts(bool with_results) const {
  std::vector<std::string_view> all = texts_of(from_person ? content : JsonValue());
  for (const ToolResult& result : std::span(results).first(with_results ? results.size() : 0)) {
    std::ranges::copy(result.texts(), std::back_inserter(all));
  }
  return all;
}

bool Conversation::has_unseen() const {
  return !held_as.empty() || std::ranges::any_of(turns, [](const Turn& turn) {
    return turn.answer && !turn.answer->reference.empty() && turn.answer->text.empty();
  });
}

Answer& Conversation::open_answer() {
  std::optional<Answer>& answer = turns.empty() ? greeting : turns.back().answer;
  return answer ? *answer : answer.emplace();
}

void Conversation::add_tools(JsonValue list) {
  if (list.is_array() && !list.empty()) {
    tools.push_back(list);
  }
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
