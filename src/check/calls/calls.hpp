#pragma once

#include "check/calls/terms.hpp"
#include "timeline/arguments.hpp"

namespace nowline::check {

/// The calls that serve the user's last turn, with what that turn has settled for one of them.
struct Calling {
  const Evidence& evidence;
  Terms terms;
  /// Those of the reply come first.
  const std::vector<Arguments>& calls;
  /// For each term, once it has been asked.
  mutable std::vector<std::optional<bool>> is_met =
      std::vector<std::optional<bool>>(terms.all.size());
};

/// A finding that has yet to be told its tool, with its span still in bytes.
Finding finding_at(const Place& place, FindingCode code, Ground because);

/// A time as the value would have been written.
std::string spelled_like(const Value& value, Date day, std::optional<int> clock, const Zone& zone,
                         Instant now);

/// A time that is counted from a record or a policy, and a record outside the days asked for.
std::optional<Finding> check_counted(const Calling& calling, const Arguments& call);
/// A slot that the model chose, and its length.
std::optional<Finding> check_booking(const Calling& calling, const Arguments& call);
/// Dates that contradict themselves or today, in what the model wrote for another to read.
std::optional<Finding> check_texts(const Calling& calling, const Arguments& call);
std::optional<Finding> check_once(const Calling& calling, const Arguments& call);
std::optional<Finding> check_rule(const Calling& calling, const Arguments& call, const Place& rule);

}  // namespace nowline::check
