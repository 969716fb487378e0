#pragma once

#include "text/word_lists.hpp"

namespace nowline::text {

/// A data file's lists of words, by kind. English words match whole, in any letter case, and one
/// that begins with ^ must begin its clause.
class WordTable {
 public:
  explicit WordTable(std::string_view file) : lists_(word_lists_in(file)) {}
  explicit WordTable(WordLists lists) : lists_(std::move(lists)) {}

  const std::vector<std::string>& of(std::string_view kind) const { return words_in(lists_, kind); }
  bool in(std::string_view text, std::string_view kind) const;
  /// Whether the words, in lower case, are listed and nothing more.
  bool is(std::string_view words, std::string_view kind) const;
  /// The listed word that stands right before a byte, or nothing.
  std::string_view before(std::string_view text, std::size_t end, std::string_view kind) const;

 private:
  WordLists lists_;
};

/// A text as words are listed: in lower case, with plain spaces and apostrophes.
std::string folded(std::string_view text);

/// Whether a text holds one word. Both are in lower case.
bool holds(std::string_view text, std::string_view cue);

}  // namespace nowline::text
