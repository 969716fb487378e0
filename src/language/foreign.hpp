#pragma once

#include <string_view>

#include "nowline/resolution.hpp"

namespace nowline::language {

/// What a text is written in.
struct Scripts {
  bool is_japanese = false;
  int han = 0;
  int latin_words = 0;
  int other_words = 0;
  /// The small words that only English has, and those less other languages' ones.
  int english_words = 0;
  int lean = 0;
};

Scripts scripts_of(std::string_view text);

/// 令和6年.
bool has_japanese_year(std::string_view text);

/// Whether its first small words are English ones, with nothing of another language before them.
bool begins_in_english(std::string_view text);

/// Whether so many kana are among a text's Chinese characters that it is Japanese. A title or a
/// brand is not enough.
bool is_japanese(std::string_view text);

/// Whether these bytes of a text are in a sentence of a language that we do not read. What seems
/// to be a time there, as 15:00 does in "morgen um 15:00", may be a fragment of one.
bool is_in_foreign_sentence(std::string_view text, Span bytes);

}  // namespace nowline::language
