#pragma once

#include <atomic>
#include <chrono>
#include <exception>
#include <memory>
#include <mutex>

#include "store/connection.hpp"

namespace nowline::store {

/// The connections to one SQLite file or PostgreSQL database, for any number of threads.
class Database {
 public:
  /// `url` is a postgresql:// URL, or empty for SQLite in `data_dir`. Nothing is opened yet.
  Database(std::string url, std::filesystem::path data_dir)
      : url_(std::move(url)), data_dir_(std::move(data_dir)) {}
  /// A tenant's: a file in its own folder, or tables of its own through the other's connections. No
  /// query can then reach another's rows, nor any id count them.
  Database(const Database& usual, std::string_view tenant, std::filesystem::path data_dir);

  bool is_local() const { return url_.empty(); }
  /// For what it does not have yet. Databases that share a data folder each have their own.
  std::filesystem::path outbox_folder() const;
  /// False if using it would create it.
  bool may_exist() const {
    return !is_local() || std::filesystem::exists(data_dir_ / "nowline.db");
  }

 private:
  friend class Lease;
  struct Pool {
    std::mutex mutex;
    std::vector<std::unique_ptr<Connection>> idle;
  };

  std::unique_ptr<Connection> connect();

  std::string url_;
  std::filesystem::path data_dir_;
  std::string table_prefix_;
  std::shared_ptr<Pool> pool_ = std::make_shared<Pool>();
  std::atomic<bool> was_prepared_ = false;
  /// So that one more connection costs few round trips. A failure makes it unknown again.
  std::atomic<bool> has_schema_ = false;
};

/// A connection on loan. One that was in use when something failed is closed, which also rolls its
/// transaction back.
class Lease {
 public:
  /// `patience` is how long a statement may wait for a lock or a reply.
  explicit Lease(Database& database, std::chrono::milliseconds patience = quick_patience);
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease();

  Connection& connection();

 private:
  Database& database_;
  std::chrono::milliseconds patience_;
  std::unique_ptr<Connection> connection_;
  int exceptions_ = std::uncaught_exceptions();
};

}  // namespace nowline::store
