#include <algorithm>
#include <functional>

#include <fmt/format.h>

#include "conversation/protocols/content.hpp"
#include "conversation/protocols/numbered_blocks.hpp"

// Gemini's Interactions API. Its input is a text, one content, a list of contents, or a list of
// steps.
namespace nowline::conversation {
namespace {

bool is_call_step(JsonValue step) {
  return step["type"].text() == "function_call";
}

bool holds_steps(JsonValue input) {
  const std::string_view type = input.front()["type"].text();
  return input.is_array() &&
         (type == "thought" || type.ends_with("_input") || type.ends_with("_output") ||
          type.ends_with("_call") || type.ends_with("_result"));
}

std::string step_of_text(std::string_view type, std::string_view text) {
  return fmt::format(R"({{"type":"{}","content":[{}]}})", type, text_part("text", text));
}

void add_step(Answer& answer, JsonValue step) {
  if (is_call_step(step)) {
    answer.calls.push_back(
        {.id = std::string(step["id"].text()),
         .name = std::string(step["name"].text()),
         .arguments = std::string(step["arguments"].empty() ? "" : step["arguments"].raw())});
  } else if (step["type"].text() == "model_output") {
    add_text(answer, step["content"]);
  } else if (step["type"].text() == "thought" && !step["signature"].text().empty()) {
    answer.signature = step["signature"].text();
  }
}

void add_input_step(Conversation& conversation, JsonValue step) {
  const std::string_view type = step["type"].text();
  if (type == "user_input") {
    conversation.turns.push_back({step, step["content"], true});
  } else if (type == "function_result") {
    const JsonValue result = step["result"];
    conversation.turns.push_back(
        {step, result, false, {{step["call_id"].text(), result, result.is_object()}}});
  } else if (type == "system_input") {
    add_system(conversation, step["content"]);
    conversation.add_tools(step["added_tools"]);
  } else {
    add_step(conversation.open_answer(), step);
  }
}

bool asks_for_json(JsonValue format) {
  return format["mime_type"].text() == "application/json" || format["schema"] ||
         format["properties"] || (format.is_array() && !elements_if(format, asks_for_json).empty());
}

// The steps of a reply that has been fetched may begin with its input.
std::vector<JsonValue> output_steps(JsonValue interaction) {
  std::vector<JsonValue> steps;
  for (const JsonValue step : interaction["steps"]) {
    steps.push_back(step);
    if (step["type"].text() == "user_input" || step["type"].text() == "function_result") {
      steps.clear();
    }
  }
  return steps;
}

void read_interaction(JsonValue interaction, Reply& reply) {
  reply.id = interaction["id"] ? interaction["id"].text() : reply.id;
  reply.model = interaction["model"] ? interaction["model"].text() : reply.model;
  reply.resume_token = interaction["continuation_token"].text();
  if (interaction["status"].text() == "failed") {
    reply.error =
        interaction["errors"].empty() ? "failed" : error_name(interaction["errors"].front());
  }
  if (const JsonValue usage = interaction["usage"]; usage["total_input_tokens"]) {
    reply.usage = {token_count(usage["total_input_tokens"]),
                   token_count(usage["total_cached_tokens"]).value_or(0),
                   token_count(usage["total_output_tokens"]).value_or(0) +
                       token_count(usage["total_thought_tokens"]).value_or(0)};
  }
}

// It has no field for a refusal, so a client that parses the content gets a failure.
void end_interaction(JsonValue interaction, const Notice& notice, Splices& splices) {
  if (interaction["steps"].is_array()) {
    const std::vector<JsonValue> own = output_steps(interaction);
    auto steps = elements_if(interaction["steps"], [&own](JsonValue step) {
      return !is_call_step(step) || own.empty() || step.raw().data() < own.front().raw().data();
    });
    const std::string last = step_of_text("model_output", notice.text);
    steps.insert(steps.end(), notice.is_refusal ? 0 : 1, last);
    splices.replace(interaction["steps"], array_of(steps));
  }
  splices.set(interaction, "status", notice.is_refusal ? R"("failed")" : R"("completed")");
  if (notice.is_refusal) {
    splices.set(interaction, "errors",
                R"([{"code":"withheld","message":)" + json_string(notice.text) + "}]");
  }
}

JsonValue last_said_in(JsonValue interaction) {
  JsonValue last;
  for (const JsonValue step : output_steps(interaction)) {
    const JsonValue text =
        step["type"].text() == "model_output" ? last_string(step["content"]) : JsonValue();
    last = text ? text : last;
  }
  return last;
}

class GeminiInteractions final : public Protocol, NumberedBlocks {
 public:
  GeminiInteractions()
      : Protocol({.name = "gemini-interactions",
                  .path = "/interactions",
                  .has_background = true,
                  .version = "/v1beta",
                  .base_has_version = false,
                  .provider = "gcp.gemini",
                  .operation = "generate_content",
                  .upstream_key = "gemini_upstream",
                  .key_field = "key",
                  .keep_alive = "",
                  .reasoning_binds_prefix = false}) {}

