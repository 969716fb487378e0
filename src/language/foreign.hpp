#pragma once

#include <string_view>

#include "nowline/resolution.hpp"

namespace nowline::language {

/// Whether so many kana are among a text's Chinese characters that it is Japanese. A title or a
/// brand is not enough.
bool is_japanese(std::string_view text);

/// Whether these bytes of a text are in a sentence of a language that we do not read. What seems
/// to be a time there, as 15:00 does in "morgen um 15:00", may be a fragment of one.
bool is_in_foreign_sentence(std::string_view text, Span bytes);

}  // namespace nowline::language
