#pragma once

#include "json/view.hpp"
#include "text/digest.hpp"

namespace nowline::conversation {

/// The same whatever the order of keys, and wherever the client has moved its cache breakpoint.
Digest digest_of_value(JsonValue value, Digest (*of_leaf)(JsonValue));

}  // namespace nowline::conversation
