#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "conversation/event_stream.hpp"
#include "conversation/protocols/content.hpp"
#include "conversation/protocols/protocol.hpp"

namespace nowline::conversation {
namespace {

bool is_system(JsonValue message) {
  return message["role"].text() == "system" || message["role"].text() == "developer";
}

// Routers carry other providers' signed reasoning in these fields.
void add_signature(Answer& answer, JsonValue message) {
  for (const JsonValue blocks : {message["thinking_blocks"], message["reasoning_details"]}) {
    for (const JsonValue block : blocks) {
      if (const JsonValue signature = block["signature"] ? block["signature"] : block["data"]) {
        answer.signature = signature.text();
      }
    }
  }
}

// The pieces of a streamed call share its index. Some servers give every call the same one or none,
// so a call also begins where a name comes with another id or with new arguments.
ToolCall& call_continued_by(Answer& answer, JsonValue piece, JsonValue function) {
  constexpr std::size_t most_calls = 1024;
  const auto index = piece["index"].integer();
  const std::string_view id = piece["id"].text();
  const std::string_view more = function["arguments"].text();
  const auto open =
      std::find_if(answer.calls.rbegin(), answer.calls.rend(),
                   [index](const ToolCall& one) { return !index || one.index == index; });
  const bool begins =
      open == answer.calls.rend() ||
      (!function["name"].text().empty() && !open->name.empty() &&
       (id.empty() || id == open->id ? open->arguments.ends_with('}') &&
                                           (more.starts_with('{') || (more.empty() && id.empty()))
                                     : !open->id.empty()));
  if (begins && answer.calls.size() < most_calls) {
    return answer.calls.emplace_back(ToolCall{.index = index.value_or(0)});
  }
  return begins ? answer.calls.back() : *open;
}

// A whole message, or one delta of a stream.
void add_message(Answer& answer, JsonValue message, bool is_delta) {
  add_text(answer, message["content"]);
  add_signature(answer, message);
  for (const JsonValue piece : message["tool_calls"]) {
    const JsonValue function = piece["function"] ? piece["function"] : piece["custom"];
    ToolCall& call =
        is_delta ? call_continued_by(answer, piece, function) : answer.calls.emplace_back();
    call.id = call.id.empty() ? piece["id"].text() : call.id;
    call.name = call.name.empty() ? function["name"].text() : call.name;
    call.arguments += (function["input"] ? function["input"] : function["arguments"]).text();
  }
}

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
                     std::string_view after) {
  std::vector<std::string> fields;
  for (const JsonValue field : message) {
    const bool is_rewritten = field.key() == "content" && !(before.empty() && after.empty());
    if (keeps(field.key()) && !is_rewritten) {
      fields.push_back(fmt::format("{}:{}", json_string(field.key()), field.raw()));
    }
  }
  if (!before.empty() || !after.empty()) {
    Answer own;
    add_text(own, keeps("content") ? message["content"] : JsonValue());
    fields.push_back(R"("content":)" + json_string(fmt::format("{}{}{}", before, own.text, after)));
  }
  return fmt::format("{{{}}}", fmt::join(fields, ","));
}

class ChunkResuming {
 public:
  explicit ChunkResuming(const Resumption& how) : how_(how), gap_(how.gap()) {}

  std::vector<std::string> run() {
    std::vector<std::string> events;
    for (const std::string& event : how_.events) {
      // Some servers end a stream without saying that its choice has finished.
      if (data_of(event) == "[DONE]" && finished_.empty() && !how_.notice.empty()) {
        events.push_back(fmt::format(
            R"(data: {{"id":{},"object":"chat.completion.chunk","choices":[{{"index":0,"delta":{{"content":{}}},"finish_reason":"{}"}}]}}{})",
            json_string(how_.shown.id), json_string(how_.notice),
            how_.keeps_calls ? "tool_calls" : "stop", "\n\n"));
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
  void edit(JsonValue choice, Splices& splices) {
    const auto index = static_cast<std::size_t>(choice["index"].integer().value_or(0));
    if (!choice.is_object() || (index < how_.spared.size() && how_.spared[index])) {
      return;
    }
    const auto keeps = [this](std::string_view key) {
      // Clients join a second role on to the first.
      if (key == "role") {
        return !how_.is_second() || how_.shown.choices.empty();
      }
      return key == "tool_calls" ? how_.keeps_calls
                                 : (key == "content" ? how_.keeps_text : how_.keeps_reasoning);
    };
    const bool finishes = !choice["finish_reason"].text().empty();
    const bool has_text = !choice["delta"]["content"].text().empty();
    splices.set(choice, "delta",
                filtered(choice["delta"], keeps, has_text ? std::exchange(gap_, "") : "",
                         finishes && finished_.insert(index).second ? how_.notice : ""));
    if (finishes && !how_.keeps_calls) {
      splices.replace(choice["finish_reason"], R"("stop")");
    }
  }

  const Resumption& how_;
  std::string_view gap_;
  std::set<std::size_t> finished_;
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
        .structured_output = !format.empty() && format != "text",
        .asks_for_signed_reasoning =
            body["thinking"].is_object() && body["thinking"]["type"].text() != "disabled",
        .zone = body["web_search_options"]["user_location"]["approximate"]["timezone"].text()};
    for (const JsonValue message : body["messages"].is_array() ? body["messages"] : JsonValue()) {
      const std::string_view role = message["role"].text();
      const JsonValue content = message["content"];
      if (is_system(message)) {
        conversation::add_system(conversation, content);
      } else if (role == "user") {
        conversation.turns.push_back({message, content, true});
      } else if (role == "tool" || role == "function") {
        conversation.turns.push_back(
            {message, content, false, {{message["tool_call_id"].text(), content}}});
      } else if (role == "assistant") {
        add_message(conversation.open_answer(), message, false);
      }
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
    Reply reply{.id = std::string(body["id"].text()), .error = error_name(body["error"])};
    std::int64_t position = 0;
    for (const JsonValue choice : body["choices"]) {
      Answer& answer = reply.choice(choice["index"].integer().value_or(position++));
      add_message(answer, choice["message"], false);
      answer.finished = true;
      reply.error = reply.error.empty() ? error_name(choice["error"]) : reply.error;
    }
    read_usage_in(body, reply);
    return reply;
  }

  EventRole read_event(JsonValue data, Reply& reply) const override {
    EventRole role = EventRole::passes;
    reply.id = reply.id.empty() ? data["id"].text() : reply.id;
    reply.error = reply.error.empty() ? error_name(data["error"]) : reply.error;
    for (const JsonValue choice : data["choices"]) {
      Answer& answer = reply.choice(choice["index"].integer().value_or(0));
      add_message(answer, choice["delta"], true);
      answer.finished = answer.finished || !choice["finish_reason"].text().empty();
      role = choice["delta"]["tool_calls"].empty() ? role : EventRole::begins_call;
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

  void withhold(JsonValue body, std::size_t index, std::string_view notice,
                Splices& splices) const override {
    const JsonValue choice = find_choice(body, index);
    const auto keeps = [](std::string_view key) { return key != "tool_calls"; };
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
