#pragma once

#include "check/calls/timing.hpp"

namespace nowline::check {

/// One call, with what the conversation asks of it.
struct Calling {
  Calling(const Evidence& given, const Arguments& own,
          std::span<const std::shared_ptr<const Arguments>> of_turn);

  const Zone& zone() const { return evidence.context.zone(); }
  Date today() const { return evidence.context.today(); }
  /// No other call of this turn is to its tool.
  bool is_only_one() const;

  const Evidence& evidence;
  const Arguments& call;
  /// All that serve the user's last turn. Those of the reply come first.
  std::span<const std::shared_ptr<const Arguments>> calls;
  Constraints asked;
  std::vector<Timing> timings;
  /// Its own, and those of the calls that could do its work.
  std::vector<Timing> peers;
};

/// A finding that has yet to be told its tool, with its span still in bytes.
Finding finding_at(const Place& place, FindingCode code, Ground because);

/// The same, for a value that should have been this instant.
Finding mistimed(const Calling& calling, const Value& value, Instant right, Ground because);

/// A time as the value would have been written.
std::string spelled_like(const Value& value, Date day, std::optional<int> clock, const Zone& zone,
                         Instant now);

// The checks of one timing, of which the first finding stands.
std::optional<Finding> check_spelling(const Calling& calling, const Timing& timing);
std::optional<Finding> check_year(const Calling& calling, const Timing& timing, const Value* value);
std::optional<Finding> check_zone(const Calling& calling, const Timing& timing);
std::optional<Finding> check_day(const Calling& calling, const Timing& timing);
std::optional<Finding> check_clock(const Calling& calling, const Timing& timing);
std::optional<Finding> check_order(const Calling& calling, const Timing& timing);
std::optional<Finding> check_extent(const Calling& calling, const Timing& timing);
std::optional<Finding> check_past(const Calling& calling, const Timing& timing);

std::optional<Finding> check_rule(const Calling& calling, const timeline::Repeat& repeat);
std::optional<Finding> check_search(const Calling& calling, const Place& search);

// The checks of a whole call.
std::optional<Finding> check_possible(const Calling& calling);
/// A time that is counted from a record or a policy, and a record outside the days asked for.
std::optional<Finding> check_counted(const Calling& calling);
std::optional<Finding> check_length(const Calling& calling);
/// A slot that the model chose.
std::optional<Finding> check_slot(const Calling& calling);
std::optional<Finding> check_once(const Calling& calling);
/// Dates that contradict themselves or today, in what the model wrote for another to read.
std::optional<Finding> check_texts(const Calling& calling);

}  // namespace nowline::check
