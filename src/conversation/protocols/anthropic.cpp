#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "conversation/event_stream.hpp"
#include "conversation/protocols/anthropic_blocks.hpp"
#include "conversation/protocols/content.hpp"
#include "conversation/protocols/protocol.hpp"

namespace nowline::conversation {
namespace {

using anthropic_blocks::is_reasoning;
using anthropic_blocks::track_unfinished;

void add_block(Answer& answer, JsonValue block) {
  const std::string_view type = block["type"].text();
  if (type == "text") {
    answer.text += block["text"].text();
  } else if (type == "thinking" || type == "redacted_thinking") {
    answer.signature = block[type == "thinking" ? "signature" : "data"].text();
  } else if (type == "tool_use") {
    const JsonValue input = block["input"];
    const std::string_view caller = block["caller"]["type"].text();
    answer.calls.push_back({.id = std::string(block["id"].text()),
                            .name = std::string(block["name"].text()),
                            .arguments = std::string(input.empty() ? "" : input.raw()),
                            .is_from_code = !caller.empty() && caller != "direct"});
  }
}

void add_content(Answer& answer, JsonValue content) {
  answer.text += content.text();
  for (const JsonValue block : content) {
    add_block(answer, block);
  }
}

// Tool results travel in user messages, so only one with something else in it is a person's.
// `room` is what the provider leaves beside results here.
void add_user_message(Conversation& conversation, JsonValue message, Room room) {
  const JsonValue content = message["content"];
  Turn& turn = conversation.turns.emplace_back(Turn{message, content, content.empty()});
  for (const JsonValue block : content) {
    if (block["type"].text() == "tool_result") {
      turn.results.push_back({block["tool_use_id"].text(), block["content"]});
    } else {
      turn.from_person = true;
    }
  }
  if (!turn.from_person) {
    const JsonValue last = turn.results.back().content;
    const bool holds_text = last.is_string() || (last.is_array() && !last.empty());
    turn.room = room == Room::elsewhere && !holds_text ? Room::none : room;
  }
}

// While a call of the provider's own is unfinished, the next message may hold only results.
Room room_after(const Answer& answer, std::span<const std::string> unfinished) {
  if (std::ranges::any_of(answer.calls, &ToolCall::is_from_code)) {
    return Room::none;
  }
  return unfinished.empty() ? Room::at_end : Room::elsewhere;
}

// The provider holds the answer before the first message, so only the tools tell what it may be.
Room room_after_unseen(JsonValue body) {
  Room room = body["mcp_servers"].empty() ? Room::at_end : Room::elsewhere;
  for (const JsonValue tool : body["tools"]) {
    if (tool["allowed_callers"].raw().find("code_execution") != std::string_view::npos) {
      return Room::none;
    }
    room = tool["input_schema"] ? room : Room::elsewhere;
  }
  return room;
}

std::string_view token_in(JsonValue stop_details) {
  const JsonValue token = stop_details["resumption"]["token"];
  return (token ? token : stop_details["fallback_credit_token"]).text();
}

// Anthropic counts cached tokens apart from the other input tokens. A later count replaces an
// earlier one.
void read_usage(JsonValue counts, Usage& usage) {
  const auto revise = [counts](std::optional<std::int64_t>& count, std::string_view key) {
    count = token_count(counts[key]) ? token_count(counts[key]) : count;
  };
  const auto of_cache = [&usage] {
    return usage.cached_tokens.value_or(0) + usage.caching_tokens.value_or(0);
  };
  auto uncached =
      usage.input_tokens ? std::optional(*usage.input_tokens - of_cache()) : std::nullopt;
  revise(uncached, "input_tokens");
  revise(usage.cached_tokens, "cache_read_input_tokens");
  revise(usage.caching_tokens, "cache_creation_input_tokens");
  revise(usage.output_tokens, "output_tokens");
  usage.input_tokens = uncached ? std::optional(*uncached + of_cache()) : std::nullopt;
}

// Claude Code's. The provider strips it only if it comes first and unchanged.
bool begins_with_attribution(JsonValue system) {
  return leading_string(system).text().starts_with("x-anthropic-billing-header:");
}

// With no `thinking`, a model that has just thought does so by default.
bool thinks_by_default(JsonValue body) {
  JsonValue last;
  for (const JsonValue message : body["messages"]) {
    last = message["role"].text() == "assistant" ? message["content"] : last;
  }
  return !body["thinking"] && is_reasoning(last.front());
}

// Gives the feature if it is to go in the header. Bedrock takes it in the body.
std::string_view ask_for_beta(JsonValue body, std::string_view feature, Splices& splices) {
  const JsonValue betas = body["anthropic_beta"];
  if (betas.is_array()) {
    if (betas.raw().find(feature) == std::string_view::npos) {
      splices.append_element(betas, json_string(feature));
    }
  } else if (body["anthropic_version"].text().starts_with("bedrock")) {
    splices.set(body, "anthropic_beta", '[' + json_string(feature) + ']');
  } else {
    return feature;
  }
  return {};
}

EventRole begin_block(JsonValue block, Reply& reply) {
  Answer& answer = reply.choice(0);
  const bool was_waiting = !reply.unfinished.empty();
  ++reply.blocks;
  reply.text_before_block = answer.text.size();
  reply.in_tool_call = block["type"].text() == "tool_use";
  add_block(answer, block);
  track_unfinished(block, reply.unfinished);
  if (reply.in_tool_call) {
    return answer.calls.back().is_from_code ? EventRole::begins_other : EventRole::begins_call;
  }
  // A call of the provider's own stays unfinished if one of the client's comes with it.
  if (!reply.unfinished.empty()) {
    return EventRole::may_lead_to_call;
  }
  return was_waiting ? EventRole::begins_other : EventRole::passes;
}

// The client does not keep a block that was cut short, and the next one takes its index.
void leave_out_block(Reply& reply) {
  Answer& answer = reply.choice(0);
  reply.blocks = std::max<std::int64_t>(reply.blocks - 1, 0);
  answer.text.resize(std::min(answer.text.size(), reply.text_before_block));
  if (std::exchange(reply.in_tool_call, false)) {
    answer.calls.pop_back();
  }
}

class Anthropic final : public Protocol {
 public:
  Anthropic()
      : Protocol({.name = "anthropic",
                  .path = "/messages",
                  .counting_path = "/messages/count_tokens",
                  .base_has_version = false,
                  .provider = "anthropic",
                  .upstream_key = "anthropic_upstream",
                  .upstream_help = "The base URL for Anthropic Messages, if it differs",
                  .beta_header = "anthropic-beta"}) {}

