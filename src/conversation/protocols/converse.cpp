#include <algorithm>
#include <functional>

#include <fmt/format.h>

#include "conversation/protocols/content.hpp"
#include "conversation/protocols/mounts.hpp"
#include "conversation/protocols/numbered_blocks.hpp"

// Bedrock's Converse. Amazon's own models take the same shape through Invoke.
namespace nowline::conversation {
namespace {

// One that has a type is run by the provider.
bool is_clients_use(JsonValue block) {
  return block["toolUse"] && !block["toolUse"]["type"];
}

void add_use(Answer& answer, JsonValue use) {
  answer.calls.push_back(
      {.id = std::string(use["toolUseId"].text()),
       .name = std::string(use["name"].text()),
       .arguments = std::string(use["input"].empty() ? "" : use["input"].raw())});
}

void add_reasoning(Answer& answer, JsonValue reasoning) {
  for (const JsonValue proof : {reasoning["signature"], reasoning["reasoningText"]["signature"],
                                reasoning["redactedContent"]}) {
    answer.signature = proof ? std::optional<std::string>(proof.text()) : answer.signature;
  }
}

void add_converse_blocks(Answer& answer, JsonValue content) {
  for (const JsonValue block : content) {
    answer.text += block["text"].text();
    add_text(answer, block["citationsContent"]["content"]);
    add_reasoning(answer, block["reasoningContent"]);
    if (is_clients_use(block)) {
      add_use(answer, block["toolUse"]);
    }
  }
}

// Where a message of results alone ends. Some models refuse text beside results.
JsonValue last_result_in(JsonValue content) {
  JsonValue last;
  for (const JsonValue block : content) {
    last = block["toolResult"] ? block["toolResult"]["content"] : last;
  }
  return last;
}

void add_converse_turn(Conversation& conversation, JsonValue message) {
  Turn& turn = conversation.turns.emplace_back(Turn{message, message["content"]});
  bool has_result = false;
  for (const JsonValue block : turn.content) {
    const JsonValue result = block["toolResult"];
    has_result = has_result || result;
    turn.from_person = turn.from_person || (!result && !block["cachePoint"]);
    const std::string_view id = result["toolUseId"].text();
    for (const JsonValue part : result["content"]) {
      if (part["json"] || part["text"]) {
        turn.results.push_back({id, part[part["json"] ? "json" : "text"], !part["text"]});
      }
    }
    if (result && (turn.results.empty() || turn.results.back().call_id != id)) {
      turn.results.push_back({id, result["content"]});
    }
  }
  turn.from_person = turn.from_person || !has_result;
}

// The tokens of the cache are counted apart from the other input.
Usage converse_usage(JsonValue counts) {
  const auto of_cache = [counts](const std::string& name) {
    const auto count = token_count(counts[name + 's']);
    return (count ? count : token_count(counts[name + "Count"])).value_or(0);
  };
  const std::int64_t read = of_cache("cacheReadInputToken");
  const std::int64_t written = of_cache("cacheWriteInputToken");
  const auto input = token_count(counts["inputTokens"]);
  return input ? Usage{*input + read + written, read, token_count(counts["outputTokens"]), written}
               : Usage();
}

// It has no field for a refusal, so a client that parses the content is told by the reason.
void end_converse_turn(JsonValue owner, const Notice& notice, Splices& splices) {
  splices.set(owner, "stopReason", notice.is_refusal ? R"("malformed_tool_use")" : R"("end_turn")");
  if (notice.is_refusal) {
    splices.set(owner, "additionalModelResponseFields",
                R"({"refusal":)" + json_string(notice.text) + '}');
  }
}

class BedrockConverse final : public Protocol, NumberedBlocks {
 public:
  BedrockConverse()
      : Protocol({.name = "bedrock-converse",
                  .short_name = "bedrock",
                  .version = "",
                  .base_has_version = false,
                  .provider = "aws.bedrock",
                  .upstream_key = "bedrock_upstream",
                  .upstream_help = "The endpoint for Amazon Bedrock, if it differs",
                  .text_part_type = "",
                  .keep_alive = ""}) {}

