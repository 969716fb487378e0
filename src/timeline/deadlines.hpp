#pragma once

#include <optional>
#include <string>
#include <vector>

#include "discourse/prose.hpp"
#include "timeline/records.hpp"

namespace nowline::timeline {

/// A time so far from a value's. Nothing if the amount is in hours and the value a whole day.
std::optional<Value> counted_from(const Value& value, const language::Amount& amount, int direction,
                                  const TimeContext& context, const Policy& policy);

/// "Returns are accepted within 30 days of delivery."
struct Limit {
  language::Amount amount;
  int direction = 1;
  /// As they stand.
  std::string words;
  /// Of its sentence, and of what it counts from.
  Words topic;
  Words event;
  /// "Bought in the last 14 days", whose event need not be named as the record names it.
  bool looks_back = false;
  /// Its text makes an exception, or allows the same thing on other terms.
  bool has_exceptions = false;
};

std::vector<Limit> limits_in(const discourse::Prose& prose);

struct Deadline {
  const Limit& limit;
  /// The record's time that it counts from.
  const Value& event;
  Value due;
};

/// Those of the limits whose topic has any of these words.
std::vector<Deadline> deadlines_of(const std::vector<Limit>& limits, const Records& records,
                                   const Words& topic, const TimeContext& context,
                                   const Policy& policy);

}  // namespace nowline::timeline