  bool claims(std::string_view other, const http::Headers& /*headers*/) const override {
    return other.starts_with(path);
  }

  http::Headers key_headers(const std::string& key) const override {
    return gemini().key_headers(key);
  }

  Json request(const std::string& model, const std::string& system, Json messages,
               int max_tokens) const override {
    for (Json& message : messages) {
      message = {{"type", message["role"] == "user" ? "user_input" : "model_output"},
                 {"content", Json::array({{{"type", "text"}, {"text", message["content"]}}})}};
    }
    Json body = {
        {"model", model}, {"system_instruction", system}, {"input", messages}, {"store", false}};
    if (max_tokens > 0) {
      body["generation_config"] = {{"max_output_tokens", max_tokens}};
    }
    return body;
  }

  Json tool_definition(Json tool, const Json& schema) const override {
    tool.update({{"type", "function"}, {"parameters", schema}});
    return tool;
  }

  Conversation read_request(JsonValue body, Job /*job*/) const override {
    const JsonValue choice = body["generation_config"]["tool_choice"];
    const JsonValue token = body["continuation_token"];
    Conversation conversation{
        .model = body[body["agent"] ? "agent" : "model"].text(),
        .streamed = body["stream"].raw() == "true",
        .structured_output =
            asks_for_json(body["response_format"]) ||
            body["response_mime_type"].text() == "application/json" ||
            (choice.is_string() ? choice : choice["allowed_tools"]["mode"]).text() == "any",
        .is_for_speech = body["response_modalities"].front().text() == "audio" ||
                         body["response_format"]["type"].text() == "audio",
        .is_repeated = token.is_string(),
        .resumes = token.text(),
        .held_as = body["previous_interaction_id"].text(),
        .may_be_held = body["store"].raw() != "false",
        // An agent has instructions of its own, which ours must not replace.
        .refuses_system = body["cached_content"] || (body["agent"] && !body["system_instruction"]),
        .is_background = body["background"].raw() == "true"};
    conversation::add_system(conversation, body["system_instruction"]);
    conversation.add_tools(body["tools"]);

    const JsonValue input = body["input"];
    for (const JsonValue step : holds_steps(input) ? input : JsonValue()) {
      add_input_step(conversation, step);
    }
    if (input && !holds_steps(input)) {
      conversation.turns.push_back({input, input.is_object() ? input["text"] : input, true});
    }
    return conversation;
  }

  JsonValue system_start(JsonValue body) const override {
    return leading_string(body["system_instruction"]);
  }

  void add_system(JsonValue body, std::string_view text, Splices& splices) const override {
    splices.set(body, "system_instruction", json_string(text));
  }

  bool takes_note(const Turn& turn) const override {
    return Protocol::takes_note(turn) || turn.content.is_object();
  }

  void add_note(const Turn& turn, std::string_view note, bool is_part,
                Splices& splices) const override {
    if (turn.content.is_object()) {
      splices.set(turn.content, "time_note", json_string(note));
    } else {
      Protocol::add_note(turn, note, is_part && turn.content.is_array(), splices);
    }
  }

  // A person's turn need not be a step, and then nothing can follow it.
  void add_follow_up(JsonValue /*body*/, const Turn& turn, std::string_view text,
                     Splices& splices) const override {
    if (!turn.from_person) {
      splices.insert_after(turn.message, step_of_text("user_input", text));
    } else if (takes_note(turn) && !turn.content.is_object() &&
               (turn.content.is_string() || !turn.content.empty())) {
      Protocol::add_note(turn, text, turn.content.is_array(), splices);
    }
  }

  void reconcile(JsonValue body, const Divergence& divergence, Splices& splices) const override {
    if (const JsonValue id = body["previous_interaction_id"]; id && !divergence.held_as.empty()) {
      splices.replace(id, json_string(divergence.held_as));
    }
    std::string results;
    for (const std::string& id : divergence.withheld) {
      results +=
          fmt::format(R"({}{{"type":"function_result","call_id":{},"result":{}}})",
                      results.empty() ? "" : ",", json_string(id), json_string(divergence.result));
    }
    const JsonValue input = body["input"];
    if (results.empty() || !input) {
      return;
    }
    if (holds_steps(input)) {
      splices.prepend_element(input, results);
    } else {
      const std::string_view opening =
          input.is_string() ? R"([{"type":"text","text":)" : (input.is_object() ? "[" : "");
      const std::string_view closing = input.is_string() ? "}]" : (input.is_object() ? "]" : "");
      splices.wrap(input,
                   fmt::format(R"([{},{{"type":"user_input","content":{})", results, opening),
                   fmt::format("{}}}]", closing));
    }
  }

