#include "store/variable_table.hpp"

#include <algorithm>
#include <optional>
#include <span>

namespace nowline::store {

using memory::Variable;

void VariableTable::put(std::string_view conversation, std::span<const Variable> variables) {
  const std::string name = prefix_ + std::string(conversation);
  // In one order, so that two writers cannot each wait for the other's row.
  std::vector<Variable> sorted(variables.begin(), variables.end());
  std::ranges::sort(sorted, {}, &Variable::key);

  Lease lease(database_, long_patience);
  Connection& connection = lease.connection();
  connection.run(connection.dialect().begin_write);
  for (const Variable& variable : sorted) {
    connection.run(
        "INSERT INTO nowline_variables VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (conversation, "
        "key) "
        "DO UPDATE SET value = excluded.value, lifetime = excluded.lifetime, updated_at = "
        "excluded.updated_at, end_user = COALESCE(NULLIF(excluded.end_user, ''), "
        "nowline_variables.end_user)",
        {Blob{name}, Blob{variable.key}, variable.value, variable.lifetime.spelling(),
         milliseconds(variable.updated_at), variable.end_user});
  }
  connection.run("COMMIT");
}

std::vector<Variable> VariableTable::get(std::string_view conversation) {
  const std::string name = prefix_ + std::string(conversation);
  std::vector<Variable> variables;
  Lease(database_).connection().run(
      "SELECT key, value, lifetime, updated_at FROM nowline_variables WHERE conversation = $1 "
      "ORDER BY key",
      {Blob{name}}, [&variables](const Row& row) {
        variables.push_back({std::string(row.bytes(0)), std::string(row.bytes(1)),
                             memory::Lifetime::parse(row.bytes(2)), instant_in(row, 3)});
      });
  return variables;
}

std::vector<std::string> VariableTable::erase(std::string_view conversation,
                                              const std::optional<std::vector<std::string>>& keys) {
  const std::string name = prefix_ + std::string(conversation);
  std::vector<std::string> erased;
  const auto add = [&erased](const Row& row) { erased.emplace_back(row.bytes(0)); };

  Lease lease(database_, long_patience);
  if (!keys) {
    lease.connection().run("DELETE FROM nowline_variables WHERE conversation = $1 RETURNING key",
                           {Blob{name}}, add);
  }
  for (const std::string& key : keys.value_or(std::vector<std::string>())) {
    lease.connection().run(
        "DELETE FROM nowline_variables WHERE conversation = $1 AND key = $2 RETURNING key",
        {Blob{name}, Blob{key}}, add);
  }
  std::ranges::sort(erased);
  return erased;
}

}  // namespace nowline::store
