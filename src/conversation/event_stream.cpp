#include "conversation/event_stream.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "text/text.hpp"

namespace nowline::conversation {
namespace {

constexpr auto ends_line = [](char byte) { return byte == '\n' || byte == '\r'; };

}  // namespace

void EventSplitter::add(std::string_view chunk) {
  buffer_.erase(0, begin_).append(chunk);
  searched_ -= begin_;
  begin_ = 0;
}

std::optional<std::string> EventSplitter::next() {
  while (searched_ < buffer_.size()) {
    if (!ends_line(buffer_[searched_++])) {
      continue;
    }
    const std::string_view event = rest().substr(0, searched_ - begin_);
    if (event.ends_with("\n\n") || event.ends_with("\n\r\n") || event.ends_with("\r\r")) {
      begin_ = searched_;
      return std::string(event);
    }
  }
  return std::nullopt;
}

std::string_view data_of(std::string_view event) {
  constexpr std::string_view field = "data:";
  while (!event.empty()) {
    const std::string_view line(event.begin(), std::ranges::find_if(event, ends_line));
    if (line.starts_with(field)) {
      return text::trim(line.substr(field.size()));
    }
    event.remove_prefix(std::min(line.size() + 1, event.size()));
  }
  return {};
}

std::string event_of(std::string_view data) {
  return fmt::format("data: {}\n\n", data);
}

std::string typed_event(std::string_view type, std::string_view fields) {
  return fmt::format("event: {0}\ndata: {{\"type\":\"{0}\",{1}}}\n\n", type, fields);
}

}  // namespace nowline::conversation
