#include "store/database.hpp"

#include <memory>

#include <fmt/format.h>

#include "nowline/error.hpp"

namespace nowline::store {
namespace {

using std::chrono::steady_clock;

constexpr std::chrono::seconds slow_failure{1};
constexpr std::chrono::seconds rest_after_slow_failure{5};

}  // namespace

std::unique_ptr<Connection> Database::connect() const {
  if (is_local()) {
    std::error_code error;
    if (std::filesystem::create_directories(data_dir_, error)) {
      std::filesystem::permissions(data_dir_, std::filesystem::perms::owner_all, error);
    }
    if (error) {
      throw Error(ErrorCode::store_failed,
                  fmt::format("Cannot create the data folder {}: {}. Give another with --data-dir.",
                              data_dir_.string(), error.message()));
    }
  }
  auto connection = is_local() ? open_sqlite(data_dir_ / "nowline.db") : open_postgresql(url_);
  prepare_schema(*connection);
  return connection;
}

Lease::Lease(Database& database, Job job) : database_(database), job_(job) {
  const std::lock_guard lock(database.mutex_);
  if (began_ < database.resting_until_) {
    throw Error(ErrorCode::store_failed,
                "The store is not answering, and will be tried again in a few seconds.");
  }
  if (!database.idle_.empty()) {
    connection_ = std::move(database.idle_.back());
    database.idle_.pop_back();
  }
}

Lease::~Lease() {
  const std::lock_guard lock(database_.mutex_);
  if (std::uncaught_exceptions() == exceptions_) {
    database_.idle_.push_back(std::move(connection_));
  } else if (job_ == Job::quick && !database_.is_local() &&
             steady_clock::now() - began_ > slow_failure) {
    database_.resting_until_ = steady_clock::now() + rest_after_slow_failure;
  }
}

Connection& Lease::connection() {
  if (!connection_ || !connection_->is_usable()) {
    connection_ = database_.connect();
  }
  connection_->set_patience(job_ == Job::quick ? quick_patience : std::chrono::minutes(2));
  return *connection_;
}

}  // namespace nowline::store