  std::optional<Route> route(std::string_view own_path, bool /*has_base*/) const override {
    const bool streams = own_path.ends_with("/converse-stream");
    if (!streams && !own_path.ends_with("/converse")) {
      return std::nullopt;
    }
    return Route{.protocol = this,
                 .model = BedrockPath::of(own_path).model,
                 .streams = streams,
                 .framing = Framing::aws_events};
  }

  std::string path_for(const std::string& model) const override {
    return fmt::format("/model/{}/converse", model);
  }

  Json request(const std::string& /*model*/, const std::string& system, Json messages,
               int max_tokens) const override {
    for (Json& message : messages) {
      message["content"] = Json::array({{{"text", message["content"]}}});
    }
    Json body = {{"system", Json::array({{{"text", system}}})}, {"messages", messages}};
    if (max_tokens > 0) {
      body["inferenceConfig"] = {{"maxTokens", max_tokens}};
    }
    return body;
  }

  Json tool_definition(Json tool, const Json& schema) const override {
    tool["inputSchema"] = {{"json", schema}};
    return {{"toolSpec", tool}};
  }

  Conversation read_request(JsonValue body, Job /*job*/) const override {
    const JsonValue choice = body["toolConfig"]["toolChoice"];
    const JsonValue thinking = body["additionalModelRequestFields"]["thinking"];
    Conversation conversation{
        .structured_output = body["outputConfig"]["textFormat"] || choice["any"] || choice["tool"],
        .asks_for_signed_reasoning = thinking.is_object() && thinking["type"].text() != "disabled",
        // A managed prompt has its own.
        .refuses_system = static_cast<bool>(body["promptVariables"])};
    conversation::add_system(conversation, body["system"]);
    conversation.add_tools(body["toolConfig"]["tools"]);
    for (const JsonValue message : body["messages"].is_array() ? body["messages"] : JsonValue()) {
      if (message["role"].text() == "assistant") {
        add_converse_blocks(conversation.open_answer(), message["content"]);
      } else if (message["role"].text() == "system") {
        conversation::add_system(conversation, message["content"]);
      } else if (message.is_object()) {
        add_converse_turn(conversation, message);
      }
    }
    return conversation;
  }

  JsonValue system_start(JsonValue body) const override { return leading_string(body["system"]); }

  void add_system(JsonValue body, std::string_view text, Splices& splices) const override {
    if (body["system"].is_array()) {
      splices.prepend_element(body["system"], text_part("", text));
    } else {
      splices.set(body, "system", '[' + text_part("", text) + ']');
    }
  }

  bool takes_note(const Turn& turn) const override {
    const JsonValue end = turn.from_person ? turn.content : last_result_in(turn.content);
    return end.is_array() && !end.empty();
  }

  void add_note(const Turn& turn, std::string_view note, bool /*is_part*/,
                Splices& splices) const override {
    if (takes_note(turn)) {
      splices.append_element(turn.from_person ? turn.content : last_result_in(turn.content),
                             text_part("", note));
    }
  }

  // Roles have to alternate.
  void add_follow_up(JsonValue /*body*/, const Turn& turn, std::string_view text,
                     Splices& splices) const override {
    add_note(turn, text, true, splices);
  }

  bool drop_reasoning(JsonValue body, Splices& splices) const override {
    bool has_dropped = false;
    for (const JsonValue message : body["messages"]) {
      const auto reasons = [](JsonValue block) {
        return static_cast<bool>(block["reasoningContent"]);
      };
      const auto kept = elements_if(message["content"], std::not_fn(reasons));
      if (message["role"].text() == "assistant" && !kept.empty() &&
          !elements_if(message["content"], reasons).empty()) {
        splices.replace(message["content"], array_of(kept));
        has_dropped = true;
      }
    }
    return has_dropped;
  }

