#include <fmt/format.h>

#include "conversation/event_stream.hpp"
#include "conversation/protocols/content.hpp"
#include "conversation/protocols/protocol.hpp"
#include "conversation/protocols/responses_input.hpp"
#include "conversation/protocols/responses_items.hpp"

namespace nowline::conversation {
namespace {

using responses::add_output_item;

void note_item(Reply& reply, JsonValue item) {
  reply.last_item = item["id"].text();
  reply.last_said_item = responses::is_call(item) ? reply.last_said_item : reply.last_item;
}

std::string_view finish_reason_of(JsonValue response) {
  const JsonValue reason = response["incomplete_details"]["reason"];
  return (reason ? reason : response["status"]).text();
}

JsonValue last_output_text(JsonValue response) {
  JsonValue last;
  for (const JsonValue item : response["output"]) {
    const JsonValue text =
        item["type"].text() == "message" ? last_string(item["content"]) : JsonValue();
    last = text ? text : last;
  }
  return last;
}

// Where each of the events that close a text repeats it.
JsonValue repeated_text(JsonValue data) {
  const std::string_view type = data["type"].text();
  if (type == "response.output_text.done") {
    return data["text"];
  }
  if (type == "response.content_part.done") {
    return data["part"]["type"].text() == "output_text" ? data["part"]["text"] : JsonValue();
  }
  return type == "response.output_item.done" ? last_string(data["item"]["content"])
                                             : last_output_text(data["response"]);
}

class OpenAiResponses final : public Protocol {
 public:
  OpenAiResponses()
      : Protocol({.name = "openai-responses",
                  .path = "/responses",
                  .counting_path = "/responses/input_tokens",
                  .compacting_path = "/responses/compact",
                  .has_background = true,
                  .upstream_key = "responses_upstream",
                  .upstream_help = "The base URL for OpenAI Responses, if it differs",
                  .text_part_type = "input_text",
                  .reasoning_binds_prefix = false}) {}

  bool claims(std::string_view other, const http::Headers& /*headers*/) const override {
    return other.starts_with(path) || other.starts_with("/conversations");
  }
  bool recognises(JsonValue body) const override { return static_cast<bool>(body["input"]); }

  Json request(const std::string& model, const std::string& system, Json messages,
               int max_tokens) const override {
    return {{"model", model},
            {"instructions", system},
            {"input", messages},
            {"max_output_tokens", max_tokens > 0 ? Json(max_tokens) : Json()}};
  }

  Json tool_definition(Json tool, const Json& schema) const override {
    tool.update({{"parameters", schema}, {"type", "function"}, {"strict", false}});
    return tool;
  }

  Conversation read_request(JsonValue body, Job /*job*/) const override {
    const JsonValue held =
        body["conversation"].is_object() ? body["conversation"]["id"] : body["conversation"];
    Conversation conversation{
        .model = body["model"].text(),
        .end_user = (body["safety_identifier"] ? body["safety_identifier"] : body["user"]).text(),
        .streamed = body["stream"].raw() == "true",
        .zone = zone_in_tools(body["tools"]),
        .held_as = (held ? held : body["previous_response_id"]).text(),
        .held_in_place = held.is_string(),
        .may_be_held = held || body["store"].raw() != "false",
        .system_is_held = body["prompt"] && !body["instructions"],
        .is_background = body["background"].raw() == "true"};
    conversation::add_system(conversation, body["instructions"]);
    responses::add_input(conversation, body);
    return conversation;
  }

  // Instructions come before any system message, and are sent afresh even if the turns are held.
  JsonValue system_start(JsonValue body) const override {
    return leading_string(body["instructions"]);
  }

  void add_system(JsonValue body, std::string_view text, Splices& splices) const override {
    splices.set(body, "instructions", json_string(text));
  }

  // A user's message would end the turn, and the model would lose its reasoning.
  void add_note(const Turn& turn, std::string_view note, bool is_part,
                Splices& splices) const override {
    if (turn.room == Room::elsewhere) {
      splices.insert_after(turn.message,
                           R"({"role":"developer","content":)" + json_string(note) + '}');
    } else {
      Protocol::add_note(turn, note, is_part, splices);
    }
  }

