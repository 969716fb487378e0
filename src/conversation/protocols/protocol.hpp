#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "conversation/conversation.hpp"
#include "json/splices.hpp"

namespace nowline::conversation {

/// What a streamed event means for one that might have to be annotated.
enum class EventRole {
  passes,
  /// It repeats the finished text, so it and all after it wait if a notice may be added.
  repeats_text,
  /// More text has come, so whatever was waiting may go.
  adds_text,
  /// It is the stream's last.
  ends,
};

/// One provider's way to spell a conversation. Adapters hold no state.
class Protocol {
 public:
  /// "openai-chat", "openai-responses" or "anthropic". Throws Error for another name.
  static const Protocol& named(std::string_view name);
  static const Protocol& openai_chat();
  static const Protocol& openai_responses();
  static const Protocol& anthropic();

  virtual ~Protocol() = default;

  virtual std::string_view name() const = 0;

  // Requests.
  virtual Conversation read_request(JsonValue body) const = 0;
  /// The string at the very start of the system prompt. Missing if there is none.
  virtual JsonValue system_start(JsonValue body) const = 0;
  /// For a request with no such string.
  virtual void add_system(JsonValue body, std::string_view text, Splices& splices) const = 0;
  /// Whether a new note is a content part of its own, or goes inside the turn's text.
  virtual bool note_is_part(const Turn& turn) const { return !turn.content.is_string(); }
  /// The type of a content part that holds text.
  virtual std::string_view text_part_type() const { return "text"; }
  /// Lets a request go on whose signed reasoning may be bound to notes that we no longer know.
  /// Gives the beta feature that the request then needs, if any.
  virtual std::string_view tolerate_changed_prefix(JsonValue /*body*/, Splices& /*splices*/) const {
    return {};
  }

  // Replies.
  virtual Reply read_reply(JsonValue body) const = 0;
  virtual EventRole read_event(JsonValue data, Reply& reply) const = 0;
  /// The string at the end of a choice's text. Missing if it has no text.
  virtual JsonValue answer_end(JsonValue body, std::size_t choice) const = 0;
  /// Adds a notice to a stream. `events` are those not yet sent, of which the last finishes the
  /// choice.
  virtual void annotate_events(std::vector<std::string>& events, const Reply& reply,
                               std::size_t choice, std::string_view notice) const = 0;

  /// An error of our own, as this protocol's clients expect one.
  virtual std::string error_body(int status, std::string_view code, std::string_view message) const;
};

}  // namespace nowline::conversation
