#include <algorithm>
#include <optional>
#include <span>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "memory/history.hpp"
#include "memory/recall.hpp"
#include "memory/remember.hpp"
#include "ops/handlers.hpp"
#include "text/text.hpp"

namespace nowline::ops::handlers {
namespace {

std::string_view conversation_of(const Request& request) {
  const std::string_view name = request.text("conversation");
  if (name.empty() || name.size() > 256) {
    throw Error(ErrorCode::invalid_request, "A conversation's name has 1 to 256 bytes.");
  }
  return name;
}

Result describe(const std::vector<memory::Variable>& variables, const Request& request) {
  Json values = object_for(variables.size());
  for (const memory::Variable& variable : variables) {
    Json described = {{"value", parse_json(variable.value)},
                      {"updated_at", format_instant(variable.updated_at)},
                      {"stale", variable.is_stale(request.context)},
                      {"lifetime", variable.lifetime.spelling()}};
    if (const auto range = memory::range_today(variable, request.context, request.policy)) {
      described["range"] = to_json(*range);
    }
    // The keys are distinct, and operator[] would search them all.
    values.get_ref<Json::object_t&>().emplace_back(variable.key, std::move(described));
  }
  return {{{"conversation", request.text("conversation")}, {"values", std::move(values)}}};
}

[[noreturn]] void refuse(const std::vector<memory::Objection>& objections) {
  Json findings = Json::array();
  for (const auto& [code, key, text, span, message, suggestion] : objections) {
    findings.push_back({{"code", code},
                        {"key", key},
                        {"text", text},
                        {"span", to_json(span)},
                        {"message", message},
                        {"suggestion", suggestion}});
  }
  const memory::Objection& first = objections.front();
  throw ErrorWithFindings(
      ErrorCode::refused_value,
      fmt::format("Nothing was stored. In {}, {} at {}-{}: {}{}", text::quoted(first.key),
                  text::quoted(first.text), first.span.begin, first.span.end, first.message,
                  first.suggestion.empty() ? "" : " Try: " + to_text(first.suggestion)),
      std::move(findings));
}

std::optional<Instant> time_of(const Json& message) {
  constexpr double last_second = 1e11;
  for (const char* key : {"at", "created_at", "timestamp"}) {
    const Json time = message.value(key, Json());
    if (time.is_number() && time >= 0 && time < 1000 * last_second) {
      return Instant(Instant::duration(
          static_cast<std::int64_t>(time.get<double>() * (time < last_second ? 1000 : 1))));
    }
    if (!time.is_null()) {
      return parse_instant(to_plain_text(time));
    }
  }
  return std::nullopt;
}

// Changes its content for replay, and gives it as a line of a transcript.
std::string rewrite(Json& message, const Request& request) {
  if (!message.contains("content") || !message.value("role", Json()).is_string()) {
    throw Error(ErrorCode::invalid_request, "It must be an object with role and content.");
  }
  const std::optional<Instant> said_at = time_of(message);
  std::string line = message["role"].get<std::string>() + ':';
  Json& content = message["content"];
  for (Json& part :
       content.is_array() ? std::span(content.get_ref<Json::array_t&>()) : std::span(&content, 1)) {
    if (Json& text = part.contains("text") ? part["text"] : part; text.is_string()) {
      text = memory::for_replay(text.get<std::string>(), said_at, request.context, request.policy);
      line += ' ' + text.get<std::string>();
    }
  }
  return line;
}

}  // namespace

Result remember(Request& request) {
  const Settings& settings = request.service.settings;
  memory::Lifetimes lifetimes = settings.lifetimes;
  const Json given = request.fields.value("lifetimes", Json::object());
  for (const auto& [key, lifetime] : given.items()) {
    lifetimes[key] = memory::Lifetime::parse(to_plain_text(lifetime));
  }

  const memory::Admitted admitted = memory::admit(
      request.fields["values"], lifetimes, settings.intents, request.context, request.policy);
  if (!admitted.objections.empty()) {
    refuse(admitted.objections);
  }
  request.service.variables.put(conversation_of(request), admitted.variables);
  return describe(admitted.variables, request);
}

Result recall(Request& request) {
  const std::vector<memory::Variable> variables =
      request.service.variables.get(conversation_of(request));
  Result result = describe(variables, request);
  result.fields["prompt"] = memory::prompt_block(variables, request.context, request.policy);
  return result;
}

Result forget(Request& request) {
  const auto keys = request.has("keys") ? std::optional(request.strings("keys")) : std::nullopt;
  return {{{"forgotten", request.service.variables.erase(conversation_of(request), keys)}}};
}

Result intent(Request& request) {
  const memory::Intent found = memory::intent_of(
      request.text("text"), request.service.settings.intents, request.context, request.policy);
  return {{{"intent", found.name}, {"matched", found.matched}}};
}

Result history(Request& request) {
  const auto window = static_cast<std::size_t>(request.number("window", 50, 1, 100'000));
  const Json& all = request.fields["messages"];
  const std::size_t dropped = all.size() - std::min(all.size(), window);

  Json messages = Json::array();
  std::vector<std::string> lines;
  for (std::size_t index = dropped; index < all.size(); ++index) {
    try {
      lines.push_back(rewrite(messages.emplace_back(all[index]), request));
    } catch (const Error& error) {
      throw Error(error.code(), fmt::format("Message {}: {}", index + 1, error.what()));
    }
  }
  return {{{"messages", std::move(messages)},
           {"text", fmt::to_string(fmt::join(lines, "\n"))},
           {"dropped", dropped}}};
}

}  // namespace nowline::ops::handlers
