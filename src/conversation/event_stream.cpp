#include "conversation/event_stream.hpp"

#include <fmt/format.h>

#include "time/text.hpp"

namespace nowline::conversation {

void EventSplitter::add(std::string_view chunk) {
  buffer_.erase(0, begin_).append(chunk);
  searched_ -= begin_;
  begin_ = 0;
}

std::optional<std::string> EventSplitter::next() {
  for (auto newline = buffer_.find('\n', searched_); newline != std::string::npos;
       newline = buffer_.find('\n', searched_)) {
    searched_ = newline + 1;
    const std::string_view event = rest().substr(0, searched_ - begin_);
    if (event.ends_with("\n\n") || event.ends_with("\n\r\n")) {
      begin_ = searched_;
      return std::string(event);
    }
  }
  searched_ = buffer_.size();
  return std::nullopt;
}

std::string_view data_of(std::string_view event) {
  constexpr std::string_view field = "data:";
  for (const std::string_view line : text::split(event, '\n')) {
    if (line.starts_with(field)) {
      return text::trim(line.substr(field.size()));
    }
  }
  return {};
}

std::string typed_event(std::string_view type, std::string_view fields) {
  return fmt::format("event: {0}\ndata: {{\"type\":\"{0}\",{1}}}\n\n", type, fields);
}

}  // namespace nowline::conversation
