#include "conversation/said.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "conversation/protocols/content.hpp"
#include "discourse/zone_labels.hpp"

namespace nowline::conversation {
namespace {

// A long run calls a few tools many times, and the list of tools is slow to search.
class Describer {
 public:
  Describer(const Conversation& conversation, const timeline::Toolbox& toolbox)
      : conversation_(conversation), toolbox_(toolbox) {}

  check::Call operator()(const ToolCall& call) {
    const auto [schema, is_new] = schemas_.try_emplace(call.name);
    schema->second = is_new ? schema_of(conversation_.tools, call.name) : schema->second;
    const auto rules = toolbox_.find(call.name);
    return {call.name, call.arguments, schema->second,
            rules == toolbox_.end() ? nullptr : &rules->second};
  }

 private:
  const Conversation& conversation_;
  const timeline::Toolbox& toolbox_;
  std::map<std::string_view, std::string_view> schemas_;
};

// By its id, or where a protocol has none, by its place. Null if neither tells.
const ToolCall* call_answered(const Answer* asking, std::span<const ToolResult> results,
                              const ToolResult& result) {
  if (asking == nullptr) {
    return nullptr;
  }
  const auto found = std::ranges::find(asking->calls, result.call_id, &ToolCall::id);
  if (found != asking->calls.end() && !result.call_id.empty()) {
    return &*found;
  }
  return results.size() == asking->calls.size() ? &asking->calls[&result - results.data()]
                                                : nullptr;
}

}  // namespace

discourse::Before said_before(const Conversation& conversation, const Recalled& recalled,
                              std::size_t turn) {
  using discourse::Speaker;
  discourse::Before before;
  const auto add = [&before](Speaker speaker, std::string_view text, std::optional<Instant> at) {
    if (!text.empty()) {
      before.messages.push_back({speaker, discourse::shortened(text), at});
    }
  };
  // A long loop of tools has nothing to read.
  constexpr std::size_t most_turns = 200;
  const std::size_t least = turn - std::min(turn, most_turns);
  while (turn > least && (before.messages.size() < discourse::reach_in_messages ||
                          turn % discourse::stride_in_turns != 0)) {
    const Turn& earlier = conversation.turns[--turn];
    const auto& entry = recalled.entries[turn];
    const auto at = entry ? std::optional(entry->as_of) : std::nullopt;
    add(Speaker::assistant, earlier.answer ? earlier.answer->spoken() : "", at);
    add(Speaker::user, fmt::to_string(fmt::join(earlier.texts(false), "\n\n")), at);
  }
  add(Speaker::assistant, turn == 0 && conversation.greeting ? conversation.greeting->spoken() : "",
      std::nullopt);
  before.is_partial = turn > 0 || conversation.has_unseen();
  std::ranges::reverse(before.messages);
  return before;
}

std::vector<std::string_view> unseen_results(const Conversation& conversation,
                                             const Recalled& recalled) {
  const std::vector<Turn>& turns = conversation.turns;
  std::size_t first = turns.size() - 1;
  while (first > 0 && !turns[first - 1].answer && !recalled.entries[first - 1]) {
    --first;
  }
  std::vector<std::string_view> texts;
  for (const Turn& turn : std::span(turns).subspan(first)) {
    for (const ToolResult& result : turn.results) {
      std::ranges::copy(result.texts(), std::back_inserter(texts));
    }
  }
  return texts;
}

std::vector<check::Message> dialogue_of(
    const Conversation& conversation, const std::function<Occasion(std::size_t turn)>& occasion_of,
    const timeline::Toolbox& toolbox, std::size_t first_turn) {
  using discourse::Speaker;
  std::vector<check::Message> messages;
  messages.reserve(conversation.system.size() + 2 * (conversation.turns.size() - first_turn) + 1);
  Describer described(conversation, toolbox);
  const Answer* asking = nullptr;
  const auto add_answer = [&](const std::optional<Answer>& answer, std::optional<Instant> at) {
    if (answer) {
      asking = &*answer;
      messages.push_back(check::Message::saying(Speaker::assistant, answer->spoken(), at));
      for (const ToolCall& call : answer->calls) {
        messages.back().calls.push_back(described(call));
      }
    }
  };

  for (const JsonValue string : conversation.system) {
    messages.push_back(
        {.speaker = Speaker::tool, .text = string.text(), .is_system = true, .instructs = true});
  }
  add_answer(conversation.greeting, {});
  for (std::size_t index = first_turn;
       const Turn& turn : std::span(conversation.turns).subspan(first_turn)) {
    const auto [at, passages] = occasion_of(index++);
    for (const ToolResult& result : turn.results) {
      for (const std::string_view text : result.texts()) {
        const ToolCall* call = call_answered(asking, turn.results, result);
        messages.push_back({Speaker::tool, text, at});
        messages.back().answers = call != nullptr ? described(*call) : check::Call();
      }
    }
    if (turn.from_person) {
      messages.push_back(check::Message::saying(
          Speaker::user, fmt::to_string(fmt::join(turn.texts(false), "\n\n")), at));
    }
    if (!passages.empty()) {
      messages.push_back({.speaker = Speaker::tool, .text = passages, .is_system = true});
    }
    add_answer(turn.answer, at);
  }
  return messages;
}

std::vector<check::Call> calls_of(const Answer& answer, const Conversation& conversation,
                                  const timeline::Toolbox& toolbox) {
  Describer described(conversation, toolbox);
  std::vector<check::Call> calls;
  for (const ToolCall& call : answer.calls) {
    if (!call.is_from_code) {
      calls.push_back(described(call));
    }
  }
  return calls;
}

std::optional<Zone> zone_in(const Conversation& conversation, const Memo& memo) {
  if (auto zone = conversation.zone.empty() ? std::nullopt : Zone::find(conversation.zone)) {
    return zone;
  }
  std::vector<std::string_view> system;
  std::ranges::transform(conversation.system, std::back_inserter(system), &JsonValue::text);
  std::vector<std::string_view> environments;
  for (const Turn& turn : conversation.turns) {
    std::ranges::copy_if(turn.texts(false), std::back_inserter(environments),
                         discourse::is_environment);
  }
  Digest all;
  for (const std::string_view text : system) {
    all = Digest::of({text}, all);
  }
  for (const std::string_view text : environments) {
    all = Digest::of({"of a person", text}, all);
  }
  return memo.of({"zone", all.view()},
                 [&] { return discourse::labelled_zone(system, environments); });
}

}  // namespace nowline::conversation
