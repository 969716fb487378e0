#pragma once

#include "check/binding.hpp"
#include "check/evidence.hpp"

namespace nowline::check {

/// A day or a time of day that came up in the conversation.
struct Term {
  enum class Force {
    /// A call may use it.
    allows,
    /// The request is for it.
    governs,
    /// A later turn has taken it back.
    replaced,
  };

  Ground ground() const;

  const discourse::Fact* fact = nullptr;
  Force force = Force::allows;
  /// Each has the readings that remain open. One of the two is empty.
  std::vector<DateRange> days;
  std::vector<std::pair<int, int>> clocks;
  /// Equal for the times that one message of the assistant's offers, of which any will do.
  std::size_t group = 0;
  bool is_users = true;
};

/// What the conversation has settled for the request that a call serves.
struct Terms {
  /// `call` is null for an answer.
  Terms(const Evidence& evidence, const Arguments* call);

  Binding binding;

  std::vector<Term> all;
  /// The request's first message.
  std::size_t begin = 0;
  /// The one length that the request gives, if it does.
  const discourse::Fact* length = nullptr;
  std::optional<int> nights;
  std::vector<const discourse::Fact*> recurrences;
  /// Those of the places that have come up.
  std::vector<Zone> zones;
  bool names_other_place = false;
};

}  // namespace nowline::check
