#pragma once

#include <vector>

#include "check/binding.hpp"

// What a request needs worked out from the tools' results, for the note and for the check alike.
namespace nowline::check {

/// The one amount that it counts from something, if there is one.
const discourse::Fact* distance_asked(const Binding& binding);

struct Counted {
  const Value* from = nullptr;
  Value due;
};

/// From each record that the fact may mean. `call` may be null, and sets the given end.
std::vector<Counted> counted_for(const Evidence& evidence, const Binding& binding,
                                 const discourse::Fact& fact, const Arguments* call,
                                 Value::End end);

/// For the note after a tool's result. Each is given only if it has one reading.
std::vector<discourse::Sum> sums_needed(const Evidence& evidence);

}  // namespace nowline::check
