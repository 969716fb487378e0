#pragma once

#include "store/lines.hpp"
#include "store/outbox.hpp"
#include "store/user_data.hpp"

namespace nowline::store {

/// How long things are kept. 0 is for ever.
struct Retention {
  int ledger_days = 90;
  int audit_days = 30;
};

/// How long one request may still wait for the store.
class Deadline {
 public:
  using Duration = std::chrono::steady_clock::duration;

  explicit Deadline(int milliseconds) : left(std::chrono::milliseconds(milliseconds)) {}

  void spend_since(std::chrono::steady_clock::time_point began) {
    left -= std::chrono::steady_clock::now() - began;
  }

  static constexpr std::string_view missed = "The store did not answer within store_deadline_ms.";
  Duration left;
};

/// The ledger and the audit log, in SQLite or PostgreSQL. Any number of threads and processes may
/// share one.
class Store final : public audit::Log {
 public:
  /// `url` is a postgresql:// URL, or empty for SQLite in `data_dir`. Nothing is opened yet.
  Store(std::string url, std::filesystem::path data_dir, Retention retention = {},
        std::size_t cache_bytes = 0);

  /// A tenant's, beside the default one's.
  Store(const Store& usual, std::string_view tenant, std::filesystem::path data_dir,
        Retention retention);

  /// For a server: connects, creates the tables if need be, and keeps its threads. `on_failure`
  /// hears, on any thread, of a write that failed after its `save` was done. Throws Error.
  void open(Outbox::Done on_failure = {});
  /// The same, but it connects only when it is first used.
  void serve(Outbox::Done on_failure);
  /// No callback comes after it.
  void close();

  Database& database() { return database_; }
  /// Whether the ledger has been seen to hold keys of format 1. None can come later.
  bool has_first_format() const { return has_first_format_; }

  // These call back on any thread, at once if they can, and never throw.
  void find(conversation::Lookup lookup, Deadline deadline,
            std::function<void(conversation::Found)> done);
  /// Once it is done with no failure, the batch survives a killed process. After one, it is stored
  /// when it can be. Every so often it also deletes some of what has outlived the retention.
  void save(call::Batch batch, Outbox::Done done);
  /// For one who will wait no longer for `save`.
  void leave_for_later() { outbox_.spill(); }
  /// Whether it is time to save an empty batch, for the sake of the retention.
  bool is_due_pruning(Instant now);

  // The same for a caller that can wait. `save` gives the failure.
  conversation::Found find(conversation::Lookup lookup, Deadline& deadline);
  std::string save(call::Batch batch, Deadline& deadline);

  /// Hears, at the latest when the retention is next applied, that something has been erased.
  std::function<void()> on_erasure;

  // These throw Error.
  /// `end_user` is as `audit::name_of_user` gives it.
  UserData export_user(std::string_view end_user);
  UserData erase_user(std::string_view end_user);
  /// Of an entry and all before it. It is given by its id or, if it had none yet, by its key.
  std::vector<conversation::Entry> ancestors(conversation::EntryId id, std::string_view key = {});
  std::vector<audit::StoredRecord> records(const audit::Filter& filter) override;
  std::vector<audit::Counts> counts(const InstantRange& time, std::chrono::minutes step,
                                    std::int64_t steps, std::string_view profile = {}) override;
  InstantRange counted() override;

 private:
  template <class Value, class Start>
  std::optional<Value> await(Deadline& deadline, const Start& start);
  void write(std::span<const call::Batch* const> batches);
  bool learn_format(Connection& connection);
  void forget_cached();
  void prune(Connection& connection, Instant now);

  Database database_;
  Retention retention_;
  std::atomic<Instant> pruned_at_;
  std::atomic<bool> is_first_use_ = true;
  std::atomic<bool> knows_format_ = false;
  std::atomic<bool> has_first_format_ = false;
  std::shared_ptr<Lines> lines_;
  std::atomic<std::int64_t> revision_ = -1;
  Outbox outbox_;
  Workers readers_{16};
};

}  // namespace nowline::store
