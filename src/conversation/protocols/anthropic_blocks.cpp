#include "conversation/protocols/anthropic_blocks.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "conversation/protocols/content.hpp"

namespace nowline::conversation::anthropic_blocks {
namespace {

bool is_providers_call(JsonValue block) {
  return block["type"].text() == "server_tool_use" || block["type"].text() == "mcp_tool_use";
}

// No text could follow an unfinished call of the provider's, so it goes with the client's calls.
bool goes_with_calls(JsonValue block, std::span<const std::string> unfinished) {
  return block["type"].text() == "tool_use" ||
         (is_providers_call(block) && std::ranges::count(unfinished, block["id"].text()) > 0);
}

// A token to resume with would be for the blocks that were withheld.
void end_without_calls(JsonValue message, const Notice& notice, Splices& splices) {
  splices.set(message, "stop_reason", notice.is_refusal ? R"("refusal")" : R"("end_turn")");
  if (notice.is_refusal) {
    splices.set(message, "stop_details",
                fmt::format(R"({{"type":"refusal","category":null,"explanation":{}}})",
                            json_string(notice.text)));
  } else if (message["stop_details"]) {
    splices.replace(message["stop_details"], "null");
  }
}

class BlockResuming {
 public:
  explicit BlockResuming(const Resumption& how) : how_(how), next_place_(how.shown.blocks) {
    for (const std::string& event : how.events) {
      const JsonDocument document(data_of(event));
      const JsonValue block = document.root()["content_block"];
      track_unfinished(block, unfinished_);
      if (is_providers_call(block)) {
        own_calls_.emplace(block["id"].text());
      }
    }
  }

  std::vector<std::string> run() {
    std::vector<std::string> events;
    for (const std::string& event : how_.events) {
      const JsonDocument document(data_of(event));
      const JsonValue data = document.root();
      const std::string_view type = data["type"].text();
      if (type == "content_block_start" && keeps(data["content_block"])) {
        places_[data["index"].integer()] = next_place_++;
      }
      const auto place = places_.find(data["index"].integer());
      if (type == "message_start" || (data["index"] && place == places_.end())) {
        continue;
      }

      Splices splices(event);
      if (data["index"]) {
        splices.replace(data["index"], std::to_string(place->second));
        if (data["incomplete"].raw() == "true") {
          next_place_ = place->second;
          places_.erase(place);
        }
      } else if (data["delta"]["stop_reason"]) {
        if (!how_.notice.in_content().empty()) {
          std::ranges::move(text_events(next_place_++, how_.notice.text),
                            std::back_inserter(events));
        }
        if (!how_.keeps_calls) {
          end_without_calls(data["delta"], how_.notice, splices);
        }
      }
      events.push_back(splices.apply());
    }
    return events;
  }

 private:
  bool keeps(JsonValue block) const {
    if (goes_with_calls(block, unfinished_)) {
      return how_.keeps_calls;
    }
    // Both replies begin with the result of a call that the last turn left unfinished.
    if (block["tool_use_id"] && !own_calls_.contains(block["tool_use_id"].text())) {
      return !how_.is_second() || how_.shown.blocks == 0;
    }
    return is_reasoning(block) ? how_.keeps_reasoning : how_.keeps_text;
  }

  const Resumption& how_;
  std::vector<std::string> unfinished_;
  std::set<std::string, std::less<>> own_calls_;
  /// The index that the client gets for each block that is kept.
  std::map<std::optional<std::int64_t>, std::int64_t> places_;
  std::int64_t next_place_;
};

}  // namespace

bool is_reasoning(JsonValue block) {
  return block["type"].text().ends_with("thinking");
}

void track_unfinished(JsonValue block, std::vector<std::string>& unfinished) {
  // One is enough to show that the turn is unfinished, and a long list would be slow to search.
  constexpr std::size_t most_tracked = 256;
  if (!is_providers_call(block)) {
    std::erase(unfinished, unfinished.empty() ? "" : block["tool_use_id"].text());
  } else if (unfinished.size() < most_tracked && !block["id"].text().empty()) {
    unfinished.emplace_back(block["id"].text());
  }
}

std::vector<std::string> text_events(std::int64_t index, std::string_view text) {
  const std::string place = fmt::format(R"("index":{})", index);
  return {
      typed_event("content_block_start", place + R"(,"content_block":{"type":"text","text":""})"),
      typed_event("content_block_delta", place + R"(,"delta":)" + text_part("text_delta", text)),
      typed_event("content_block_stop", place)};
}

std::vector<std::string> resume(const Resumption& how) {
  return BlockResuming(how).run();
}

void withhold(JsonValue body, const Notice& notice, Splices& splices) {
  std::vector<std::string> unfinished;
  for (const JsonValue block : body["content"]) {
    track_unfinished(block, unfinished);
  }

  std::vector<std::string_view> blocks;
  bool follows_call = false;
  for (const JsonValue block : body["content"]) {
    // Reasoning is signed over all that came before it.
    const bool is_call = goes_with_calls(block, unfinished);
    follows_call = follows_call || is_call;
    if (!is_call && !(follows_call && is_reasoning(block))) {
      blocks.push_back(block.raw());
    }
  }
  const std::string last = text_part("text", notice.text);
  if (!notice.is_refusal) {
    blocks.push_back(last);
  }
  splices.replace(body["content"], array_of(blocks));
  end_without_calls(body, notice, splices);
}

}  // namespace nowline::conversation::anthropic_blocks
