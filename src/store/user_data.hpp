#pragma once

#include "conversation/ledger.hpp"
#include "memory/variables.hpp"
#include "store/connection.hpp"

namespace nowline::store {

/// All that is stored about one end user.
struct UserData {
  struct Variable : memory::Variable {
    std::string profile;
    std::string conversation;
  };

  static UserData read(Connection& connection, std::string_view end_user);
  /// Only queues its statements.
  void erase(Connection& connection, std::string_view end_user) const;

  /// Their JSON, oldest first.
  std::vector<std::string> records;
  std::vector<conversation::Entry> entries;
  /// Those that were written as theirs, and those of the conversations that their records name.
  std::vector<Variable> variables;
};

}  // namespace nowline::store
