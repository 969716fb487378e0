#pragma once

#include "language/compiler/source.hpp"

namespace nowline::compiler {

/// The word files of all folders, and the words that their rules spell out.
class Words {
 public:
  explicit Words(const std::vector<Folder>& folders);

  std::optional<int> tag_named(const std::string& name) const;
  int literal(const Folder& folder, const std::string& phrase);
  /// One of the tags that are left over, so that few literals share it.
  int tag_of_literal(int literal) const;

  /// The C++ of every dictionary and language.
  std::string tables() const;

 private:
  struct Entry {
    std::vector<std::string> phrases;
    /// Each tag, with its value if it has one.
    std::vector<std::pair<int, std::optional<int>>> meanings;
    std::string zones;
    int literal = 0;
  };

  void read(const Folder& folder, const Line& line);
  std::string table_of(const Folder& folder) const;
  std::string language_of(const Folder& folder) const;

  const std::vector<Folder>& folders_;
  std::vector<std::string> tags_;
  /// The tags whose words are keys.
  std::vector<int> key_tags_;
  std::map<std::string, int> literals_;
  std::map<const Folder*, std::vector<Entry>> entries_;
};

}  // namespace nowline::compiler
