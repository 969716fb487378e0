#include "conversation/protocols/responses_input.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <unordered_map>

#include "conversation/protocols/content.hpp"

namespace nowline::conversation::responses {
namespace {

// What a client sends after a reply. The provider runs other tools itself, amid its reply.
constexpr std::array<std::string_view, 6> clients_results = {
    "function_call_output",    "custom_tool_call_output", "computer_call_output",
    "local_shell_call_output", "apply_patch_call_output", "mcp_approval_response"};
// These are nobody's words, and may stand anywhere.
constexpr std::array<std::string_view, 5> directions = {
    "additional_tools", "configuration_update", "compaction_trigger", "current_time_reminder",
    "reasoning_deadline"};

bool is_parsed(JsonValue text_settings) {
  const std::string_view format = text_settings["format"]["type"].text();
  return !format.empty() && format != "text";
}

class InputReading {
 public:
  InputReading(Conversation& conversation, JsonValue body)
      : conversation_(conversation), body_(body) {}

  void run() {
    add_tools(body_["tools"]);
    conversation_.structured_output = is_parsed(body_["text"]);
    const JsonValue input = body_["input"];
    if (input.is_string()) {
      conversation_.turns.push_back({input, input, true});
    }
    last_ = input.back().raw().data();
    for (const JsonValue item : input.is_array() ? input : JsonValue()) {
      add(item);
    }
    conversation_.structured_output =
        conversation_.structured_output || forces_call(body_["tool_choice"]);
  }

 private:
  void add(JsonValue item) {
    const std::string_view role = item["role"].text();
    const std::string_view type = item["type"].text();
    add_tools(item["tools"]);
    if (std::ranges::count(directions, type) > 0) {
      conversation_.structured_output =
          item["text"] ? is_parsed(item["text"]) : conversation_.structured_output;
    } else if (role == "system" || role == "developer") {
      add_system(conversation_, item["content"]);
    } else if (role == "user") {
      conversation_.turns.push_back({item, item["content"], true});
    } else if (is_clients_result(item)) {
      add_result(item);
    } else if (is_reference(item)) {
      conversation_.open_answer().reference = item["id"].text();
    } else {
      if (type.ends_with("_call")) {
        calls_[item["call_id"].text()] = item;
      }
      add_output_item(conversation_.open_answer(), item);
    }
  }

  // An update has lists of what it adds and what it puts in place of the rest.
  void add_tools(JsonValue tools) {
    for (const JsonValue list : {tools, tools["add"], tools["replace"]}) {
      conversation_.add_tools(list);
      note_outputs(list);
    }
  }

  void note_outputs(JsonValue tools) {
    for (const JsonValue tool : tools.is_array() ? tools : JsonValue()) {
      if (tool["output_schema"]) {
        typed_.insert(tool["name"].text());
      }
      has_programs_ = has_programs_ || tool["type"].text() == "programmatic_tool_calling";
      note_outputs(tool["tools"]);
    }
  }

  JsonValue call_of(JsonValue result) const {
    const auto found = calls_.find(result["call_id"].text());
    return found == calls_.end() ? JsonValue() : found->second;
  }

  bool is_clients_result(JsonValue item) const {
    const std::string_view type = item["type"].text();
    if (type == "shell_call_output") {
      return !call_of(item)["environment"]["type"].text().starts_with("container");
    }
    // No reply ends with a result, so one at the very end is the client's, whatever its type.
    return std::ranges::count(clients_results, type) > 0 ||
           (type.ends_with("_output") &&
            (item["execution"].text() == "client" || item.raw().data() == last_));
  }

  void add_result(JsonValue item) {
    // Only these two take free text, so only they can take a note.
    const std::string_view type = item["type"].text();
    const bool takes_text = type == "function_call_output" || type == "custom_tool_call_output";
    Turn& turn = conversation_.turns.emplace_back(Turn{item,
                                                       takes_text ? item["output"] : JsonValue(),
                                                       false,
                                                       {{item["call_id"].text(), item["output"]}}});

    // Where the provider holds the call, it may be of any tool.
    const JsonValue call = call_of(item);
    const JsonValue name = (call ? call : item)["name"];
    if (is_from_code(item) || is_from_code(call) || (has_programs_ && !call && !item["caller"])) {
      turn.room = Room::none;
    } else if (takes_text && (name ? typed_.contains(name.text()) : !typed_.empty())) {
      turn.room = Room::elsewhere;
    }
  }

  Conversation& conversation_;
  JsonValue body_;
  const char* last_ = nullptr;
  std::unordered_map<std::string_view, JsonValue> calls_;
  /// The functions whose output must be JSON.
  std::set<std::string_view> typed_;
  bool has_programs_ = false;
};

}  // namespace

bool is_call(JsonValue item) {
  return item["type"].text() == "function_call" || item["type"].text() == "custom_tool_call";
}

bool is_from_code(JsonValue item) {
  return item["caller"]["type"].text() == "program";
}

bool is_reference(JsonValue item) {
  return item["type"] ? item["type"].text() == "item_reference" : item["id"] && !item["role"];
}

void add_output_item(Answer& answer, JsonValue item) {
  const std::string_view type = item["type"].text();
  if (is_call(item)) {
    answer.calls.push_back(
        {.id = std::string(item["call_id"].text()),
         .name = std::string(item["name"].text()),
         .arguments = std::string((item["input"] ? item["input"] : item["arguments"]).text()),
         .is_from_code = is_from_code(item),
         .is_custom = type == "custom_tool_call"});
  } else if (type == "reasoning" && item["encrypted_content"]) {
    answer.signature = item["encrypted_content"].text();
  } else if (type == "message" || type.empty()) {
    add_text(answer, item["content"]);
  }
}

void add_input(Conversation& conversation, JsonValue body) {
  InputReading(conversation, body).run();
}

}  // namespace nowline::conversation::responses
