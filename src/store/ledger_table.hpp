#pragma once

#include <span>

#include "call/batch.hpp"
#include "store/connection.hpp"
#include "store/lines.hpp"

// The ledger's SQL.
namespace nowline::store {

/// The ranges of keys in which a probe looks: down from `top` to `low`, and up from its key to
/// `high`.
struct Ranges {
  explicit Ranges(const conversation::Probe& probe);

  std::string low;
  std::string top;
  std::string high;
};

/// In PostgreSQL it takes one round trip. It does not follow `stop`, a stored entry that the
/// caller has with its setup, and which may be null.
Fetched find_entries(Connection& connection, bool is_local, const conversation::Lookup& lookup,
                     const conversation::Entry* stop);
/// Sets `may_quote` where `find_entries` has not.
void check_quotations(Connection& connection, std::span<conversation::Entry> entries);
/// The entry with this id, its parent, and so on.
std::vector<conversation::Entry> ancestors_of(Connection& connection, conversation::EntryId id,
                                              std::string_view key);
std::vector<conversation::Entry> entries_of_user(Connection& connection, std::string_view end_user);
/// Only queues its statements. `last_setup` is the one that this transaction wrote last.
void write_entries(Connection& connection, const call::Batch& batch, std::string_view& last_setup);

/// Tells every process that its lines may be out of date. Only queues its statement.
void revise_ledger(Connection& connection);

bool has_first_format(Connection& connection);

}  // namespace nowline::store