  // Vertex AI has the model in the path.
  std::optional<Route> route(std::string_view own_path, bool has_base) const override {
    constexpr std::string_view mark = "/publishers/anthropic/models/";
    const std::size_t at = own_path.find(mark);
    if (at == own_path.npos ||
        !(own_path.ends_with(":rawPredict") || own_path.ends_with(":streamRawPredict"))) {
      return Protocol::route(own_path, has_base);
    }
    const std::string model(own_path.substr(0, own_path.rfind(':')).substr(at + mark.size()));
    return Route{this, model == "count-tokens" ? Job::count_tokens : Job::answer, model};
  }

  bool claims(std::string_view other, const http::Headers& headers) const override {
    return headers.has("anthropic-version") || other.starts_with(path);
  }
  bool recognises(JsonValue body) const override {
    return body["system"] ||
           body["messages"].raw().find(R"("tool_result")") != std::string_view::npos;
  }

  http::Headers key_headers(const std::string& key) const override {
    return {{"x-api-key", key}, {"anthropic-version", "2023-06-01"}};
  }

  Json request(const std::string& model, const std::string& system, Json messages,
               int max_tokens) const override {
    return {{"model", model},
            {"messages", messages},
            {"system", system},
            {"max_tokens", max_tokens > 0 ? max_tokens : 1024}};
  }

  Json tool_definition(Json tool, const Json& schema) const override {
    tool["input_schema"] = schema;
    return tool;
  }