  Reply read_reply(JsonValue body) const override {
    Reply reply{.usage = converse_usage(body["usage"])};
    if (const JsonValue content = body["output"]["message"]["content"]; content.is_array()) {
      add_converse_blocks(reply.choice(0), content);
      reply.choice(0).finished = true;
      reply.choice(0).finish_reason = body["stopReason"].text();
    }
    return reply;
  }

  EventRole read_event(JsonValue data, Reply& reply) const override {
    Answer& answer = reply.choice(0);
    const JsonValue event = data.front();
    if (const auto number = token_count(number_of(data))) {
      reply.blocks = std::max(reply.blocks, *number + 1);
    }
    if (is_clients_use(event["start"])) {
      add_use(answer, event["start"]["toolUse"]);
      reply.in_tool_call = true;
      return EventRole::begins_call;
    }
    answer.text += event["delta"]["text"].text();
    add_reasoning(answer, event["delta"]["reasoningContent"]);
    if (reply.in_tool_call) {
      answer.calls.back().arguments += event["delta"]["toolUse"]["input"].text();
      reply.in_tool_call = !data["contentBlockStop"];
    }
    if (finishes_reply(data)) {
      answer.finished = true;
      answer.finish_reason = event["stopReason"].text();
    }
    reply.error = reply.error.empty() ? error_name(data["error"]) : reply.error;
    reply.usage = data["metadata"] ? converse_usage(event["usage"]) : reply.usage;
    return data["metadata"] ? EventRole::ends : EventRole::passes;
  }

  JsonValue answer_end(JsonValue body, std::size_t /*choice*/) const override {
    return last_string(body["output"]["message"]["content"]);
  }

  void annotate_events(std::vector<std::string>& events, const Reply& reply, std::size_t /*choice*/,
                       std::string_view notice) const override {
    annotate(events, reply, notice);
  }

  std::vector<std::string> resume(const Resumption& how) const override {
    return NumberedBlocks::resume(how);
  }

  void withhold(JsonValue body, std::size_t /*choice*/, const Notice& notice,
                Splices& splices) const override {
    const JsonValue content = body["output"]["message"]["content"];
    auto blocks = elements_if(content, std::not_fn(is_clients_use));
    const std::string last = text_part("", notice.text);
    blocks.insert(blocks.end(), notice.is_refusal ? 0 : 1, last);
    splices.replace(content, array_of(blocks));
    end_converse_turn(body, notice, splices);
  }

  std::string error_body(int /*status*/, std::string_view code,
                         std::string_view message) const override {
    return fmt::format(R"({{"__type":{},"message":{}}})", json_string(code), json_string(message));
  }

 private:
  JsonValue number_of(JsonValue data) const override { return data.front()["contentBlockIndex"]; }
  Kind kind_of(JsonValue data) const override {
    if (is_clients_use(data.front()["start"])) {
      return Kind::call;
    }
    return data.front()["delta"]["reasoningContent"] ? Kind::reasoning : Kind::text;
  }
  bool opens_reply(JsonValue data) const override {
    return static_cast<bool>(data["messageStart"]);
  }
  bool finishes_reply(JsonValue data) const override { return data["messageStop"].is_object(); }

  void edit(JsonValue data, const Resumption& how, Splices& splices) const override {
    if (finishes_reply(data) && !how.keeps_calls) {
      end_converse_turn(data["messageStop"], how.notice, splices);
    }
  }

  std::vector<std::string> text_block(std::int64_t number, std::string_view text) const override {
    return {event_of(fmt::format(R"({{"contentBlockDelta":{{"contentBlockIndex":{},"delta":{}}}}})",
                                 number, text_part("", text))),
            event_of(fmt::format(R"({{"contentBlockStop":{{"contentBlockIndex":{}}}}})", number))};
  }
};

}  // namespace

const Protocol& bedrock_converse() {
  static const BedrockConverse protocol;
  return protocol;
}

}  // namespace nowline::conversation
