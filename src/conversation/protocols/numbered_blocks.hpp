#pragma once

#include "conversation/protocols/protocol.hpp"

namespace nowline::conversation {

/// A stream whose content comes in numbered blocks, one after another.
class NumberedBlocks {
 public:
  enum class Kind { text, reasoning, call };

  virtual ~NumberedBlocks() = default;

  /// The events that end the stream as one valid reply, with the blocks that are kept numbered on
  /// from those that the client has.
  std::vector<std::string> resume(const Resumption& how) const;
  /// Puts a block before the last event, which finishes the reply.
  void annotate(std::vector<std::string>& events, const Reply& reply,
                std::string_view notice) const;

 private:
  // Each is of an event's data.
  /// Missing unless it is of a block.
  virtual JsonValue number_of(JsonValue data) const = 0;
  /// Of a block's first event.
  virtual Kind kind_of(JsonValue data) const = 0;
  virtual bool opens_reply(JsonValue data) const = 0;
  virtual bool finishes_reply(JsonValue data) const = 0;
  /// For each event that is of no block.
  virtual void edit(JsonValue data, const Resumption& how, Splices& splices) const = 0;

  virtual std::vector<std::string> text_block(std::int64_t number, std::string_view text) const = 0;
};

}  // namespace nowline::conversation
