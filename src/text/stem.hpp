#pragma once

#include <string_view>

namespace nowline::text {

/// Of a word in lower case, or the word itself in a language that Snowball lacks. It lasts until
/// this thread's next call.
std::string_view stem_of(std::string_view word, std::string_view language = "en");

}  // namespace nowline::text
