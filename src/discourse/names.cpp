#include "discourse/names.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <unordered_map>

#include "data/language_identifiers_names.hpp"
#include "language/language.hpp"
#include "text/text.hpp"

namespace nowline::discourse {
namespace {

using NameList = std::unordered_map<std::string_view, Names>;

NameList read_name_list() {
#define NOWLINE_SPELLED(name) #name,
  static constexpr auto classes = std::to_array<std::string_view>({NOWLINE_NAMES(NOWLINE_SPELLED)});
#undef NOWLINE_SPELLED
  NameList list;
  std::vector<std::string_view> lines = text::data_lines(data::language_identifiers_names);
  for (const Language* language : Language::all()) {
    std::ranges::copy(text::data_lines(language->identifiers), std::back_inserter(lines));
  }
  for (const std::string_view line : lines) {
    const std::size_t colon = line.find(':');
    for (const std::string_view name : text::split(line.substr(0, colon), ' ')) {
      const auto* found = std::ranges::find(classes, name);
      if (found == classes.end()) {
        throw std::logic_error("unknown class of name: " + std::string(name));
      }
      for (const std::string_view word : text::split(line.substr(colon + 1), ' ')) {
        list[word].add({Name(found - classes.begin())});
      }
    }
  }
  return list;
}

Names listed(std::string_view word) {
  static const NameList list = read_name_list();
  const auto found = list.find(word);
  return found == list.end() ? Names() : found->second;
}

Names of_english(std::string_view word) {
  Names names = listed(word);
  if (names.empty() && word.size() > 3 && word.ends_with('s')) {
    names = listed(word.substr(0, word.size() - 1));
  }
  names.add(word.size() > 4 && word.ends_with("ed") ? Names{Name::former} : Names());
  return names;
}

// A word of letters ends at a hump, and Chinese takes the longest that is listed.
std::size_t length_of_word(std::string_view rest) {
  if (text::is_letter(rest.front()) || text::is_digit(rest.front())) {
    std::size_t end = 1;
    while (end < rest.size() && (text::is_letter(rest[end]) || text::is_digit(rest[end])) &&
           !(rest[end] >= 'A' && rest[end] <= 'Z' && rest[end - 1] >= 'a')) {
      ++end;
    }
    return end;
  }
  for (const std::size_t size : {12, 9, 6}) {
    if (rest.size() >= size && !text::starts_character(rest[1]) &&
        !listed(rest.substr(0, size)).empty()) {
      return size;
    }
  }
  return static_cast<std::size_t>(
      std::find_if(rest.begin() + 1, rest.end(), text::starts_character) - rest.begin());
}

}  // namespace

Key key_named(std::string_view name) {
  constexpr std::size_t longest = 256;
  Key key;
  for (std::string_view rest = text::prefix(name, longest); !rest.empty();) {
    const std::string word = text::lower(rest.substr(0, length_of_word(rest)));
    rest.remove_prefix(length_of_word(rest));
    if (word.size() == 1 && !text::is_letter(word[0]) && !text::is_digit(word[0])) {
      continue;
    }
    const Names names = of_english(word);
    key.all.add(names);
    key.head = names.has(Name::unit) ? key.head : names;
    key.stem += names.has_any({Name::unit, Name::calendar, Name::clock, Name::zone}) ? "" : word;
  }
  return key;
}

}  // namespace nowline::discourse
