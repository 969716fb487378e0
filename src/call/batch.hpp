#pragma once

#include "audit/log.hpp"
#include "conversation/ledger.hpp"

namespace nowline::call {

/// What one request has to store. Storing it twice does no harm.
struct Batch {
  int version = 1;
  /// The encoded setup of its entries, unless the store has that already.
  std::string setup;
  std::vector<conversation::Entry> entries;
  /// Entries that the store has, or will have by then, with their new parents.
  std::vector<conversation::Entry> relinked;
  /// Entries that the request needed, and that retention must count afresh.
  std::vector<conversation::EntryId> used;
  /// By the real clock.
  Instant received_at;
  /// One with a known id replaces its record.
  std::vector<audit::StoredRecord> records;
  NOWLINE_FIELDS(version, setup, entries, relinked, used, received_at, records)

  /// An entry that only this process finds, until a later batch withdraws it by its key.
  std::optional<conversation::Entry> provisional;
  std::string withdrawn;

  bool empty() const { return entries.empty() && records.empty(); }
};

}  // namespace nowline::call
