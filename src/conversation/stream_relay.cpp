#include "conversation/stream_relay.hpp"

#include "nowline/error.hpp"

namespace nowline::conversation {
namespace {

constexpr std::string_view last_data = "[DONE]";

void release(std::vector<std::string>& events, std::string& output) {
  for (const std::string& event : std::exchange(events, {})) {
    output += event;
  }
}

}  // namespace

std::optional<std::size_t> StreamRelay::advance(std::string& output) {
  while (true) {
    reported_.resize(reply_.choices.size());
    for (std::size_t choice = 0; choice < reported_.size() && !is_holding_ && failure_.empty();
         ++choice) {
      if (reply_.choices[choice].finished && !reported_[choice]) {
        reported_[choice] = true;
        return choice;
      }
    }
    if (!keeps_waiting_) {
      release(waiting_, output);
    }
    std::optional<std::string> event = is_holding_ && ended_ ? std::nullopt : splitter_.next();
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
  release(waiting_, output);
  release(held_, output);
  output += splitter_.rest();
  splitter_ = {};
}

EventRole StreamRelay::role_of(const std::string& event) {
  const std::string_view data = data_of(event);
  if (data == last_data) {
    for (Answer& answer : reply_.choices) {
      answer.finished = true;
    }
    return EventRole::ends;
  }
  try {
    const JsonDocument document(data);
    const EventRole role = protocol_.read_event(document.root(), reply_);
    if (failure_.empty() && !reply_.error.empty()) {
      failure_ = event;
    }
    return role;
  } catch (const Error&) {
    return EventRole::passes;  // Too deep for us to read, which is no reason to withhold it.
  }
}

void StreamRelay::read(std::string event, std::string& output) {
  // Enough to tell what the client had before this event.
  const std::size_t choices = reply_.choices.size();
  const std::size_t text = choices == 0 ? 0 : reply_.choices.front().text.size();
  const bool was_signed = choices > 0 && reply_.choices.front().signature;
  const std::int64_t blocks = reply_.blocks;
  const EventRole role = role_of(event);
  ended_ = ended_ || role == EventRole::ends;

  const bool holds_call = role == EventRole::begins_call && holds_ >= Holds::calls;
  const bool begins_hold =
      holds_call || (role == EventRole::may_lead_to_call && holds_ >= Holds::calls_and_reasoning);
  if (begins_hold && held_.empty() && !is_holding_) {
    release(waiting_, output);
    shown_ = {.id = reply_.id,
              .model = reply_.model,
              .choices = std::vector<Answer>(choices),
              .blocks = blocks};
    if (choices > 0) {
      shown_.choices.front() = {
          .text = reply_.choices.front().text.substr(0, text),
          .signature = was_signed ? reply_.choices.front().signature : std::nullopt};
    }
  }
  is_holding_ = is_holding_ || holds_call;
  if (is_holding_ || begins_hold ||
      (!held_.empty() && (role == EventRole::passes || role == EventRole::pings))) {
    // What keeps a connection alive need not wait.
    if (data_of(event).empty() || role == EventRole::pings) {
      output += event;
    } else {
      held_size_ += held_.emplace_back(std::move(event)).size();
      // A call may take minutes to write, and a client or a proxy gives up on a silent stream.
      constexpr std::size_t events_between_comments = 256;
      output += held_.size() % events_between_comments == 0 ? protocol_.keep_alive : "";
    }
    return;
  }

  release(held_, output);
  keeps_waiting_ = holds_ >= Holds::endings &&
                   (role == EventRole::repeats_text ||
                    (role != EventRole::adds_text && role != EventRole::ends && !waiting_.empty()));
  if (role == EventRole::adds_text || role == EventRole::repeats_text) {
    release(waiting_, output);
  }
  waiting_.push_back(std::move(event));
}

}  // namespace nowline::conversation
