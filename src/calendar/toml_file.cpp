#include "calendar/toml_file.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "time/file.hpp"
#include "time/text.hpp"

namespace nowline::calendar {

TomlFile::TomlFile(std::string_view content, std::string_view source, ErrorCode code)
    : source_(source), code_(code) {
  try {
    root_ = toml::parse(content, source);
  } catch (const toml::parse_error& error) {
    fail(error.source(), fmt::format("This is not TOML in UTF-8. {}", error.description()));
  }
}

TomlFile TomlFile::open(const std::filesystem::path& path, ErrorCode code) {
  std::string content;
  try {
    content = read_file(path);
  } catch (const Error& error) {
    throw Error(code, fmt::format("{}: {}", path.string(), error.what()));
  }
  return {content, path.string(), code};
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

Date TomlFile::date(const toml::node& node) const {
  std::optional<Date> found;
  if (const auto* bare = node.as_date()) {
    found = Date::find(bare->get().year, bare->get().month, bare->get().day);
  } else if (const auto* quoted = node.as_string()) {
    try {
      found = Date::parse(quoted->get());
    } catch (const Error& error) {
      fail(node.source(), error.what());
    }
  }
  if (!found) {
    fail(node.source(), "Expected a date such as 2027-02-06.");
  }
  return *found;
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

}  // namespace nowline::calendar
