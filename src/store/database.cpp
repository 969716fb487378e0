#include "store/database.hpp"

#include <algorithm>
#include <memory>

#include <fmt/format.h>

#include "json/codec.hpp"
#include "nowline/error.hpp"
#include "text/digest.hpp"
#include "text/file.hpp"
#include "text/text.hpp"

namespace nowline::store {

Database::Database(const Database& usual, std::string_view tenant, std::filesystem::path data_dir)
    : url_(usual.url_),
      data_dir_(std::move(data_dir)),
      table_prefix_(fmt::format("{}__", tenant)),
      pool_(usual.is_local() ? std::make_shared<Pool>() : usual.pool_) {
  std::ranges::replace(table_prefix_, '-', '_');
}

std::filesystem::path Database::outbox_folder() const {
  if (is_local()) {
    return data_dir_ / "outbox";
  }
  // By the server and the database, since the password may change meanwhile.
  const std::string_view place = std::string_view(url_).substr(0, url_.find('?'));
  std::string name(place.substr(place.rfind('@') + 1));
  for (const std::string_view field :
       text::split(std::string_view(url_).substr(std::min(place.size() + 1, url_.size())), '&')) {
    name += field.starts_with("host=") || field.starts_with("port=") || field.starts_with("dbname=")
                ? field
                : "";
  }
  return data_dir_ /
         ("outbox-" + json::As<json::Bytes>::to(std::string(Digest::of({name}).first(6))));
}

std::unique_ptr<Connection> Database::connect() {
  if (is_local()) {
    if (const std::error_code error = make_private_folder(data_dir_)) {
      throw Error(ErrorCode::store_failed,
                  fmt::format("Cannot create the data folder {}: {}. Give another with --data-dir.",
                              data_dir_.string(), error.message()));
    }
  }
  return is_local() ? open_sqlite(data_dir_ / "nowline.db") : open_postgresql(url_);
}

Lease::Lease(Database& database, std::chrono::milliseconds patience)
    : database_(database), patience_(patience) {
  const std::lock_guard lock(database.pool_->mutex);
  if (!database.pool_->idle.empty()) {
    connection_ = std::move(database.pool_->idle.back());
    database.pool_->idle.pop_back();
  }
}

Lease::~Lease() {
  const std::lock_guard lock(database_.pool_->mutex);
  if (std::uncaught_exceptions() == exceptions_) {
    database_.pool_->idle.push_back(std::move(connection_));
  } else {
    database_.has_schema_ = false;
  }
}

Connection& Lease::connection() {
  if (connection_ && !connection_->is_usable()) {
    connection_.reset();
    database_.has_schema_ = false;
  }
  const bool is_new = !connection_;
  if (is_new) {
    connection_ = database_.connect();
  }
  connection_->use_tables(database_.table_prefix_);
  if (!database_.was_prepared_ || (is_new && (database_.is_local() || !database_.has_schema_))) {
    prepare_schema(*connection_);
    database_.has_schema_ = database_.was_prepared_ = true;
  }
  connection_->set_patience(patience_);
  return *connection_;
}

}  // namespace nowline::store
