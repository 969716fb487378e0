#pragma once

#include <string_view>

namespace nowline::text {

/// Of an English word in lower case. It lasts until this thread's next call.
std::string_view stem_of(std::string_view word);

}  // namespace nowline::text
