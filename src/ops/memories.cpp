#include "ops/memories.hpp"

#include "json/splices.hpp"
#include "memory/history.hpp"
#include "memory/recall.hpp"
#include "memory/remember.hpp"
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
    described.values.push_back({variable.key,
                                {{variable.value},
                                 variable.updated_at,
                                 variable.is_stale(context.time),
                                 variable.lifetime.spelling(),
                                 memory::range_today(variable, context.time, context.policy)}});
  }
  return described;
}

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

// Adds the message as it is to be replayed, and its line of the transcript.
void add_for_replay(const std::string& source, const Context& context, History::Result& result) {
  const JsonDocument document(source);
  const JsonValue content = document.root()["content"];
  if (content.is_missing() || !document.root()["role"].is_string()) {
    throw Error(ErrorCode::invalid_request, "It must be an object with role and content.");
  }
  const std::optional<Instant> said_at = time_of(document.root());
  result.text +=
      fmt::format("{}{}:", result.text.empty() ? "" : "\n", document.root()["role"].text());

  Splices splices(source);
  const auto rewrite = [&](JsonValue part) {
    if (const JsonValue text = part.is_object() ? part["text"] : part; text.is_string()) {
      const std::string replayed =
          memory::for_replay(text.text(), said_at, context.time, context.policy);
      splices.replace(text, json_string(replayed));
      result.text += ' ' + replayed;
    }
  };
  rewrite(content);
  for (const JsonValue part : content.is_array() ? content : JsonValue()) {
    rewrite(part);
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

  const auto [variables, objections] =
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

memory::Intent Intent::run(Context& context) const {
  return memory::intent_of(text, context.service.settings.intents, context.time, context.policy);
}

History::Result History::run(Context& context) const {
  const auto kept = static_cast<std::size_t>(within("window", window.value_or(50), 1, 100'000));
  Result result{.dropped = messages.size() - std::min(messages.size(), kept)};
  for (std::size_t index = result.dropped; index < messages.size(); ++index) {
    with_place(fmt::format("Message {}", index + 1),
               [&] { add_for_replay(messages[index].text, context, result); });
  }
  return result;
}

}  // namespace nowline::ops
