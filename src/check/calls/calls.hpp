#pragma once

#include "check/calls/arguments.hpp"
#include "check/calls/terms.hpp"

namespace nowline::check {

/// The calls that serve the user's last turn, with what that turn has settled.
struct Calling {
  const Evidence& evidence;
  Terms terms;
  /// Those of the reply come first.
  std::vector<Arguments> calls;
  /// For each term, once it has been asked.
  mutable std::vector<std::optional<bool>> is_met =
      std::vector<std::optional<bool>>(terms.all.size());
};

/// A finding that has yet to be told its tool, with its span still in bytes.
Finding finding_at(const Place& place, FindingCode code, Ground because);

std::optional<Finding> check_rule(const Calling& calling, const Arguments& call, const Place& rule);

}  // namespace nowline::check
