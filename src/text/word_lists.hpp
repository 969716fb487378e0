#pragma once

#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace nowline {

using WordLists = std::map<std::string, std::vector<std::string>, std::less<>>;

/// Reads one of our own TOML files of lists. A single string is a list of one.
WordLists word_lists_in(std::string_view toml);

inline const std::vector<std::string>& words_in(const WordLists& lists, std::string_view key) {
  const auto found = lists.find(key);
  return found != lists.end() ? found->second : throw std::out_of_range(std::string(key));
}

}  // namespace nowline
