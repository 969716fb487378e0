#pragma once

#include <string>
#include <string_view>

namespace nowline::conversation {

/// What stays the same of an Authorization header for as long as its caller does. For a key that
/// is all of it. For an access token, which is replaced about every hour, it is whose token it is,
/// as far as the token says.
std::string caller_of(std::string_view authorization);

/// Whether any edit would void it.
bool signs_body(std::string_view authorization);

}  // namespace nowline::conversation
