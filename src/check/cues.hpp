#pragma once

#include <string_view>
#include <vector>

#include "nowline/resolution.hpp"

// Sentences, clauses, and the cue words of data/check/cues.txt.
namespace nowline::check {

const std::vector<std::string_view>& cues(std::string_view kind);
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
