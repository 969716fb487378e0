#include <array>
#include <chrono>
#include <map>

#include <fmt/format.h>
#include <poll.h>

#include "nowline/error.hpp"
#include "store/connection.hpp"
#include "store/libpq.hpp"
#include "text/text.hpp"

namespace nowline::store {
namespace {

constexpr Oid bytea_type = 17;
constexpr Oid bigint_type = 20;
constexpr Oid text_type = 25;

using Result = std::unique_ptr<PGresult, void (*)(PGresult*)>;

class PostgresqlRow final : public Row {
 public:
  PostgresqlRow(const PGresult* result, int row) : result_(result), row_(row) {}

  std::int64_t integer(int column) const override {
    std::uint64_t value = 0;
    for (const char byte : bytes(column)) {
      value = value << 8U | static_cast<unsigned char>(byte);
    }
    return static_cast<std::int64_t>(value);
  }
  std::string_view bytes(int column) const override {
    return {libpq().PQgetvalue(result_, row_, column),
            static_cast<std::size_t>(libpq().PQgetlength(result_, row_, column))};
  }

 private:
  const PGresult* result_;
  int row_;
};

// Values as libpq takes them: blobs in binary, the rest as text.
struct Parameters {
  explicit Parameters(const std::vector<Value>& values) {
    for (const Value& value : values) {
      if (const auto* number = std::get_if<std::int64_t>(&value)) {
        add(bigint_type, std::to_string(*number));
      } else if (const auto* blob = std::get_if<Blob>(&value)) {
        add(bytea_type, std::string(blob->bytes));
      } else {
        add(text_type, std::string(std::get<std::string_view>(value)));
      }
    }
    for (const std::string& spelling : spellings) {
      pointers.push_back(spelling.c_str());
    }
  }

  void add(Oid type, std::string spelling) {
    types.push_back(type);
    lengths.push_back(static_cast<int>(spelling.size()));
    formats.push_back(type == bytea_type ? 1 : 0);
    spellings.push_back(std::move(spelling));
  }

  std::vector<std::string> spellings;
  std::vector<const char*> pointers;
  std::vector<Oid> types;
  std::vector<int> lengths;
  std::vector<int> formats;
};

class Postgresql final : public Connection {
 public:
  explicit Postgresql(const std::string& url) {
    // libpq would quote a malformed URL, password and all.
    const std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)> parsed(
        libpq().PQconninfoParse(url.c_str(), nullptr), libpq().PQconninfoFree);
    if (!parsed) {
      throw Error(ErrorCode::invalid_setting,
                  "The store's URL is malformed. Write postgresql://USER:PASSWORD@HOST/DATABASE.");
    }
    // The URL comes last, so that its own options win.
    const std::array<const char*, 6> keys = {"connect_timeout", "tcp_user_timeout",
                                             "client_encoding", "application_name",
                                             "dbname",          nullptr};
    const std::array<const char*, 6> values = {"2",       "3000",      "UTF8",
                                               "nowline", url.c_str(), nullptr};
    connection_.reset(libpq().PQconnectdbParams(keys.data(), values.data(), 1));
    require(libpq().PQstatus(connection_.get()) == CONNECTION_OK);
    libpq().PQsetNoticeProcessor(
        connection_.get(), [](void* /*unused*/, const char* /*notice*/) {}, nullptr);
  }

  const Dialect& dialect() const override {
    static constexpr Dialect postgresql{"BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
                                        "BYTEA",
                                        "BEGIN",
                                        "SELECT pg_advisory_xact_lock(hashtext('nowline'))",
                                        "SELECT 1 FROM pg_tables WHERE tablename = "
                                        "'nowline_version' AND schemaname = current_schema()",
                                        "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
                                        "= ANY(CAST(translate($2, '[]', '{}') AS BIGINT[]))"};
    return postgresql;
  }

  void set_patience(std::chrono::milliseconds patience) override { patience_ = patience; }

  // An idle connection has something to read only if the server has closed it.
  bool is_usable() override { return !is_readable({}); }

  void run(std::string_view sql, const std::vector<Value>& values,
           const std::function<void(const Row&)>& on_row) override {
    const Parameters parameters(values);
    const int count = static_cast<int>(values.size());
    auto name = names_.find(sql);
    if (name == names_.end()) {
      name = names_.emplace(sql, fmt::format("nowline_{}", names_.size())).first;
      require(libpq().PQsendPrepare(connection_.get(), name->second.c_str(), name->first.c_str(),
                                    count, parameters.types.data()) == 1);
      await_result();
    }

    require(libpq().PQsendQueryPrepared(connection_.get(), name->second.c_str(), count,
                                        parameters.pointers.data(), parameters.lengths.data(),
                                        parameters.formats.data(), 1) == 1);
    const Result result = await_result();
    for (int row = 0; on_row && row < libpq().PQntuples(result.get()); ++row) {
      on_row(PostgresqlRow(result.get(), row));
    }
  }

 private:
  bool is_readable(std::chrono::milliseconds within) const {
    pollfd socket{libpq().PQsocket(connection_.get()), POLLIN, 0};
    return poll(&socket, 1, static_cast<int>(within.count())) != 0;
  }

  Result await_result() {
    Result last(nullptr, libpq().PQclear);
    while (true) {
      while (libpq().PQisBusy(connection_.get()) == 1) {
        if (!is_readable(patience_)) {
          throw Error(ErrorCode::store_failed, "PostgreSQL did not answer in time.");
        }
        require(libpq().PQconsumeInput(connection_.get()) == 1);
      }
      Result next(libpq().PQgetResult(connection_.get()), libpq().PQclear);
      if (!next) {
        return last;
      }
      require(libpq().PQresultStatus(next.get()) == PGRES_COMMAND_OK ||
              libpq().PQresultStatus(next.get()) == PGRES_TUPLES_OK);
      last = std::move(next);
    }
  }

  void require(bool succeeded) const {
    if (!succeeded) {
      const std::string_view message = libpq().PQerrorMessage(connection_.get());
      throw Error(
          ErrorCode::store_failed,
          fmt::format("PostgreSQL failed: {}", text::trim(message.substr(0, message.find('\n')))));
    }
  }

  std::unique_ptr<PGconn, void (*)(PGconn*)> connection_{nullptr, libpq().PQfinish};
  std::map<std::string, std::string, std::less<>> names_;
  std::chrono::milliseconds patience_ = quick_patience;
};

}  // namespace

std::unique_ptr<Connection> open_postgresql(const std::string& url) {
  return std::make_unique<Postgresql>(url);
}

}  // namespace nowline::store
