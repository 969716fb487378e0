#pragma once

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

  bool is_local() const { return url_.empty(); }
  /// False if using it would create it.
  bool may_exist() const {
    return !is_local() || std::filesystem::exists(data_dir_ / "nowline.db");
  }

 private:
  friend class Lease;
  std::unique_ptr<Connection> connect() const;

  std::string url_;
  std::filesystem::path data_dir_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Connection>> idle_;
  /// After a slow failure, calls fail at once until then, so that requests do not queue behind it.
  std::chrono::steady_clock::time_point resting_until_;
};

/// A connection on loan. One that was in use when something failed is closed, which also rolls its
/// transaction back.
class Lease {
 public:
  /// A long job may be slow, and its failure says nothing of the database's health.
  enum class Job { quick, long_running };

  explicit Lease(Database& database, Job job = Job::quick);
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease();

  Connection& connection();

 private:
  Database& database_;
  Job job_;
  std::unique_ptr<Connection> connection_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  int exceptions_ = std::uncaught_exceptions();
};

}  // namespace nowline::store
