#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "nowline/error.hpp"
#include "nowline/instant.hpp"

// The little that the store needs of a database, so that its SQL is written once.
namespace nowline::store {

struct Blob {
  std::string_view bytes;
};

using Value = std::variant<std::int64_t, std::string_view, Blob>;

class Row {
 public:
  virtual ~Row() = default;

  virtual std::int64_t integer(int column) const = 0;
  /// Of a text or a blob. They last as long as the row.
  virtual std::string_view bytes(int column) const = 0;
};

/// Times are stored as milliseconds since 1970.
inline std::int64_t milliseconds(Instant instant) {
  return instant.time_since_epoch().count();
}

inline Instant instant_in(const Row& row, int column) {
  return Instant(Instant::duration(row.integer(column)));
}

struct Dialect {
  std::string_view id_column;
  std::string_view blob;
  std::string_view begin_write;
  /// Keeps a second process from creating the tables at the same time.
  std::string_view lock_schema;
  /// Gives a row if the version table exists.
  std::string_view find_version_table;
  /// Begins a transaction that sees one state of the database.
  std::string_view begin_read;
  /// Follows a column, and asks whether it is in $2, a JSON list of numbers.
  std::string_view in_list;
};

/// Long enough for another process's commit, and short enough not to cost a request much.
constexpr std::chrono::seconds quick_patience{2};
constexpr std::chrono::minutes long_patience{2};

/// The database will not take a value, so there is no point in trying again.
class Unstorable : public Error {
 public:
  using Error::Error;
};

/// For one thread at a time. Every failure is an Error with the code store_failed.
class Connection {
 public:
  virtual ~Connection() = default;

  virtual const Dialect& dialect() const = 0;

  using OnRow = std::function<void(const Row&)>;

  /// Starts one statement, whose parameters are $1, $2 and so on, first used in that order.
  virtual void queue(std::string_view sql, const std::vector<Value>& values = {},
                     const OnRow& on_row = {}) = 0;
  /// Waits for all that were started, which takes one round trip.
  virtual void finish() {}
  void run(std::string_view sql, const std::vector<Value>& values = {}, const OnRow& on_row = {}) {
    queue(sql, values, on_row);
    finish();
  }

  /// For a database that tenants share. Names that begin "nowline_" will go on with this.
  virtual void use_tables(std::string_view /*prefix*/) {}
  /// Called once the store is known to be one that this release may change.
  virtual void adopt() {}
  /// How long a statement may wait for a lock or a reply.
  virtual void set_patience(std::chrono::milliseconds patience) = 0;
  /// Whether it has not been seen to break since it was last used.
  virtual bool is_usable() { return true; }
};

std::unique_ptr<Connection> open_sqlite(const std::filesystem::path& file);
std::unique_ptr<Connection> open_postgresql(const std::string& url);

/// Creates the tables if they are new. Refuses, untouched, a store from a later release.
void prepare_schema(Connection& connection);

}  // namespace nowline::store
