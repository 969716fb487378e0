#include "conversation/stream_relay.hpp"

#include "nowline/error.hpp"

namespace nowline::conversation {
namespace {

// Room for an event that carries a generated image.
constexpr std::size_t largest_event = std::size_t{32} << 20U;

}  // namespace

std::string StreamRelay::relay(std::string_view chunk) {
  if (gave_up_) {
    return std::string(chunk);
  }
  std::string output;
  splitter_.add(chunk);
  while (auto event = splitter_.next()) {
    read(*std::move(event), output);
  }
  if (splitter_.rest().size() > largest_event) {
    output += finish();
  }
  return output;
}

std::string StreamRelay::finish() {
  std::string output;
  if (!gave_up_) {
    for (Answer& answer : reply_.choices) {
      answer.finished = true;
    }
    report_finished(false);
    release(output);
    output += splitter_.rest();
    splitter_ = {};
    gave_up_ = true;
  }
  return output;
}

void StreamRelay::read(std::string event, std::string& output) {
  const std::string_view data = data_of(event);
  const bool done = data == "[DONE]";
  EventRole role = done ? EventRole::ends : EventRole::passes;
  try {
    role = done ? role : protocol_.read_event(JsonDocument(data).root(), reply_);
  } catch (const Error&) {
    role = EventRole::passes;  // Too deep for us to read, which is no reason to withhold it.
  }
  for (Answer& answer : reply_.choices) {
    answer.finished = answer.finished || done;
  }

  const bool keeps_waiting = may_annotate_ && (role == EventRole::repeats_text ||
                                               (role == EventRole::passes && !waiting_.empty()));
  if (role == EventRole::adds_text || role == EventRole::repeats_text) {
    release(output);
  }
  waiting_.push_back(std::move(event));
  report_finished(!done);
  if (!keeps_waiting) {
    release(output);
  }
  ended_ = ended_ || role == EventRole::ends;
}

void StreamRelay::report_finished(bool can_annotate) {
  reported_.resize(reply_.choices.size());
  for (std::size_t choice = 0; choice < reported_.size(); ++choice) {
    if (reply_.choices[choice].finished && !reported_[choice]) {
      reported_[choice] = true;
      const std::string notice = on_finished_(reply_, choice);
      if (can_annotate && !notice.empty()) {
        protocol_.annotate_events(waiting_, reply_, choice, notice);
      }
    }
  }
}

void StreamRelay::release(std::string& output) {
  for (const std::string& event : waiting_) {
    output += event;
  }
  waiting_.clear();
}

}  // namespace nowline::conversation
