#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <toml++/toml.h>

#include "nowline/error.hpp"

namespace nowline {

/// A parsed TOML file whose every complaint names the file and the line.
class TomlFile {
 public:
  TomlFile(std::string_view content, std::string_view source, ErrorCode code);
  static TomlFile open(const std::filesystem::path& path, ErrorCode code);

  const toml::table& root() const { return root_; }

  [[noreturn]] void fail(const toml::source_region& where, std::string_view message) const;

  /// Fails on the first key that is not in `known`.
  void allow_only(const toml::table& table, const std::vector<std::string_view>& known) const;

  /// The node as a `Type`. Otherwise fails, saying what was `expected`.
  template <class Type>
  const auto& as(const toml::node& node, std::string_view expected) const {
    const auto* value = node.as<Type>();
    if (value == nullptr) {
      fail(node.source(), "Expected " + std::string(expected) + ".");
    }
    return *value;
  }

  const toml::node& required(const toml::table& table, std::string_view key) const;

  /// The elements of an array that may be left out.
  std::vector<const toml::node*> list(const toml::table& table, std::string_view key) const;

 private:
  std::string source_;
  ErrorCode code_;
  toml::table root_;
};

}  // namespace nowline