  Conversation read_request(JsonValue body, Job /*job*/) const override {
    const JsonValue credit = body["fallback_credit_token"];
    const JsonValue token =
        credit.is_string() ? credit : (credit ? credit : body["resumption"])["token"];
    const std::string_view choice = body["tool_choice"]["type"].text();
    Conversation conversation{
        .model = body["model"].text(),
        .end_user = body["metadata"]["user_id"].text(),
        .streamed = body["stream"].raw() == "true",
        .structured_output = body["output_config"]["format"] || body["output_format"] ||
                             choice == "any" || choice == "tool",
        .asks_for_signed_reasoning =
            body["thinking"].is_object() && body["thinking"]["type"].text() != "disabled",
        .zone = zone_in_tools(body["tools"]),
        .is_repeated = credit || token,
        .resumes = token.text(),
        .held_as = body["thread"]["previous_message_id"].text(),
        .may_be_held = body["thread"].is_object(),
        .system_is_held = body["thread"].is_object(),
        .has_fixed_lead = begins_with_attribution(body["system"])};
    conversation::add_system(conversation, body["system"]);
    if (conversation.has_fixed_lead) {
      conversation.system.erase(conversation.system.begin());
    }

    conversation.add_tools(body["tools"]);

    Room room = conversation.held_as.empty() ? Room::at_end : room_after_unseen(body);
    std::vector<std::string> unfinished;
    std::vector<JsonValue> shown_for_one_turn;
    for (const JsonValue message : body["messages"].is_array() ? body["messages"] : JsonValue()) {
      const std::string_view role = message["role"].text();
      if (role == "user") {
        add_user_message(conversation, message, room);
        shown_for_one_turn.clear();
      } else if (role == "assistant") {
        add_content(conversation.open_answer(), message["content"]);
        for (const JsonValue block : message["content"]) {
          track_unfinished(block, unfinished);
        }
        room = room_after(conversation.open_answer(), unfinished);
      } else if (role == "system" && message["clear_at"].text() == "next_user_message") {
        shown_for_one_turn.push_back(message["content"]);
      } else if (role == "system") {
        conversation::add_system(conversation, message["content"]);
      }
    }
    for (const JsonValue content : shown_for_one_turn) {
      conversation::add_system(conversation, content);
    }
    // A turn that the provider paused is sent again, for it to go on.
    conversation.is_repeated =
        conversation.is_repeated ||
        (!unfinished.empty() && !conversation.turns.empty() && conversation.turns.back().answer);
    return conversation;
  }

  JsonValue system_start(JsonValue body) const override {
    return begins_with_attribution(body["system"]) ? JsonValue() : leading_string(body["system"]);
  }

  void add_system(JsonValue body, std::string_view text, Splices& splices) const override {
    const JsonValue system = body["system"];
    if (system.is_array() && begins_with_attribution(system)) {
      splices.insert_after(system.front(), text_part("text", text));
    } else if (system.is_array()) {
      splices.prepend_element(system, text_part("text", text));
    } else if (begins_with_attribution(system)) {
      splices.wrap(system, R"([{"type":"text","text":)", "}," + text_part("text", text) + ']');
    } else {
      splices.set(body, "system", json_string(text));
    }
  }

  // Always, since clients turn a string into a block when they move a cache breakpoint onto it.
  bool note_is_part(const Turn& turn) const override {
    return !turn.content.is_string() || !turn.content.text().empty();
  }

  void add_note(const Turn& turn, std::string_view note, bool is_part,
                Splices& splices) const override {
    if (turn.room == Room::elsewhere) {
      const JsonValue result = turn.results.back().content;
      Protocol::add_note({.content = result}, note, result.is_array(), splices);
    } else {
      Protocol::add_note(turn, note, is_part, splices);
    }
  }

  void add_follow_up(JsonValue body, const Turn& turn, std::string_view text,
                     Splices& splices) const override {
    if (turn.room == Room::elsewhere) {
      add_note(turn, text, true, splices);
    } else {
      Protocol::add_follow_up(body, turn, text, splices);
    }
  }

  Tolerance tolerate_changed_prefix(JsonValue body, Splices& splices) const override {
    constexpr std::string_view binding = R"({"prefix_mismatch_behavior":"drop_block"})";
    const JsonValue thinking = body["thinking"];
    if (thinking["block_binding"]["prefix_mismatch_behavior"]) {
      return {.is_sure = true};  // The client has chosen.
    }
    if (thinking["type"].text() == "enabled" || thinking["type"].text() == "adaptive") {
      splices.set(thinking, "block_binding", binding);
    } else if (thinks_by_default(body)) {
      splices.set(body, "thinking",
                  fmt::format(R"({{"type":"adaptive","block_binding":{}}})", binding));
    } else {
      return {};
    }
    return {true, thinking.is_object(),
            ask_for_beta(body, "thinking-binding-controls-2026-08-01", splices)};
  }

  bool drop_reasoning(JsonValue body, Splices& splices) const override {
    bool has_dropped = false;
    for (const JsonValue message : body["messages"]) {
      std::vector<std::string_view> kept;
      bool drops = false;
      for (const JsonValue block : message["content"]) {
        if (is_reasoning(block)) {
          drops = true;
        } else {
          kept.push_back(block.raw());
        }
      }
      if (drops && !kept.empty() && message["role"].text() == "assistant") {
        splices.replace(message["content"], array_of(kept));
        has_dropped = true;
      }
    }
    return has_dropped;
  }

