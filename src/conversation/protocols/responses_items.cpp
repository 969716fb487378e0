#include "conversation/protocols/responses_items.hpp"

#include <map>

#include <fmt/format.h>

#include "conversation/protocols/content.hpp"

namespace nowline::conversation::responses {
namespace {

// The provider has no item with such an id.
constexpr std::string_view own_prefix = "msg_nowline_";

enum class Item { reasoning, call, other };

Item kind_of(JsonValue item) {
  return is_call(item) ? Item::call
                       : (item["type"].text() == "reasoning" ? Item::reasoning : Item::other);
}

// The provider refuses a reasoning item without the item that followed it, and the other way round.
std::vector<bool> kept_of(const std::vector<Item>& items, bool keeps_text, bool keeps_calls) {
  std::vector<bool> kept(items.size());
  for (std::size_t index = items.size(); index-- > 0;) {
    if (items[index] == Item::reasoning) {
      kept[index] = index + 1 < items.size() && kept[index + 1];
    } else {
      const bool follows_reasoning = index > 0 && items[index - 1] == Item::reasoning;
      kept[index] = items[index] == Item::call ? keeps_calls
                                               : keeps_text || (keeps_calls && follows_reasoning);
    }
  }
  return kept;
}

std::string text_of(std::string_view text) {
  return fmt::format(R"({{"type":"output_text","text":{},"annotations":[]}})", json_string(text));
}

std::string id_for(std::string_view reply) {
  return json_string(item_of_notice(reply));
}

std::string message_of(std::string_view reply, std::string_view status, std::string_view parts) {
  return fmt::format(
      R"({{"type":"message","id":{},"role":"assistant","status":"{}","content":[{}]}})",
      id_for(reply), status, parts);
}

std::vector<std::string> message_events(std::string_view reply, std::int64_t index,
                                        std::string_view text) {
  const std::string item = fmt::format(R"("sequence_number":0,"output_index":{},)", index);
  const std::string part = fmt::format(R"({}"item_id":{},"content_index":0,)", item, id_for(reply));
  return {typed_event("response.output_item.added",
                      item + R"("item":)" + message_of(reply, "in_progress", "")),
          typed_event("response.content_part.added", part + R"("part":)" + text_of("")),
          typed_event("response.output_text.delta",
                      part + R"("logprobs":[],"delta":)" + json_string(text)),
          typed_event("response.output_text.done",
                      part + R"("logprobs":[],"text":)" + json_string(text)),
          typed_event("response.content_part.done", part + R"("part":)" + text_of(text)),
          typed_event("response.output_item.done",
                      item + R"("item":)" + message_of(reply, "completed", text_of(text)))};
}

bool is_last(JsonValue data) {
  return data["type"].text() == "response.completed" ||
         data["type"].text() == "response.incomplete";
}

class Resuming {
 public:
  explicit Resuming(const Resumption& how) : how_(how), next_place_(how.shown.blocks) {
    std::vector<Item> items;
    std::vector<std::optional<std::int64_t>> indexes;
    for (const std::string& event : how.events) {
      const JsonDocument document(data_of(event));
      if (const JsonValue data = document.root();
          data["type"].text() == "response.output_item.added") {
        items.push_back(kind_of(data["item"]));
        indexes.push_back(data["output_index"].integer());
      }
    }
    const std::vector<bool> kept = kept_of(items, how.keeps_text, how.keeps_calls);
    for (std::size_t index = 0; index < items.size(); ++index) {
      if (kept[index]) {
        places_[indexes[index]] = next_place_++;
      }
    }
  }

  std::vector<std::string> run() {
    for (const std::string& event : how_.events) {
      const JsonDocument document(data_of(event));
      const JsonValue data = document.root();
      const auto place = places_.find(data["output_index"].integer());
      Splices splices(event);
      if (is_last(data)) {
        end(data["response"], splices);
      } else if (data["output_index"] && place != places_.end()) {
        splices.replace(data["output_index"], std::to_string(place->second));
      } else if (data["output_index"] || data["response"]["status"].text() == "in_progress" ||
                 data["type"].text() == "response.created") {
        continue;
      }
      events_.push_back(splices.apply());
    }
    renumber();
    return std::move(events_);
  }