  Reply read_reply(JsonValue body) const override {
    const JsonValue usage = body["usage"];
    const std::string_view status = body["status"].text();
    Reply reply{.id = std::string(body["id"].text()),
                .model = std::string(body["model"].text()),
                .usage = {token_count(usage["input_tokens"]),
                          token_count(usage["input_tokens_details"]["cached_tokens"]),
                          token_count(usage["output_tokens"])},
                .error = error_name(body["error"]),
                .is_queued = status == "queued" || status == "in_progress"};
    if (body["output"].is_array() && !reply.is_queued) {
      for (const JsonValue item : body["output"]) {
        add_output_item(reply.choice(0), item);
        note_item(reply, item);
      }
      reply.choice(0).finished = true;
      reply.choice(0).finish_reason = finish_reason_of(body);
    }
    return reply;
  }

  EventRole read_event(JsonValue data, Reply& reply) const override {
    const std::string_view type = data["type"].text();
    if (type == "response.output_text.delta") {
      reply.choice(0).text += data["delta"].text();
      return EventRole::adds_text;
    }
    if (type == "response.created") {
      reply.id = data["response"]["id"].text();
      reply.model = data["response"]["model"].text();
    } else if (type == "response.output_item.added") {
      ++reply.blocks;
      if (data["item"]["type"].text() == "reasoning") {
        return EventRole::may_lead_to_call;
      }
      return responses::is_call(data["item"]) && !responses::is_from_code(data["item"])
                 ? EventRole::begins_call
                 : EventRole::begins_other;
    } else if (type == "response.output_item.done") {
      // Its text has usually come already, in deltas.
      if (data["item"]["type"].text() != "message" || reply.choice(0).text.empty()) {
        add_output_item(reply.choice(0), data["item"]);
      }
      note_item(reply, data["item"]);
    } else if (type == "error" || type == "response.failed" || data["error"]) {
      const JsonValue error = data["error"] ? data["error"] : data["response"]["error"];
      reply.error = error_name(error.empty() ? data : error);
    } else if (type == "response.completed" || type == "response.incomplete") {
      Reply whole = read_reply(data["response"]);
      // Some back ends leave the output out, since it has been streamed.
      if (data["response"]["output"].empty()) {
        reply.id = whole.id.empty() ? reply.id : whole.id;
        reply.usage = whole.usage;
      } else {
        reply = std::move(whole);
      }
      reply.choice(0).finished = true;
      reply.choice(0).finish_reason = finish_reason_of(data["response"]);
      return EventRole::ends;
    }
    return type == "response.output_text.done" ? EventRole::repeats_text : EventRole::passes;
  }

  JsonValue answer_end(JsonValue body, std::size_t /*choice*/) const override {
    return last_output_text(body);
  }

  void annotate_events(std::vector<std::string>& events, const Reply& /*reply*/,
                       std::size_t /*choice*/, std::string_view notice) const override {
    std::string fields;
    const JsonDocument first(data_of(events.front()));
    for (const std::string_view key :
         {"item_id", "output_index", "content_index", "sequence_number"}) {
      if (const JsonValue value = first.root()[key]) {
        fields += fmt::format(R"("{}":{},)", key, value.raw());
      }
    }
    const bool text_is_open = first.root()["type"].text() == "response.output_text.done";
    for (std::string& event : events) {
      append_to_event(event, notice, repeated_text);
    }
    if (text_is_open) {
      events.insert(events.begin(),
                    typed_event("response.output_text.delta",
                                fields + R"("logprobs":[],"delta":)" + json_string(notice)));
    }
  }

  std::vector<std::string> resume(const Resumption& how) const override {
    return responses::resume(how);
  }

  void withhold(JsonValue body, std::size_t /*choice*/, const Notice& notice,
                Splices& splices) const override {
    responses::withhold(body, notice, splices);
  }

  std::string item_of_notice(std::string_view reply) const override {
    return responses::item_of_notice(reply);
  }

  void reconcile(JsonValue body, const Divergence& divergence, Splices& splices) const override {
    responses::reconcile(body, divergence, splices);
  }
};

}  // namespace

const Protocol& openai_responses() {
  static const OpenAiResponses protocol;
  return protocol;
}

}  // namespace nowline::conversation