  Reply read_reply(JsonValue body) const override {
    const std::string_view status = body["status"].text();
    Reply reply{.error = error_name(body["error"]),
                .is_queued = status == "queued" || status == "in_progress"};
    read_interaction(body, reply);
    if (body["steps"].is_array() && !reply.is_queued) {
      Answer& answer = reply.choice(0);
      std::ranges::for_each(output_steps(body),
                            [&answer](JsonValue step) { add_step(answer, step); });
      answer.finished = true;
      answer.finish_reason = status;
    }
    return reply;
  }

  EventRole read_event(JsonValue data, Reply& reply) const override {
    const std::string_view type = data["event_type"].text();
    Answer& answer = reply.choice(0);
    if (type == "step.start") {
      ++reply.blocks;
      add_step(answer, data["step"]);
      reply.in_tool_call = kind_of(data) == Kind::call;
      if (kind_of(data) == Kind::reasoning) {
        return EventRole::may_lead_to_call;
      }
      return reply.in_tool_call ? EventRole::begins_call : EventRole::begins_other;
    }
    const JsonValue delta = data["delta"];
    answer.text += text_of_part(delta).text();
    if (delta["type"].text() == "thought_signature") {
      answer.signature = delta["signature"].text();
    } else if (reply.in_tool_call) {
      answer.calls.back().arguments += delta["arguments"].text();
    }
    if (data["interaction"]) {
      read_interaction(data["interaction"], reply);
    }
    if (type == "error") {
      reply.error = error_name(data["error"].empty() ? data : data["error"]);
    }
    if (!finishes_reply(data)) {
      return EventRole::passes;
    }
    answer.finished = true;
    answer.finish_reason = data["interaction"]["status"].text();
    return EventRole::begins_other;
  }

  JsonValue answer_end(JsonValue body, std::size_t /*choice*/) const override {
    return last_said_in(body);
  }

  void annotate_events(std::vector<std::string>& events, const Reply& reply, std::size_t /*choice*/,
                       std::string_view notice) const override {
    append_to_event(events.back(), notice,
                    [](JsonValue data) { return last_said_in(data["interaction"]); });
    annotate(events, reply, notice);
  }

  std::vector<std::string> resume(const Resumption& how) const override {
    return NumberedBlocks::resume(how);
  }

  void withhold(JsonValue body, std::size_t /*choice*/, const Notice& notice,
                Splices& splices) const override {
    end_interaction(body, notice, splices);
  }

  std::string error_body(int status, std::string_view code,
                         std::string_view message) const override {
    return gemini().error_body(status, code, message);
  }

 private:
  JsonValue number_of(JsonValue data) const override { return data["index"]; }
  Kind kind_of(JsonValue data) const override {
    if (is_call_step(data["step"])) {
      return Kind::call;
    }
    return data["step"]["type"].text() == "thought" ? Kind::reasoning : Kind::text;
  }
  bool opens_reply(JsonValue data) const override {
    return data["event_type"].text() == "interaction.created";
  }
  bool finishes_reply(JsonValue data) const override {
    return data["event_type"].text() == "interaction.completed";
  }

  void edit(JsonValue data, const Resumption& how, Splices& splices) const override {
    for (const JsonValue id : {data["interaction"]["id"], data["interaction_id"]}) {
      if (id.is_string() && !how.shown.id.empty()) {
        splices.replace(id, json_string(how.shown.id));
      }
    }
    if (!how.keeps_calls && finishes_reply(data) && data["interaction"].is_object()) {
      end_interaction(data["interaction"], how.notice, splices);
    } else if (!how.keeps_calls && data["status"].text() == "requires_action") {
      splices.replace(data["status"], R"("in_progress")");
    }
  }

  std::vector<std::string> text_block(std::int64_t number, std::string_view text) const override {
    const auto event = [number](std::string_view type, const std::string& fields) {
      return fmt::format("event: {}\n", type) +
             event_of(fmt::format(R"({{"event_type":"{}","index":{}{}}})", type, number, fields));
    };
    return {event("step.start", R"(,"step":{"type":"model_output"})"),
            event("step.delta", R"(,"delta":)" + text_part("text", text)), event("step.stop", "")};
  }
};

}  // namespace

const Protocol& gemini_interactions() {
  static const GeminiInteractions protocol;
  return protocol;
}

}  // namespace nowline::conversation