 private:
  // The last event lists every item that the client got.
  void end(JsonValue response, Splices& splices) {
    std::vector<std::string> output;
    for (const std::string& event : how_.held) {
      const JsonDocument first(data_of(event));
      for (const JsonValue item :
           is_last(first.root()) ? first.root()["response"]["output"] : JsonValue()) {
        if (std::ssize(output) < how_.shown.blocks) {
          output.emplace_back(item.raw());
        }
      }
    }
    for (std::int64_t index = 0; const JsonValue item : response["output"]) {
      if (places_.contains(index++)) {
        output.emplace_back(item.raw());
      }
    }
    if (!how_.notice.empty()) {
      std::ranges::move(message_events(how_.shown.id, next_place_, how_.notice),
                        std::back_inserter(events_));
      output.push_back(message_of(how_.shown.id, "completed", text_of(how_.notice)));
    }
    if (!response["output"].empty()) {
      splices.replace(response["output"], array_of({output.begin(), output.end()}));
    }
    if (response["id"] && !how_.shown.id.empty()) {
      splices.replace(response["id"], json_string(how_.shown.id));
    }
  }

  void renumber() {
    const JsonDocument first(data_of(how_.held.front()));
    std::int64_t number = token_count(first.root()["sequence_number"]).value_or(0);
    for (std::string& event : events_) {
      event = edited_event(event, [&number](JsonValue data, Splices& splices) {
        if (data["sequence_number"]) {
          splices.replace(data["sequence_number"], std::to_string(number++));
        }
      });
    }
  }

  const Resumption& how_;
  /// The index that the client gets for each item that is kept.
  std::map<std::optional<std::int64_t>, std::int64_t> places_;
  std::int64_t next_place_;
  std::vector<std::string> events_;
};

}  // namespace

bool is_call(JsonValue item) {
  return item["type"].text() == "function_call" || item["type"].text() == "custom_tool_call";
}

bool is_reference(JsonValue item) {
  return item["type"] ? item["type"].text() == "item_reference" : item["id"] && !item["role"];
}

std::string item_of_notice(std::string_view reply) {
  return fmt::format("{}{}", own_prefix,
                     reply.substr(reply.size() - std::min<std::size_t>(reply.size(), 32)));
}

std::vector<std::string> resume(const Resumption& how) {
  return Resuming(how).run();
}

void withhold(JsonValue body, std::string_view notice, Splices& splices) {
  std::vector<Item> items;
  for (const JsonValue item : body["output"]) {
    items.push_back(kind_of(item));
  }
  const std::vector<bool> kept = kept_of(items, true, false);
  std::vector<std::string_view> output;
  for (std::size_t index = 0; const JsonValue item : body["output"]) {
    if (kept[index++]) {
      output.push_back(item.raw());
    }
  }
  const std::string message = message_of(body["id"].text(), "completed", text_of(notice));
  output.push_back(message);
  splices.replace(body["output"], array_of(output));
}

void reconcile(JsonValue body, const Divergence& divergence, Splices& splices) {
  if (const JsonValue id = body["previous_response_id"]; id && !divergence.held_as.empty()) {
    splices.replace(id, json_string(divergence.held_as));
  }
  const JsonValue input = body["input"];
  for (const JsonValue item : input.is_array() ? input : JsonValue()) {
    if (is_reference(item) && item["id"].text().starts_with(own_prefix)) {
      splices.replace(item,
                      R"({"role":"assistant","content":)" + json_string(divergence.result) + '}');
    }
  }
  std::vector<std::string> results;
  for (const std::string& id : divergence.withheld) {
    results.push_back(fmt::format(R"({{"type":"function_call_output","call_id":{},"output":{}}})",
                                  json_string(id), json_string(divergence.result)));
  }
  const std::string all = fmt::format("{}", fmt::join(results, ","));
  if (!results.empty() && input.is_string()) {
    splices.wrap(input, '[' + all + R"(,{"role":"user","content":)", "}]");
  } else if (!results.empty()) {
    splices.prepend_element(input, all);
  }
}

}  // namespace nowline::conversation::responses
