#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nowline::language {

/// The words of a UTF-8 text, in order, with case, width and traditional forms folded. Chinese has
/// no spaces, so each of its characters is a word, and so is each pair of neighbours.
std::vector<std::string> words_of(std::string_view text);

}  // namespace nowline::language
