#include <map>
#include <thread>

#include <fmt/format.h>
#include <sqlite3.h>

#include "nowline/error.hpp"
#include "store/connection.hpp"

namespace nowline::store {
namespace {

struct Close {
  void operator()(sqlite3* database) const { sqlite3_close_v2(database); }
  void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
};

// Statements begin alike, and seldom have one length.
struct ShorterFirst {
  using is_transparent = void;  // NOLINT(readability-identifier-naming)
  bool operator()(std::string_view one, std::string_view other) const {
    return one.size() != other.size() ? one.size() < other.size() : one < other;
  }
};

class SqliteRow final : public Row {
 public:
  explicit SqliteRow(sqlite3_stmt* statement) : statement_(statement) {}

  std::int64_t integer(int column) const override {
    return sqlite3_column_int64(statement_, column);
  }
  std::string_view bytes(int column) const override {
    const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
    return {data, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
  }

 private:
  sqlite3_stmt* statement_;
};

class Sqlite final : public Connection {
 public:
  explicit Sqlite(const std::filesystem::path& file) : file_(file) {
    sqlite3* opened = nullptr;
    const int status =
        sqlite3_open_v2(file.c_str(), &opened,
                        SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
    database_.reset(opened);
    require(status == SQLITE_OK);
    set_patience(quick_patience);
  }

  void adopt() override {
    enter_wal_mode();
    // A commit then survives a killed process. Only a power cut can lose the last ones.
    run("PRAGMA synchronous = NORMAL");
    // What is erased leaves nothing in the file.
    run("PRAGMA secure_delete = ON");
    // Each checkpoint waits for the disk, and writes a busy page only once.
    run("PRAGMA wal_autocheckpoint = 4000");
  }

  void set_patience(std::chrono::milliseconds patience) override {
    sqlite3_busy_timeout(database_.get(), static_cast<int>(patience.count()));
  }

  const Dialect& dialect() const override {
    static constexpr Dialect sqlite{"INTEGER PRIMARY KEY AUTOINCREMENT",
                                    "BLOB",
                                    "BEGIN IMMEDIATE",
                                    "SELECT 1",
                                    "SELECT 1 FROM sqlite_master WHERE name = 'nowline_version'",
                                    "BEGIN",
                                    "IN (SELECT value FROM json_each($2))"};
    return sqlite;
  }

  void queue(std::string_view sql, const std::vector<Value>& values, const OnRow& on_row) override {
    const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement(prepared(sql),
                                                                          sqlite3_reset);
    int index = 0;
    for (const Value& value : values) {
      bind(statement.get(), ++index, value);
    }
    int status = 0;
    while ((status = sqlite3_step(statement.get())) == SQLITE_ROW) {
      if (on_row) {
        on_row(SqliteRow(statement.get()));
      }
    }
    require(status == SQLITE_DONE);
  }

 private:
  // Of two processes that switch a new file at once, one is told "busy" without the usual wait.
  void enter_wal_mode() {
    int status = SQLITE_BUSY;
    for (int tries = 0; status == SQLITE_BUSY && tries < 5; ++tries) {
      std::this_thread::sleep_for(std::chrono::milliseconds(20 * tries));
      status =
          sqlite3_exec(database_.get(), "PRAGMA journal_mode = WAL", nullptr, nullptr, nullptr);
    }
    require(status == SQLITE_OK);
  }

  void require(bool succeeded) const {
    if (!succeeded) {
      throw Error(ErrorCode::store_failed, fmt::format("The store {} failed: {}.", file_.string(),
                                                       sqlite3_errmsg(database_.get())));
    }
  }

  sqlite3_stmt* prepared(std::string_view sql) {
    auto found = statements_.find(sql);
    if (found == statements_.end()) {
      sqlite3_stmt* statement = nullptr;
      require(sqlite3_prepare_v2(database_.get(), sql.data(), static_cast<int>(sql.size()),
                                 &statement, nullptr) == SQLITE_OK);
      found = statements_.emplace(sql, std::unique_ptr<sqlite3_stmt, Close>(statement)).first;
    }
    return found->second.get();
  }

  static void bind(sqlite3_stmt* statement, int index, const Value& value) {
    if (const auto* number = std::get_if<std::int64_t>(&value)) {
      sqlite3_bind_int64(statement, index, *number);
    } else if (const auto* blob = std::get_if<Blob>(&value)) {
      sqlite3_bind_blob64(statement, index, blob->bytes.empty() ? "" : blob->bytes.data(),
                          blob->bytes.size(), SQLITE_STATIC);
    } else {
      const auto text = std::get<std::string_view>(value);
      sqlite3_bind_text64(statement, index, text.empty() ? "" : text.data(), text.size(),
                          SQLITE_STATIC, SQLITE_UTF8);
    }
  }

  std::filesystem::path file_;
  std::unique_ptr<sqlite3, Close> database_;
  std::map<std::string, std::unique_ptr<sqlite3_stmt, Close>, ShorterFirst> statements_;
};

}  // namespace

std::unique_ptr<Connection> open_sqlite(const std::filesystem::path& file) {
  return std::make_unique<Sqlite>(file);
}

}  // namespace nowline::store
