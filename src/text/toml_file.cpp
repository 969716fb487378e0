#include "text/toml_file.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "text/file.hpp"
#include "text/place.hpp"
#include "text/text.hpp"
#include "text/word_lists.hpp"

namespace nowline {

TomlFile::TomlFile(std::string_view content, std::string_view source, ErrorCode code)
    : source_(source), code_(code) {
  try {
    root_ = toml::parse(content, source);
  } catch (const toml::parse_error& error) {
    fail(error.source(), fmt::format("This is not TOML in UTF-8. {}", error.description()));
  }
}

TomlFile TomlFile::open(const std::filesystem::path& path, ErrorCode code) {
  return {
      with_place(path.string(), [&path] { return read_file(path); }, code), path.string(), code};
}

void TomlFile::fail(const toml::source_region& where, std::string_view message) const {
  throw Error(code_, fmt::format("{}, line {}: {}", source_, where.begin.line, message));
}

void TomlFile::allow_only(const toml::table& table,
                          const std::vector<std::string_view>& known) const {
  for (const auto& [key, value] : table) {
    if (std::ranges::find(known, key.str()) == known.end()) {
      const auto nearest = text::nearest(key.str(), known);
      fail(key.source(),
           fmt::format("Unknown key {}. {}", text::quoted(key.str()),
                       nearest ? fmt::format("Did you mean \"{}\"?", *nearest)
                               : fmt::format("The keys are: {}.", fmt::join(known, ", "))));
    }
  }
}

const toml::node& TomlFile::required(const toml::table& table, std::string_view key) const {
  const toml::node* node = table.get(key);
  if (node == nullptr) {
    fail(table.source(), fmt::format("The key \"{}\" is missing.", key));
  }
  return *node;
}

std::vector<const toml::node*> TomlFile::list(const toml::table& table,
                                              std::string_view key) const {
  std::vector<const toml::node*> elements;
  if (const toml::node* node = table.get(key)) {
    for (const toml::node& element : as<toml::array>(*node, "a list in [brackets]")) {
      elements.push_back(&element);
    }
  }
  return elements;
}

WordLists word_lists_in(std::string_view toml) {
  WordLists lists;
  for (const auto& [key, value] : toml::parse(toml)) {
    std::vector<std::string>& words = lists[std::string(key.str())];
    if (value.is_string()) {
      words.emplace_back(value.value_or(""));
      continue;
    }
    for (const toml::node& word : *value.as_array()) {
      words.emplace_back(word.value_or(""));
    }
  }
  return lists;
}

}  // namespace nowline
