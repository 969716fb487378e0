#pragma once

#include "conversation/event_stream.hpp"
#include "conversation/protocols/protocol.hpp"

namespace nowline::conversation {

/// Reads a streamed reply on its way to the client. Each event passes as soon as it is whole.
class StreamRelay {
 public:
  StreamRelay(const Protocol& protocol, bool may_annotate)
      : protocol_(protocol), may_annotate_(may_annotate) {}

  void add(std::string_view chunk) { splitter_.add(chunk); }
  /// Adds the bytes to send to `output`. It stops at a choice that finishes, and gives it, before
  /// the event that says so is passed on.
  std::optional<std::size_t> advance(std::string& output);
  /// For the choice that `advance` just gave.
  void annotate(std::size_t choice, std::string_view notice);
  /// Adds whatever is left, when the upstream stops.
  void flush(std::string& output);

  const Reply& reply() const { return reply_; }
  std::size_t unread() const { return splitter_.rest().size(); }
  /// Whether the last event has been read.
  bool has_ended() const { return ended_; }

 private:
  void read(std::string event, std::string& output);
  void release(std::string& output);

  const Protocol& protocol_;
  bool may_annotate_;
  EventSplitter splitter_;
  Reply reply_;
  std::vector<bool> reported_;
  std::vector<std::string> waiting_;
  bool keeps_waiting_ = false;
  bool ended_ = false;
};

}  // namespace nowline::conversation
