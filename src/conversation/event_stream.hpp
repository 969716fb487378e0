#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace nowline::conversation {

/// Cuts server-sent events out of chunks that may end anywhere.
class EventSplitter {
 public:
  void add(std::string_view chunk);

  /// The next whole event, with its blank line.
  std::optional<std::string> next();

  /// What has come that is no whole event.
  std::string_view rest() const { return std::string_view(buffer_).substr(begin_); }

 private:
  std::string buffer_;
  std::size_t begin_ = 0;
  std::size_t searched_ = 0;
};

/// An event's data, within the event's own bytes. Providers put it on one line.
std::string_view data_of(std::string_view event);

std::string event_of(std::string_view data);

/// An event whose name is also its data's type, as Anthropic and Responses send them.
std::string typed_event(std::string_view type, std::string_view fields);

}  // namespace nowline::conversation
