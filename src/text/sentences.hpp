#pragma once

#include <string_view>
#include <vector>

namespace nowline::text {

/// The sentence or the clause that holds some bytes, cut off where it is longer than any real one.
std::string_view sentence_around(std::string_view text, std::size_t begin, std::size_t end);
std::string_view clause_around(std::string_view text, std::size_t begin, std::size_t end);

/// The whole text, cut after each sentence.
std::vector<std::string_view> sentences_of(std::string_view text);

}  // namespace nowline::text
