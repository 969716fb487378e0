#include "store/user_data.hpp"

#include <set>

#include "store/ledger_table.hpp"
#include "store/variable_table.hpp"

// The indexes leave out the rows with no user, and a planner must be told that those are not meant.
#define OF_USER "end_user = $1 AND end_user <> ''"

namespace nowline::store {
namespace {

UserData::Variable variable_in(const Row& row) {
  const std::string_view name = row.bytes(0);
  const std::size_t end = name.starts_with('\xFF') ? name.find('/') + 1 : 0;
  return {{std::string(row.bytes(1)), std::string(row.bytes(2)),
           memory::Lifetime::parse(row.bytes(3)), instant_in(row, 4)},
          std::string(end == 0 ? "" : name.substr(1, end - 2)),
          std::string(name.substr(end))};
}

}  // namespace

UserData UserData::read(Connection& connection, std::string_view end_user) {
  UserData data{.entries = entries_of_user(connection, end_user)};
  std::set<std::string> conversations;
  connection.run("SELECT record, profile, conversation FROM nowline_audit WHERE " OF_USER
                 " ORDER BY sequence",
                 {end_user}, [&](const Row& row) {
                   data.records.emplace_back(row.bytes(0));
                   if (!row.bytes(2).empty()) {
                     conversations.insert(
                         VariableTable::prefix_of(std::string(row.bytes(1))).append(row.bytes(2)));
                   }
                 });

#define VARIABLES \
  "SELECT conversation, key, value, lifetime, updated_at FROM nowline_variables WHERE "
  const auto add = [&data](const Row& row) { data.variables.push_back(variable_in(row)); };
  connection.queue(VARIABLES OF_USER " ORDER BY conversation, key", {end_user}, add);
  for (const std::string& name : conversations) {
    connection.queue(VARIABLES "conversation = $1 AND end_user = '' ORDER BY key", {Blob{name}},
                     add);
  }
  connection.finish();
  return data;
}

void UserData::erase(Connection& connection, std::string_view end_user) const {
  connection.queue("DELETE FROM nowline_audit WHERE " OF_USER, {end_user});
  connection.queue("DELETE FROM nowline_ledger WHERE " OF_USER, {end_user});
  for (const Variable& one : variables) {
    connection.queue(
        "DELETE FROM nowline_variables WHERE conversation = $1 AND key = $2",
        {Blob{VariableTable::prefix_of(one.profile) + one.conversation}, Blob{one.key}});
  }
  revise_ledger(connection);
}

}  // namespace nowline::store
