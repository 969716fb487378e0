#include "conversation/protocols/responses_items.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "conversation/protocols/content.hpp"
#include "conversation/protocols/responses_input.hpp"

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

std::string part_of(const Notice& notice) {
  return notice.is_refusal
             ? fmt::format(R"({{"type":"refusal","refusal":{}}})", json_string(notice.text))
             : fmt::format(R"({{"type":"output_text","text":{},"annotations":[]}})",
                           json_string(notice.text));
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
                                        const Notice& notice) {
  const std::string item = fmt::format(R"("sequence_number":0,"output_index":{},)", index);
  const std::string part = fmt::format(R"({}"item_id":{},"content_index":0,)", item, id_for(reply));
  const std::string kind = notice.is_refusal ? "response.refusal" : "response.output_text";
  const std::string piece = notice.is_refusal ? part : part + R"("logprobs":[],)";
  const std::string text = json_string(notice.text);
  return {typed_event("response.output_item.added",
                      item + R"("item":)" + message_of(reply, "in_progress", "")),
          typed_event("response.content_part.added",
                      part + R"("part":)" + part_of({"", notice.is_refusal})),
          typed_event(kind + ".delta", piece + R"("delta":)" + text),
          typed_event(kind + ".done",
                      piece + (notice.is_refusal ? R"("refusal":)" : R"("text":)") + text),
          typed_event("response.content_part.done", part + R"("part":)" + part_of(notice)),
          typed_event("response.output_item.done",
                      item + R"("item":)" + message_of(reply, "completed", part_of(notice)))};
}

// A client that picks a stream up again has items that this relay never saw.
std::int64_t items_before(const Resumption& how) {
  const JsonDocument first(data_of(how.held.front()));
  return token_count(first.root()["output_index"]).value_or(how.shown.blocks);
}

bool is_last(JsonValue data) {
  return data["type"].text() == "response.completed" ||
         data["type"].text() == "response.incomplete";
}

class Resuming {
 public:
  explicit Resuming(const Resumption& how)
      : how_(how), shown_(items_before(how)), next_place_(shown_) {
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
        if (std::ssize(output) < shown_) {
          output.emplace_back(item.raw());
        }
      }
    }
    for (std::int64_t index = 0; const JsonValue item : response["output"]) {
      if (places_.contains(index++)) {
        output.emplace_back(item.raw());
      }
    }
    if (!how_.notice.text.empty()) {
      const std::string_view id = how_.shown.id.empty() ? response["id"].text() : how_.shown.id;
      std::ranges::move(message_events(id, next_place_, how_.notice), std::back_inserter(events_));
      output.push_back(message_of(id, "completed", part_of(how_.notice)));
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
  std::int64_t shown_;
  std::int64_t next_place_;
  std::vector<std::string> events_;
};

}  // namespace

std::string item_of_notice(std::string_view reply) {
  return fmt::format("{}{}", own_prefix,
                     reply.substr(reply.size() - std::min<std::size_t>(reply.size(), 32)));
}

std::vector<std::string> resume(const Resumption& how) {
  return Resuming(how).run();
}

void withhold(JsonValue body, const Notice& notice, Splices& splices) {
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
  const std::string message = message_of(body["id"].text(), "completed", part_of(notice));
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
  // A function with an output_schema takes only JSON.
  const bool may_be_typed = !divergence.withheld.empty() &&
                            body.raw().find(R"("output_schema")") != std::string_view::npos;
  const std::string result = may_be_typed ? R"({"error":)" + json_string(divergence.result) + '}'
                                          : std::string(divergence.result);
  std::vector<std::string> results;
  for (const std::string& id : divergence.withheld) {
    const bool is_custom = std::ranges::count(divergence.custom, id) > 0;
    results.push_back(fmt::format(R"({{"type":"{}_call_output","call_id":{},"output":{}}})",
                                  is_custom ? "custom_tool" : "function", json_string(id),
                                  json_string(result)));
  }
  const std::string all = fmt::format("{}", fmt::join(results, ","));
  if (!results.empty() && input.is_string()) {
    splices.wrap(input, '[' + all + R"(,{"role":"user","content":)", "}]");
  } else if (!results.empty()) {
    splices.prepend_element(input, all);
  }
}

}  // namespace nowline::conversation::responses
