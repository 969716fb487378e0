#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "discourse/use.hpp"

namespace nowline::discourse {

/// What a request wants besides its times. The check of a call goes by these, and reads no words.
enum class Intent : std::uint8_t {
  books,
  moves,
  reminds,
  /// To be told when something is, or when to do it.
  asks_when,
  asks_advice,
  /// A time at which nothing else is, and the first such.
  vacancy,
  soonest,
  /// The first of several things, or the newest.
  first,
  newest,
  /// Another period may be needed beside the one named.
  compares,
  /// It takes something out of what it names.
  excepts,
  repeats,
  /// It leaves the time to the model.
  any_time,
  /// Its time may be only the first of something.
  starts,
  /// It tells of something that has been done.
  logs,
};

using Intents = Flags<Intent>;

/// One thing that a message asks to have done or told, with the statements that lead up to it.
struct Request {
  /// Where it begins in its message.
  std::size_t byte = 0;
  /// Its beginning, to bind a call or a record by.
  std::string text;
  Intents intents;
};

/// At least one.
std::vector<Request> requests_in(const Prose& prose);

/// Nothing unless the mention is an exact amount away from something.
std::optional<Distance> distance_of(const Use& use);

}  // namespace nowline::discourse
