#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "discourse/use.hpp"

namespace nowline::discourse {

/// One thing that a message asks to have done or told, with the statements that lead up to it.
struct Request {
  /// Where it begins in its message.
  std::size_t byte = 0;
  /// Its beginning, to bind a call or a record by.
  std::string text;
  Cues cues;
};

/// An order, a question or a condition, with an object of its own: "book it" goes on with another.
bool begins_request(const Prose& prose, const Prose::Clause& clause);

/// At least one.
std::vector<Request> requests_in(const Prose& prose);

/// Nothing unless the mention is an exact amount away from something.
std::optional<Distance> distance_of(const Use& use);

}  // namespace nowline::discourse
