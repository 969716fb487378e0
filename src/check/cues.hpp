#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "nowline/resolution.hpp"
#include "text/word_lists.hpp"

// Sentences, clauses, and the cue words of data/check/cues.toml.
namespace nowline::check {

/// A data file's lists of cues, by kind.
class CueTable {
 public:
  explicit CueTable(std::string_view file) : cues_(word_lists_in(file)) {}

  const std::vector<std::string>& of(std::string_view kind) const { return words_in(cues_, kind); }
  bool in(std::string_view text, std::string_view kind) const;
  /// Whether the words, in lower case, are a cue and nothing more.
  bool is(std::string_view words, std::string_view kind) const;
  /// The cue that stands right before some bytes, or nothing.
  std::string_view before(std::string_view text, Span bytes, std::string_view kind) const;

 private:
  WordLists cues_;
};

/// A text as cues are written: in lower case, with plain spaces and apostrophes.
std::string folded(std::string_view text);

// These ask the answer check's table.
const std::vector<std::string>& cues(std::string_view kind);
bool has_cue(std::string_view text, std::string_view kind);
/// Whether a text holds one cue. Both are in lower case.
bool holds(std::string_view text, std::string_view cue);
/// Whether the words, in lower case, are a cue and nothing more.
bool is_cue(std::string_view words, std::string_view kind);
/// Whether a cue stands right before some bytes.
bool follows_cue(std::string_view text, Span bytes, std::string_view kind);

/// The sentence or the clause that holds some bytes, cut off where it is longer than any real one.
std::string_view sentence_around(std::string_view text, Span bytes);
std::string_view clause_around(std::string_view text, Span bytes);
/// The whole text, cut after each sentence.
std::vector<std::string_view> sentences_of(std::string_view text);

}  // namespace nowline::check
