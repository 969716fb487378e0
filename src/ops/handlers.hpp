#pragma once

#include "ops/operations.hpp"

namespace nowline::ops::handlers {

// time_operations.cpp
Result now(Request& request);
Result resolve(Request& request);
Result scan(Request& request);
Result anchor(Request& request);
Result convert(Request& request);
Result between(Request& request);
Result stamp(Request& request);

// call_operations.cpp
Result prepare(Request& request);
Result check(Request& request);
Result audit(Request& request);
Result replay(Request& request);

}  // namespace nowline::ops::handlers
