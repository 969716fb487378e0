#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "conversation/event_stream.hpp"
#include "conversation/protocols/chat_messages.hpp"
#include "conversation/protocols/content.hpp"
#include "conversation/protocols/protocol.hpp"

namespace nowline::conversation {
namespace {

using chat_messages::add_message;
using chat_messages::is_system;

void read_usage_in(JsonValue body, Reply& reply) {
  if (const JsonValue usage = body["usage"]) {
    const JsonValue cached = usage["prompt_tokens_details"]["cached_tokens"];
    reply.usage = {token_count(usage["prompt_tokens"]),
                   token_count(cached ? cached : usage["prompt_cache_hit_tokens"]),
                   token_count(usage["completion_tokens"])};
  }
}

JsonValue find_choice(JsonValue body, std::size_t index) {
  std::int64_t position = 0;
  for (const JsonValue choice : body["choices"]) {
    if (choice["index"].integer().value_or(position++) == static_cast<std::int64_t>(index)) {
      return choice;
    }
  }
  return {};
}

// A message or a delta with only the fields that pass a test, and more text.
template <class Test>
std::string filtered(JsonValue message, const Test& keeps, std::string_view before,
                     const Notice& notice) {
  const std::string_view after = notice.in_content();
  std::vector<std::string> fields;
  if (notice.is_refusal) {
    fields.push_back(R"("refusal":)" + json_string(notice.text));
  }
  for (const JsonValue field : message) {
    const bool is_rewritten = field.key() == "content"
                                  ? !(before.empty() && after.empty())
                                  : field.key() == "refusal" && notice.is_refusal;
    if (keeps(field) && !is_rewritten) {
      fields.push_back(fmt::format("{}:{}", json_string(field.key()), field.raw()));
    }
  }
  if (!before.empty() || !after.empty()) {
    Answer own;
    add_text(own, keeps(message["content"]) ? message["content"] : JsonValue());
    fields.push_back(R"("content":)" + json_string(fmt::format("{}{}{}", before, own.text, after)));
  }
  return fmt::format("{{{}}}", fmt::join(fields, ","));
}

class ChunkResuming {
 public:
  explicit ChunkResuming(const Resumption& how) : how_(how), gap_(how.gap()) {
    for (const std::string& event : how.events) {
      const JsonDocument document(data_of(event));
      for (const JsonValue call : document.root()["choices"].front()["delta"]["tool_calls"]) {
        call_ids_.emplace(call["id"].text());
      }
    }
    call_ids_.erase("");
  }

  std::vector<std::string> run() {
    std::vector<std::string> events;
    for (const std::string& event : how_.events) {
      // Some servers end a stream without saying that its choice has finished.
      if (data_of(event) == "[DONE]" && finished_.empty() && !how_.notice.text.empty()) {
        events.push_back(fmt::format(
            R"(data: {{"id":{},"object":"chat.completion.chunk","choices":[{{"index":0,"delta":{{"{}":{}}},"finish_reason":"{}"}}]}}{})",
            json_string(how_.shown.id), how_.notice.is_refusal ? "refusal" : "content",
            json_string(how_.notice.text), how_.keeps_calls ? "tool_calls" : "stop", "\n\n"));
      }
      events.push_back(edited_event(event, [this](JsonValue data, Splices& splices) {
        if (data["id"].is_string() && !how_.shown.id.empty()) {
          splices.replace(data["id"], json_string(how_.shown.id));
        }
        for (const JsonValue choice : data["choices"].is_array() ? data["choices"] : JsonValue()) {
          edit(choice, splices);
        }
      }));
    }
    return events;
  }

 private:
  bool is_kept(JsonValue field) const {
    const std::string_view key = field.key();
    // Clients join a second role on to the first.
    if (key == "role") {
      return !how_.is_second() || how_.shown.choices.empty();
    }
    if (key == "tool_calls" || key == "function_call" || key == "content") {
      return key == "content" ? how_.keeps_text : how_.keeps_calls;
    }
    if (key != "reasoning_details" && key != "thinking_blocks") {
      return how_.keeps_reasoning;
    }
    // A provider refuses calls that come back without their signed reasoning. What is signed over
    // a whole message has no room beside that of the first reply.
    for (const JsonValue detail : field) {
      if (call_ids_.contains(detail["id"].text())) {
        return how_.keeps_calls;
      }
    }
    const bool is_signed = !how_.shown.choices.empty() && how_.shown.choices.front().signature;
    return !how_.is_second() || (how_.keeps_calls && !is_signed);
  }

  void edit(JsonValue choice, Splices& splices) {
    const auto index = static_cast<std::size_t>(choice["index"].integer().value_or(0));
    if (!choice.is_object() || (index < how_.spared.size() && how_.spared[index])) {
      return;
    }
    const auto keeps = [this](JsonValue field) { return is_kept(field); };
    const bool finishes = !choice["finish_reason"].text().empty();
    const bool has_text = !choice["delta"]["content"].text().empty();
    splices.set(choice, "delta",
                filtered(choice["delta"], keeps, has_text ? std::exchange(gap_, "") : "",
                         finishes && finished_.insert(index).second ? how_.notice : Notice()));
    if (finishes && !how_.keeps_calls) {
      splices.replace(choice["finish_reason"], R"("stop")");
    }
  }

