#pragma once

#include <utility>

#include "conversation/event_stream.hpp"
#include "conversation/protocols/protocol.hpp"

namespace nowline::conversation {

/// Reads a streamed reply on its way to the client. Each event passes as soon as it is whole,
/// unless it is to be held.
class StreamRelay {
 public:
  enum class Holds {
    nothing,
    /// The events that a notice would change.
    endings,
    /// Those, and all from the first tool call on.
    calls,
    /// Those, and reasoning that belongs to whatever comes next.
    calls_and_reasoning,
    everything,
  };

  StreamRelay(const Protocol& protocol, Holds holds)
      : protocol_(protocol), holds_(holds), is_holding_(holds == Holds::everything) {}

  void add(std::string_view chunk) { splitter_.add(chunk); }
  /// Adds the bytes to send to `output`. Unless it is holding, it stops at a choice that finishes,
  /// and gives it, before the event that says so is passed on.
  std::optional<std::size_t> advance(std::string& output);
  /// For the choice that `advance` just gave.
  void annotate(std::size_t choice, std::string_view notice);
  /// Adds whatever is left, when the upstream stops.
  void flush(std::string& output);

  /// Whether nothing more will pass until the events are taken.
  bool is_holding() const { return is_holding_; }
  std::vector<std::string> take_held() { return std::exchange(held_, {}); }
  std::size_t held_size() const { return held_size_; }
  /// As far as the first event that is held.
  const Reply& shown() const { return shown_; }

  /// The event with which the provider reported a failure, if it did.
  const std::string& failure() const { return failure_; }
  const Reply& reply() const { return reply_; }
  std::size_t unread() const { return splitter_.rest().size(); }
  /// Whether the last event has been read.
  bool has_ended() const { return ended_; }

 private:
  EventRole role_of(const std::string& event);
  void read(std::string event, std::string& output);

  const Protocol& protocol_;
  Holds holds_;
  EventSplitter splitter_;
  Reply reply_;
  Reply shown_;
  std::vector<bool> reported_;
  std::vector<std::string> waiting_;
  std::vector<std::string> held_;
  std::string failure_;
  std::size_t held_size_ = 0;
  bool keeps_waiting_ = false;
  bool is_holding_ = false;
  bool ended_ = false;
};

}  // namespace nowline::conversation
