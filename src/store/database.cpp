#include "store/database.hpp"

#include <algorithm>
#include <memory>

#include <fmt/format.h>

#include "json/codec.hpp"
#include "nowline/error.hpp"
#include "text/digest.hpp"
#include "text/text.hpp"

namespace nowline::store {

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
  if (is_local() || !has_schema_) {
    prepare_schema(*connection);
    has_schema_ = true;
  }
  return connection;
}

Lease::Lease(Database& database, std::chrono::milliseconds patience)
    : database_(database), patience_(patience) {
  const std::lock_guard lock(database.mutex_);
  if (!database.idle_.empty()) {
    connection_ = std::move(database.idle_.back());
    database.idle_.pop_back();
  }
}

Lease::~Lease() {
  const std::lock_guard lock(database_.mutex_);
  if (std::uncaught_exceptions() == exceptions_) {
    database_.idle_.push_back(std::move(connection_));
  } else {
    database_.has_schema_ = false;
  }
}

Connection& Lease::connection() {
  if (connection_ && !connection_->is_usable()) {
    connection_.reset();
    database_.has_schema_ = false;
  }
  if (!connection_) {
    connection_ = database_.connect();
  }
  connection_->set_patience(patience_);
  return *connection_;
}

}  // namespace nowline::store
