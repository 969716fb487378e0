#include <algorithm>

#include <fmt/format.h>

#include "conversation/protocols/content.hpp"
#include "conversation/protocols/gemini_parts.hpp"
#include "conversation/protocols/protocol.hpp"
#include "text/text.hpp"

namespace nowline::conversation {
namespace {

using gemini_parts::field;
using gemini_parts::list_of;

// A request to count tokens may hold a whole other request.
JsonValue request_in(JsonValue body) {
  const JsonValue inner = field(body, "generateContentRequest");
  return inner.is_object() ? inner : body;
}

// A call's id is left out: the provider need not give one, and then clients make their own.
void add_parts(Answer& answer, JsonValue parts) {
  for (const JsonValue part : list_of(parts)) {
    answer.text += text_of_part(part).text();
    if (const JsonValue call = field(part, "functionCall"); call["name"]) {
      answer.calls.push_back(
          {.name = std::string(call["name"].text()),
           .arguments = std::string(call["args"].empty() ? "" : call["args"].raw())});
    }
    if (const JsonValue signature = field(part, "thoughtSignature")) {
      answer.signature = signature.text();
    }
  }
}

void add_user_content(Conversation& conversation, JsonValue content) {
  Turn& turn = conversation.turns.emplace_back(Turn{content, content["parts"]});
  for (const JsonValue part : list_of(turn.content)) {
    if (const JsonValue result = field(part, "functionResponse")) {
      turn.results.push_back({result["name"].text(), result["response"], true});
    } else {
      // Beside a result, an image is the tool's.
      turn.from_person = turn.from_person || turn.results.empty() || text_of_part(part);
    }
  }
}

class Gemini final : public Protocol {
 public:
  Gemini()
      : Protocol({.name = "gemini",
                  .version = "/v1beta",
                  .base_has_version = false,
                  .provider = "gcp.gemini",
                  .operation = "generate_content",
                  .upstream_key = "gemini_upstream",
                  .upstream_help = "The base URL for Gemini, if it differs",
                  .text_part_type = "",
                  .key_field = "key",
                  .usage_key = "usageMetadata",
                  .keep_alive = "",  // Its SDKs fail on a comment.

                  .reasoning_binds_prefix = false}) {}

  std::optional<Route> route(std::string_view own_path, bool /*has_base*/) const override {
    const std::string_view last = own_path.substr(own_path.rfind('/') + 1);
    const std::string_view model = last.substr(0, last.rfind(':'));
    const std::string_view method = last.substr(model.size());
    const bool streams = method == ":streamGenerateContent";
    if (!streams && method != ":generateContent" && method != ":countTokens") {
      return std::nullopt;
    }
    return Route{this, method == ":countTokens" ? Job::count_tokens : Job::answer,
                 std::string(model), streams};
  }

  bool claims(std::string_view /*other*/, const http::Headers& headers) const override {
    return headers.has("x-goog-api-key");
  }
  bool recognises(JsonValue body) const override { return static_cast<bool>(body["contents"]); }

  std::string path_for(const std::string& model) const override {
    return fmt::format("/models/{}:generateContent", model.substr(model.rfind('/') + 1));
  }
  http::Headers key_headers(const std::string& key) const override {
    return {{"x-goog-api-key", key}};
  }

  Json request(const std::string& /*model*/, const std::string& system, Json messages,
               int max_tokens) const override {
    const auto parts = [](const Json& text) { return Json::array({{{"text", text}}}); };
    for (Json& message : messages) {
      message = {{"role", message["role"] == "user" ? "user" : "model"},
                 {"parts", parts(message["content"])}};
    }
    Json body = {{"systemInstruction", {{"parts", parts(system)}}}, {"contents", messages}};
    if (max_tokens > 0) {
      body["generationConfig"] = {{"maxOutputTokens", max_tokens}};
    }
    return body;
  }

  Json tool_definition(Json tool, const Json& schema) const override {
    tool["parametersJsonSchema"] = schema;
    return tool;
  }

  Json tool_list(Json definitions) const override {
    return Json::array({{{"functionDeclarations", std::move(definitions)}}});
  }

  Conversation read_request(JsonValue outer, Job job) const override {
    const JsonValue body = request_in(outer);
    const JsonValue config = field(body, "generationConfig");
    const std::string_view format = field(config, "responseMimeType").text();
    const JsonValue token = field(body, "continuationToken");
    const JsonValue calling = field(field(body, "toolConfig"), "functionCallingConfig");
    Conversation conversation{
        .structured_output = (!format.empty() && format != "text/plain") ||
                             field(config, "responseFormat") ||
                             text::lower(calling["mode"].text()) == "any",
        .is_for_speech = field(config, "responseModalities").front().text() == "AUDIO",
        .is_repeated = token.is_string(),
        .resumes = token.text(),
        .refuses_system = field(body, "cachedContent") ||
                          (job == Job::count_tokens && !field(outer, "generateContentRequest") &&
                           !field(body, "systemInstruction"))};
    conversation::add_system(conversation, field(body, "systemInstruction")["parts"]);
    conversation.add_tools(body["tools"]);
    for (const JsonValue content : list_of(body["contents"])) {
      if (content["role"].text() == "model") {
        add_parts(conversation.open_answer(), content["parts"]);
      } else {
        add_user_content(conversation, content);
      }
    }
    return conversation;
  }

