#include "ops/memories.hpp"

#include "json/splices.hpp"
#include "memory/history.hpp"
#include "memory/recall.hpp"
#include "memory/remember.hpp"
#include "ops/given_message.hpp"
#include "text/text.hpp"

namespace nowline::ops {
namespace {

std::string checked_name(const std::string& conversation) {
  if (conversation.empty() || conversation.size() > 256) {
    throw Error(ErrorCode::invalid_request, "A conversation's name has 1 to 256 bytes.");
  }
  return conversation;
}

Variables describe(const std::string& conversation, const std::vector<memory::Variable>& variables,
                   const Context& context) {
  Variables described{conversation};
  for (const memory::Variable& variable : variables) {
    const auto aged = memory::aged(variable, context.time, context.policy);
    described.values.push_back({variable.key,
                                {{variable.value},
                                 variable.updated_at,
                                 variable.is_stale(context.time),
                                 variable.lifetime.spelling(),
                                 memory::range_today(variable, context.time, context.policy),
                                 aged ? std::optional(aged->status) : std::nullopt,
                                 aged ? std::optional(aged->line()) : std::nullopt}});
  }
  return described;
}

// Adds the message as it is to be replayed, and its line of the transcript.
void add_for_replay(const std::string& source, memory::Replay& replay, History::Result& result) {
  const GivenMessage message(source);
  result.text += fmt::format("{}{}:", result.text.empty() ? "" : "\n", message.role);
  Splices splices(source);
  for (const JsonValue text : message.texts) {
    const std::string replayed = replay.of(
        message.is_system() ? discourse::Speaker::user : message.speaker, text.text(), message.at);
    splices.replace(text, json_string(replayed));
    result.text += ' ' + replayed;
  }
  result.messages.push_back({splices.apply()});
}

}  // namespace

Variables Remember::run(Context& context) const {
  const Settings& settings = context.service.settings;
  memory::Lifetimes known = settings.lifetimes;
  for (const auto& [key, lifetime] : lifetimes.value_or(json::Map<std::string>())) {
    known[key] = memory::Lifetime::parse(lifetime);
  }

  auto [variables, objections] =
      memory::admit(parse_json(values.text), known, settings.intents, context.time, context.policy);
  if (!objections.empty()) {
    const memory::Objection& first = objections.front();
    throw ErrorWithFindings(
        ErrorCode::refused_value,
        fmt::format("Nothing was stored. In {}, {} at {}-{}: {}{}", text::quoted(first.key),
                    text::quoted(first.text), first.span.begin, first.span.end, first.message,
                    first.suggestion.empty() ? "" : " Try: " + json_string(first.suggestion)),
        objections);
  }
  for (memory::Variable& variable : variables) {
    variable.end_user =
        audit::name_of_user(user.empty() ? context.caller.end_user : std::string(user));
  }
  context.service.variables.put(checked_name(conversation), variables);
  return describe(conversation, variables, context);
}

Recall::Result Recall::run(Context& context) const {
  const auto variables = context.service.variables.get(checked_name(conversation));
  return {describe(conversation, variables, context),
          memory::prompt_block(variables, context.time, context.policy)};
}

Forget::Result Forget::run(Context& context) const {
  return {context.service.variables.erase(checked_name(conversation), keys)};
}

Age::Result Age::run(Context& context) const {
  constexpr std::size_t longest = 16384;
  Result result;
  for (const json::Any& source : facts) {
    with_place(fmt::format("Fact {}", result.facts.size() + 1), [&] {
      const JsonDocument document(source.text);
      const JsonValue fact = document.root();
      if (!fact["text"].is_string() || !fact["said_at"] || fact["text"].text().size() > longest) {
        throw Error(
            ErrorCode::invalid_request,
            "It needs a text of at most 16 KB, and said_at, the time at which that was said.");
      }
      const Instant said_at =
          retrieval::read_time(tree_of(fact["said_at"]), false, context.time, context.policy);
      const memory::Aged aged =
          memory::age(fact["text"].text(), said_at, context.time, context.policy);
      result.facts.push_back({aged.line(), aged.status, aged.range, said_at});
    });
  }
  return result;
}

memory::Intent Intent::run(Context& context) const {
  return memory::intent_of(text, context.service.settings.intents, context.time, context.policy);
}

History::Result History::run(Context& context) const {
  const auto kept = static_cast<std::size_t>(within("window", window.value_or(50), 1, 100'000));
  Result result{.dropped = messages.size() - std::min(messages.size(), kept)};
  memory::Replay replay(context.time, context.policy);
  for (std::size_t index = result.dropped; index < messages.size(); ++index) {
    with_place(fmt::format("Message {}", index + 1),
               [&] { add_for_replay(messages[index].text, replay, result); });
  }
  return result;
}

}  // namespace nowline::ops