  Reply read_reply(JsonValue body) const override {
    Reply reply{.id = std::string(body["id"].text()),
                .model = std::string(body["model"].text()),
                .error = error_name(body["error"]),
                .resume_token = std::string(token_in(body["stop_details"]))};
    if (body["content"].is_array()) {
      add_content(reply.choice(0), body["content"]);
      reply.choice(0).finished = true;
      reply.choice(0).finish_reason = body["stop_reason"].text();
    }
    read_usage(body["usage"], reply.usage);
    return reply;
  }

  EventRole read_event(JsonValue data, Reply& reply) const override {
    const std::string_view type = data["type"].text();
    Answer& answer = reply.choice(0);
    if (type == "content_block_start") {
      return begin_block(data["content_block"], reply);
    }
    if (type == "message_start") {
      reply.id = data["message"]["id"].text();
      reply.model = data["message"]["model"].text();
      read_usage(data["message"]["usage"], reply.usage);
      // A call that code makes may come whole, with no events of its own.
      if (data["message"]["stop_reason"]) {
        add_content(answer, data["message"]["content"]);
        answer.finished = !answer.calls.empty();
      }
    } else if (type == "content_block_stop" && data["incomplete"].raw() == "true") {
      leave_out_block(reply);
    } else if (type == "content_block_delta") {
      answer.text += data["delta"]["text"].text();
      if (const JsonValue signature = data["delta"]["signature"]) {
        answer.signature = signature.text();
      } else if (reply.in_tool_call) {
        answer.calls.back().arguments += data["delta"]["partial_json"].text();
      }
    } else if (type == "message_delta") {
      answer.finished = answer.finished || static_cast<bool>(data["delta"]["stop_reason"]);
      answer.finish_reason = data["delta"]["stop_reason"].text();
      reply.resume_token = token_in(data["delta"]["stop_details"]);
      read_usage(data["usage"], reply.usage);
    } else if (type == "error") {
      reply.error = error_name(data["error"].empty() ? data : data["error"]);
    }
    if (type == "ping" || type == "message_delta") {
      return type == "ping" ? EventRole::pings : EventRole::begins_other;
    }
    return type == "message_stop" ? EventRole::ends : EventRole::passes;
  }

  JsonValue answer_end(JsonValue body, std::size_t /*choice*/) const override {
    return last_string(body["content"]);
  }

  void annotate_events(std::vector<std::string>& events, const Reply& reply, std::size_t /*choice*/,
                       std::string_view notice) const override {
    const std::vector<std::string> block = anthropic_blocks::text_events(reply.blocks, notice);
    events.insert(events.end() - 1, block.begin(), block.end());
  }

  std::vector<std::string> resume(const Resumption& how) const override {
    return anthropic_blocks::resume(how);
  }

  void withhold(JsonValue body, std::size_t /*choice*/, const Notice& notice,
                Splices& splices) const override {
    anthropic_blocks::withhold(body, notice, splices);
  }

  void reconcile(JsonValue body, const Divergence& divergence, Splices& splices) const override {
    if (const JsonValue id = body["thread"]["previous_message_id"];
        id && !divergence.held_as.empty()) {
      splices.replace(id, json_string(divergence.held_as));
    }
    std::vector<std::string> results;
    for (const std::string& id : divergence.withheld) {
      results.push_back(fmt::format(R"({{"type":"tool_result","tool_use_id":{},"content":{}}})",
                                    json_string(id), json_string(divergence.result)));
    }
    if (!results.empty()) {
      splices.prepend_element(body["messages"], fmt::format(R"({{"role":"user","content":[{}]}})",
                                                            fmt::join(results, ",")));
    }
  }

  std::string error_body(int status, std::string_view code,
                         std::string_view message) const override {
    const std::string_view type = status == 413 ? "request_too_large" : "invalid_request_error";
    return fmt::format(R"({{"type":"error","error":{{"type":"{}","message":{},"code":{}}}}})",
                       status >= 500 ? "api_error" : type, json_string(message), json_string(code));
  }
};

}  // namespace

const Protocol& anthropic() {
  static const Anthropic protocol;
  return protocol;
}

}  // namespace nowline::conversation