  const Resumption& how_;
  std::string_view gap_;
  std::set<std::size_t> finished_;
  std::set<std::string, std::less<>> call_ids_;
};

class OpenAiChat final : public Protocol {
 public:
  OpenAiChat()
      : Protocol({.name = "openai-chat", .short_name = "openai", .path = "/chat/completions"}) {}

  // A thread has /messages too.
  bool is_lookalike(std::string_view other) const override {
    return other.find("/threads/") != std::string_view::npos;
  }

  Json request(const std::string& model, const std::string& system, Json messages,
               int max_tokens) const override {
    messages.insert(messages.begin(), Json{{"role", "system"}, {"content", system}});
    Json body = {{"model", model}, {"messages", messages}};
    if (max_tokens > 0) {
      body["max_completion_tokens"] = max_tokens;
    }
    return body;
  }

  Json tool_definition(Json tool, const Json& schema) const override {
    tool["parameters"] = schema;
    return {{"type", "function"}, {"function", tool}};
  }

  Conversation read_request(JsonValue body, Job /*job*/) const override {
    const std::string_view format = body["response_format"]["type"].text();
    Conversation conversation{
        .model = body["model"].text(),
        .end_user = (body["safety_identifier"] ? body["safety_identifier"] : body["user"]).text(),
        .streamed = body["stream"].raw() == "true",
        .structured_output = (!format.empty() && format != "text") ||
                             forces_call(body["tool_choice"]) || body["function_call"].is_object(),
        .asks_for_signed_reasoning =
            body["thinking"].is_object() && body["thinking"]["type"].text() != "disabled",
        .zone = body["web_search_options"]["user_location"]["approximate"]["timezone"].text()};
    conversation.add_tools(body["functions"]);
    conversation.add_tools(body["tools"]);
    for (const JsonValue message : body["messages"].is_array() ? body["messages"] : JsonValue()) {
      chat_messages::add(conversation, message);
    }
    return conversation;
  }

  JsonValue system_start(JsonValue body) const override {
    const JsonValue first = body["messages"].front();
    return is_system(first) ? leading_string(first["content"]) : JsonValue();
  }

  void add_system(JsonValue body, std::string_view text, Splices& splices) const override {
    splices.prepend_element(body["messages"],
                            R"({"role":"system","content":)" + json_string(text) + '}');
  }

  Reply read_reply(JsonValue body) const override {
    Reply reply{.id = std::string(body["id"].text()),
                .model = std::string(body["model"].text()),
                .error = error_name(body["error"])};
    std::int64_t position = 0;
    for (const JsonValue choice : body["choices"]) {
      Answer& answer = reply.choice(choice["index"].integer().value_or(position++));
      add_message(answer, choice["message"], false);
      answer.finished = true;
      answer.finish_reason = choice["finish_reason"].text();
      reply.error = reply.error.empty() ? error_name(choice["error"]) : reply.error;
    }
    read_usage_in(body, reply);
    return reply;
  }

  EventRole read_event(JsonValue data, Reply& reply) const override {
    EventRole role = EventRole::passes;
    reply.id = reply.id.empty() ? data["id"].text() : reply.id;
    reply.model = reply.model.empty() ? data["model"].text() : reply.model;
    reply.error = reply.error.empty() ? error_name(data["error"]) : reply.error;
    for (const JsonValue choice : data["choices"]) {
      Answer& answer = reply.choice(choice["index"].integer().value_or(0));
      add_message(answer, choice["delta"], true);
      if (const std::string_view reason = choice["finish_reason"].text(); !reason.empty()) {
        answer.finished = true;
        answer.finish_reason = reason;
      }
      role = choice["delta"]["tool_calls"].empty() && choice["delta"]["function_call"].empty()
                 ? role
                 : EventRole::begins_call;
    }
    read_usage_in(data, reply);
    return role;
  }

  JsonValue answer_end(JsonValue body, std::size_t choice) const override {
    return last_string(find_choice(body, choice)["message"]["content"]);
  }

  void annotate_events(std::vector<std::string>& events, const Reply& /*reply*/, std::size_t index,
                       std::string_view notice) const override {
    std::string& event = events.back();
    const JsonDocument data(data_of(event));
    const JsonValue choice = find_choice(data.root(), index);
    Splices splices(event);
    if (choice["delta"]["content"].is_string()) {
      splices.append_text(choice["delta"]["content"], notice);
    } else if (choice["delta"].is_object()) {
      splices.set(choice["delta"], "content", json_string(notice));
    } else if (choice.is_object()) {
      splices.set(choice, "delta", R"({"content":)" + json_string(notice) + '}');
    }
    event = splices.apply();
  }

  std::vector<std::string> resume(const Resumption& how) const override {
    return ChunkResuming(how).run();
  }

  void withhold(JsonValue body, std::size_t index, const Notice& notice,
                Splices& splices) const override {
    const JsonValue choice = find_choice(body, index);
    const auto keeps = [](JsonValue field) {
      return field.key() != "tool_calls" && field.key() != "function_call";
    };
    splices.replace(choice["message"], filtered(choice["message"], keeps, "", notice));
    splices.set(choice, "finish_reason", R"("stop")");
  }
};

}  // namespace

const Protocol& openai_chat() {
  static const OpenAiChat protocol;
  return protocol;
}

}  // namespace nowline::conversation
