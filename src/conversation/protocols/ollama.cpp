#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "conversation/protocols/chat_messages.hpp"
#include "conversation/protocols/content.hpp"
#include "conversation/protocols/protocol.hpp"

// Ollama's own /api/chat. Its messages are those of Chat Completions, and each line of its stream
// has the shape of a whole reply.
namespace nowline::conversation {
namespace {

// The server may give a call an id, which its clients drop.
void forget_ids(Answer& answer) {
  std::ranges::for_each(answer.calls, [](ToolCall& call) { call.id.clear(); });
}

// It has no field for a refusal, so a client that parses the content is told by the reason.
void rewrite_line(JsonValue line, const Resumption& how, std::string_view before,
                  Splices& splices) {
  const JsonValue message = line["message"];
  const bool is_last = line["done"].raw() == "true";
  std::string fields;
  for (const JsonValue field : message.is_object() ? message : JsonValue()) {
    const std::string_view key = field.key();
    if (key != "content" && (key != "tool_calls" || how.keeps_calls) &&
        (key != "thinking" || how.keeps_reasoning)) {
      fields += fmt::format("{}:{},", json_string(key), field.raw());
    }
  }
  const std::string content =
      fmt::format("{}{}{}", before, how.keeps_text ? message["content"].text() : "",
                  is_last ? how.notice.in_content() : "");
  splices.set(
      line, "message",
      fmt::format(R"({{{}"content":{}}})", message.empty() ? R"("role":"assistant",)" : fields,
                  json_string(content)));
  if (is_last && how.notice.is_refusal) {
    splices.set(line, "done_reason", json_string(how.notice.text));
  }
}

class Ollama final : public Protocol {
 public:
  Ollama()
      : Protocol({.name = "ollama",
                  .path = "/api/chat",
                  .version = "",
                  .base_has_version = false,
                  .provider = "ollama",
                  .upstream_key = "ollama_upstream",
                  .upstream_help = "The address of Ollama, if it differs",
                  .keep_alive = ""}) {}

  // The gateway has taken its mount off the path.
  std::optional<Route> route(std::string_view own_path, bool has_base) const override {
    return has_base && (own_path == "/chat" || own_path.ends_with(path))
               ? std::optional(Route{.protocol = this, .framing = Framing::lines})
               : std::nullopt;
  }

  Json request(const std::string& model, const std::string& system, Json messages,
               int max_tokens) const override {
    Json body = openai_chat().request(model, system, std::move(messages), 0);
    body["stream"] = false;
    if (max_tokens > 0) {
      body["options"] = {{"num_predict", max_tokens}};
    }
    return body;
  }

  Json tool_definition(Json tool, const Json& schema) const override {
    return openai_chat().tool_definition(std::move(tool), schema);
  }

  Conversation read_request(JsonValue body, Job job) const override {
    Conversation conversation = openai_chat().read_request(body, job);
    conversation.streamed = body["stream"].raw() != "false";
    conversation.structured_output = body["format"].is_object() || !body["format"].text().empty();
    // A first system message of ours would replace the one in the model's Modelfile.
    conversation.refuses_system = !chat_messages::is_system(body["messages"].front());
    for (Turn& turn : conversation.turns) {
      std::ranges::for_each(turn.results, [](ToolResult& result) { result.call_id = {}; });
      if (turn.answer) {
        forget_ids(*turn.answer);
      }
    }
    return conversation;
  }

  JsonValue system_start(JsonValue body) const override { return openai_chat().system_start(body); }

  void add_system(JsonValue body, std::string_view text, Splices& splices) const override {
    openai_chat().add_system(body, text, splices);
  }

  Reply read_reply(JsonValue body) const override {
    Reply reply;
    read_event(body, reply);
    return reply;
  }

  EventRole read_event(JsonValue data, Reply& reply) const override {
    reply.model = reply.model.empty() ? data["model"].text() : reply.model;
    reply.error = reply.error.empty() ? error_name(data["error"]) : reply.error;
    Answer& answer = reply.choice(0);
    chat_messages::add_message(answer, data["message"], false);
    const bool has_calls = !data["message"]["tool_calls"].empty();
    if (has_calls) {
      forget_ids(answer);
    }
    if (data["done"].raw() == "true") {
      answer.finished = true;
      answer.finish_reason = data["done_reason"].text();
      reply.usage = {token_count(data["prompt_eval_count"]), std::nullopt,
                     token_count(data["eval_count"])};
    }
    if (has_calls) {
      return EventRole::begins_call;
    }
    return answer.finished ? EventRole::ends : EventRole::passes;
  }

  JsonValue answer_end(JsonValue body, std::size_t /*choice*/) const override {
    return last_string(body["message"]["content"]);
  }

  void annotate_events(std::vector<std::string>& events, const Reply& reply, std::size_t /*choice*/,
                       std::string_view notice) const override {
    events.back() = resume({.shown = reply,
                            .held = std::span(events).last(1),
                            .events = std::span(events).last(1),
                            .notice = {std::string(notice)}})
                        .front();
  }

  std::vector<std::string> resume(const Resumption& how) const override {
    std::vector<std::string> events;
    std::string_view gap = how.gap();
    for (const std::string& event : how.events) {
      events.push_back(edited_event(event, [&](JsonValue line, Splices& splices) {
        if (line) {
          rewrite_line(line, how,
                       line["message"]["content"].text().empty() ? "" : std::exchange(gap, ""),
                       splices);
        }
      }));
    }
    return events;
  }

  void withhold(JsonValue body, std::size_t /*choice*/, const Notice& notice,
                Splices& splices) const override {
    rewrite_line(body, {.shown = Reply(), .keeps_calls = false, .notice = notice}, "", splices);
  }

  std::string error_body(int /*status*/, std::string_view /*code*/,
                         std::string_view message) const override {
    return R"({"error":)" + json_string(message) + '}';
  }
};

}  // namespace

const Protocol& ollama() {
  static const Ollama protocol;
  return protocol;
}

}  // namespace nowline::conversation
