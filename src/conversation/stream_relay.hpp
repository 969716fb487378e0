#pragma once

#include <functional>
#include <string>
#include <vector>

#include "conversation/event_stream.hpp"
#include "conversation/protocols/protocol.hpp"

namespace nowline::conversation {

/// Reads a streamed reply on its way to the client. Each event passes as soon as it is whole.
class StreamRelay {
 public:
  /// Called when a choice finishes, before the event that says so is passed on. It gives the notice
  /// to add, or nothing.
  using OnFinished = std::function<std::string(const Reply&, std::size_t choice)>;

  StreamRelay(const Protocol& protocol, bool may_annotate, OnFinished on_finished)
      : protocol_(protocol), may_annotate_(may_annotate), on_finished_(std::move(on_finished)) {}

  /// The bytes to send for those that came.
  std::string relay(std::string_view chunk);

  /// Whatever is left when the upstream stops. A choice that it cut short counts as finished.
  std::string finish();

  const Reply& reply() const { return reply_; }
  /// Whether the last event has been relayed.
  bool has_ended() const { return ended_; }

 private:
  void read(std::string event, std::string& output);
  void release(std::string& output);
  void report_finished(bool can_annotate);

  const Protocol& protocol_;
  bool may_annotate_;
  OnFinished on_finished_;
  EventSplitter splitter_;
  Reply reply_;
  std::vector<bool> reported_;
  std::vector<std::string> waiting_;
  bool ended_ = false;
  bool gave_up_ = false;
};

}  // namespace nowline::conversation
