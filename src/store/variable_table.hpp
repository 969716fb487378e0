#pragma once

#include <optional>
#include <span>

#include "memory/variables.hpp"
#include "store/database.hpp"

namespace nowline::store {

/// One row for each key, so that writers of different keys never undo each other.
class VariableTable final : public memory::Variables {
 public:
  /// Each profile has conversations of its own.
  explicit VariableTable(Database& database, const std::string& profile = {})
      : database_(database), prefix_(prefix_of(profile)) {}

  /// How the stored names of a profile's conversations begin. No name has its first byte, which is
  /// not UTF-8.
  static std::string prefix_of(const std::string& profile) {
    return profile.empty() ? "" : '\xFF' + profile + '/';
  }

  void put(std::string_view conversation, std::span<const memory::Variable> variables) override;
  std::vector<memory::Variable> get(std::string_view conversation) override;
  std::vector<std::string> erase(std::string_view conversation,
                                 const std::optional<std::vector<std::string>>& keys) override;

 private:
  Database& database_;
  std::string prefix_;
};

}  // namespace nowline::store