  JsonValue system_start(JsonValue body) const override {
    return leading_string(field(request_in(body), "systemInstruction")["parts"]);
  }

  void add_system(JsonValue outer, std::string_view text, Splices& splices) const override {
    const JsonValue body = request_in(outer);
    const JsonValue system = field(body, "systemInstruction");
    if (system["parts"].is_array()) {
      splices.prepend_element(system["parts"], text_part("", text));
    } else {
      splices.set(body, system.is_missing() ? "systemInstruction" : system.key(),
                  R"({"parts":[)" + text_part("", text) + "]}");
    }
  }

  bool takes_note(const Turn& turn) const override {
    return turn.from_person || (!turn.results.empty() && turn.results.back().content.is_object());
  }

  // The provider wants just one part for each call, so after results the note goes into the last.
  void add_note(const Turn& turn, std::string_view note, bool /*is_part*/,
                Splices& splices) const override {
    if (!turn.from_person) {
      splices.set(turn.results.back().content, "time_note", json_string(note));
    } else if (turn.content.is_array()) {
      splices.append_element(turn.content, text_part("", note));
    } else {
      splices.wrap(turn.content, "[", ',' + text_part("", note) + ']');
    }
  }

  void add_follow_up(JsonValue body, const Turn& turn, std::string_view text,
                     Splices& splices) const override {
    const std::string content = R"({"role":"user","parts":[)" + text_part("", text) + "]}";
    if (request_in(body)["contents"].is_array()) {
      splices.insert_after(turn.message, content);
    } else {
      splices.wrap(turn.message, "[", ',' + content + ']');
    }
  }

  // Without alt=sse, a stream's events come as one list.
  Reply read_reply(JsonValue body) const override {
    Reply reply;
    for (const JsonValue chunk : list_of(body)) {
      read_event(chunk, reply);
    }
    return reply;
  }

  EventRole read_event(JsonValue data, Reply& reply) const override {
    EventRole role = EventRole::passes;
    reply.id = reply.id.empty() ? data["responseId"].text() : reply.id;
    reply.model = reply.model.empty() ? data["modelVersion"].text() : reply.model;
    reply.error = reply.error.empty() ? error_name(data["error"]) : reply.error;
    for (const JsonValue candidate : list_of(data["candidates"])) {
      Answer& answer = reply.choice(candidate["index"].integer().value_or(0));
      const std::size_t calls = answer.calls.size();
      add_parts(answer, candidate["content"]["parts"]);
      if (const JsonValue reason = candidate["finishReason"]; reason.is_string()) {
        answer.finished = true;
        answer.finish_reason = reason.text();
      }
      role = answer.calls.size() > calls ? EventRole::begins_call : role;
      if (const JsonValue token = candidate["continuationToken"]) {
        reply.resume_token = token.text();
      }
    }
    if (const JsonValue usage = data["usageMetadata"]; usage["promptTokenCount"]) {
      reply.usage = {token_count(usage["promptTokenCount"]),
                     token_count(usage["cachedContentTokenCount"]).value_or(0),
                     token_count(usage["candidatesTokenCount"]).value_or(0) +
                         token_count(usage["thoughtsTokenCount"]).value_or(0)};
    }
    return role;
  }

  JsonValue answer_end(JsonValue body, std::size_t choice) const override {
    JsonValue last;
    for (const JsonValue chunk : list_of(body)) {
      for (const JsonValue candidate : list_of(chunk["candidates"])) {
        const JsonValue text = last_string(candidate["content"]["parts"]);
        last = text && gemini_parts::index_of(candidate) == choice ? text : last;
      }
    }
    return last;
  }

  void annotate_events(std::vector<std::string>& events, const Reply& /*reply*/, std::size_t choice,
                       std::string_view notice) const override {
    events.back() = edited_event(events.back(), [&](JsonValue data, Splices& splices) {
      for (const JsonValue candidate : list_of(data["candidates"])) {
        if (gemini_parts::index_of(candidate) == choice) {
          gemini_parts::append_part(candidate, notice, splices);
        }
      }
    });
  }

  std::vector<std::string> resume(const Resumption& how) const override {
    return gemini_parts::resume(how);
  }

  void withhold(JsonValue body, std::size_t choice, const Notice& notice,
                Splices& splices) const override {
    gemini_parts::withhold(body, choice, notice, splices);
  }

  std::string error_body(int status, std::string_view code,
                         std::string_view message) const override {
    return fmt::format(
        R"({{"error":{{"code":{},"message":{},"status":"{}","details":[{{"reason":{}}}]}}}})",
        status, json_string(message), status >= 500 ? "UNAVAILABLE" : "INVALID_ARGUMENT",
        json_string(code));
  }
};

}  // namespace

const Protocol& gemini() {
  static const Gemini protocol;
  return protocol;
}

}  // namespace nowline::conversation
