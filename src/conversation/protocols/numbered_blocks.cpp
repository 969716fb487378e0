#include "conversation/protocols/numbered_blocks.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "conversation/protocols/content.hpp"

namespace nowline::conversation {

std::vector<std::string> NumberedBlocks::resume(const Resumption& how) const {
  std::vector<std::string> events;
  std::map<std::string, std::optional<std::int64_t>> numbers;
  std::int64_t next = how.shown.blocks;
  bool has_finished = false;
  for (const std::string& event : how.events) {
    const JsonDocument document(data_of(event));
    const JsonValue data = document.root();
    Splices splices(event);
    if (const JsonValue number = number_of(data)) {
      const auto [own, is_first] = numbers.try_emplace(std::string(number.raw()));
      const Kind kind = kind_of(data);
      if (is_first &&
          (kind == Kind::call ? how.keeps_calls
                              : (kind == Kind::text ? how.keeps_text : how.keeps_reasoning))) {
        own->second = next++;
      }
      if (!own->second) {
        continue;
      }
      splices.replace(number, std::to_string(own->second.value()));
    } else if (opens_reply(data)) {
      continue;
    } else {
      if (finishes_reply(data) && !std::exchange(has_finished, true) &&
          !how.notice.in_content().empty()) {
        std::ranges::move(text_block(next++, how.notice.text), std::back_inserter(events));
      }
      edit(data, how, splices);
    }
    events.push_back(splices.apply());
  }
  return events;
}

void NumberedBlocks::annotate(std::vector<std::string>& events, const Reply& reply,
                              std::string_view notice) const {
  const std::vector<std::string> block = text_block(reply.blocks, notice);
  events.insert(events.end() - 1, block.begin(), block.end());
}

}  // namespace nowline::conversation
