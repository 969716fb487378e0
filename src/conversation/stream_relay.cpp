#include "conversation/stream_relay.hpp"

#include "nowline/error.hpp"

namespace nowline::conversation {
namespace {

constexpr std::string_view last_data = "[DONE]";

}  // namespace

std::optional<std::size_t> StreamRelay::advance(std::string& output) {
  while (true) {
    reported_.resize(reply_.choices.size());
    for (std::size_t choice = 0; choice < reported_.size(); ++choice) {
      if (reply_.choices[choice].finished && !reported_[choice]) {
        reported_[choice] = true;
        return choice;
      }
    }
    if (!keeps_waiting_) {
      release(output);
    }
    std::optional<std::string> event = splitter_.next();
    if (!event) {
      return std::nullopt;
    }
    read(*std::move(event), output);
  }
}

void StreamRelay::annotate(std::size_t choice, std::string_view notice) {
  if (data_of(waiting_.back()) != last_data) {
    protocol_.annotate_events(waiting_, reply_, choice, notice);
  }
}

void StreamRelay::flush(std::string& output) {
  release(output);
  output += splitter_.rest();
  splitter_ = {};
}

void StreamRelay::read(std::string event, std::string& output) {
  const std::string_view data = data_of(event);
  const bool done = data == last_data;
  EventRole role = done ? EventRole::ends : EventRole::passes;
  try {
    role = done ? role : protocol_.read_event(JsonDocument(data).root(), reply_);
  } catch (const Error&) {
    role = EventRole::passes;  // Too deep for us to read, which is no reason to withhold it.
  }
  for (Answer& answer : reply_.choices) {
    answer.finished = answer.finished || done;
  }

  keeps_waiting_ = may_annotate_ && (role == EventRole::repeats_text ||
                                     (role == EventRole::passes && !waiting_.empty()));
  if (role == EventRole::adds_text || role == EventRole::repeats_text) {
    release(output);
  }
  waiting_.push_back(std::move(event));
  ended_ = ended_ || role == EventRole::ends;
}

void StreamRelay::release(std::string& output) {
  for (const std::string& event : waiting_) {
    output += event;
  }
  waiting_.clear();
}

}  // namespace nowline::conversation
