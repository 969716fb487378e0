#pragma once

#include "json/tree.hpp"
#include "memory/intent.hpp"
#include "memory/variables.hpp"

namespace nowline::memory {

/// Why a value may not be stored.
struct Objection {
  std::string_view code;
  std::string key;
  /// The offending part of the value, or all of it.
  std::string text;
  Span span;
  std::string message;
  /// The value, worded so that it could be stored. Empty if it should be left out.
  std::string suggestion;
  NOWLINE_FIELDS(code, key, text, span, message, suggestion)
};

/// What would carry a stale time into a later turn: a clock field, a statement of what today is, a
/// concrete date in a conclusion, or a range that is not relative.
std::vector<Objection> time_objections(const std::string& key, const Json& value,
                                       const TimeContext& context, const Policy& policy);

struct Admitted {
  /// None if there is any objection.
  std::vector<Variable> variables;
  std::vector<Objection> objections;
};

/// The values as they are to be stored. Relative words in any that outlives the day are anchored.
Admitted admit(const Json& values, const Lifetimes& lifetimes, const IntentRules& intents,
               const TimeContext& context, const Policy& policy);

}  // namespace nowline::memory
