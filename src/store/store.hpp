#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "audit/log.hpp"
#include "conversation/ledger.hpp"
#include "store/database.hpp"
#include "store/recent_entries.hpp"

namespace nowline::store {

/// What one request has to store.
struct Batch {
  std::vector<conversation::Entry> entries;
  /// Entries that the request needed, and that retention must count afresh from `used_at`.
  std::vector<conversation::EntryId> used;
  Instant used_at;
  /// One with a known id replaces its record.
  std::vector<audit::StoredRecord> records;

  bool empty() const { return entries.empty() && used.empty() && records.empty(); }
};

/// The ledger and the audit log, in SQLite or PostgreSQL. Any number of threads and processes may
/// share one. A call that fails throws Error, and the next one connects afresh.
class Store final : public conversation::Ledger, public audit::Log {
 public:
  /// `url` is a postgresql:// URL, or empty for SQLite in `data_dir`. Nothing is opened yet.
  Store(std::string url, std::filesystem::path data_dir);

  /// Connects, and creates the tables if need be.
  void open();

  /// Whether reads are from a local file, and so do not wait on a network.
  bool is_local() const { return database_.is_local(); }
  Database& database() { return database_; }

  std::vector<conversation::Entry> newest(std::string_view prefix, int limit) override;
  std::optional<std::size_t> first_known(std::span<const std::string_view> prefixes) override;
  std::vector<conversation::Entry> ancestors(conversation::EntryId id, int limit) override;
  std::vector<audit::StoredRecord> records(const audit::Filter& filter) override;
  std::vector<audit::Counts> counts(Instant from, std::chrono::minutes step,
                                    std::int64_t steps) override;

  /// All or nothing. When it returns, the batches survive a killed process.
  void write(std::span<const Batch> batches);

  /// Deletes some of what is older, and says whether more may be left.
  bool prune(std::optional<Instant> entries_used_before, std::optional<Instant> records_before);

 private:
  Database database_;
  RecentEntries recent_;
};

}  // namespace nowline::store
