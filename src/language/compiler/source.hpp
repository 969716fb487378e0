#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "text/word_lists.hpp"

// The build's compiler of data/language, whose output src/language/grammar runs.
namespace nowline::compiler {

struct Line {
  [[noreturn]] void fail(const std::string& problem) const;

  std::string file;
  int number = 0;
  /// With the lines that continue it.
  std::string text;
  std::size_t indent = 0;
};

/// A language, or what several share.
struct Folder {
  std::string setting(const std::string& key) const;
  std::uint32_t with_ancestors() const {
    return bit | (parent != nullptr ? parent->with_ancestors() : 0);
  }

  std::string name;
  std::filesystem::path path;
  WordLists settings;
  /// Whose rules it may use and add to. Null for the common one.
  const Folder* parent = nullptr;
  std::uint32_t bit = 0;
  /// Of a language: a bit for each folder whose words and rules it is read by. Otherwise 0.
  std::uint32_t in_force = 0;
};

/// Parents come first.
std::vector<Folder> folders_in(const std::filesystem::path& root);

/// Those of all its files with this extension, without comments and blank lines.
std::vector<Line> lines_in(const Folder& folder, std::string_view extension);

std::string text_in(const Folder& folder, std::string_view extension);

/// As a C++ string literal.
std::string literal_of(std::string_view text);

/// The number of a unit, a part of the day, a festival or the like.
std::optional<int> constant_named(std::string_view name);

}  // namespace nowline::compiler
