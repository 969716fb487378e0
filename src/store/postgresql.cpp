#include <array>
#include <chrono>
#include <map>
#include <utility>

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
    require(libpq().PQsetnonblocking(connection_.get(), 1) == 0 &&
            libpq().PQenterPipelineMode(connection_.get()) == 1);
    // A pooler makes up the process that it names. Behind one, each transaction may be in another
    // session, so no statement can stay prepared.
    Postgresql::queue("SELECT CAST(pg_backend_pid() AS BIGINT)", {}, [this](const Row& row) {
      has_own_session_ = row.integer(0) == libpq().PQbackendPID(connection_.get());
    });
  }

  const Dialect& dialect() const override {
    static constexpr Dialect postgresql{
        "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
        "BYTEA",
        "BEGIN",
        "SELECT pg_advisory_xact_lock(hashtext('nowline'))",
        "SELECT 1 FROM pg_tables WHERE tablename = "
        "'nowline_version' AND schemaname = current_schema()",
        "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
        "IN (SELECT unnest(CAST(translate($2, '[]', '{}') AS BIGINT[])))"};
    return postgresql;
  }

  void set_patience(std::chrono::milliseconds patience) override { patience_ = patience; }

  void use_tables(std::string_view prefix) override { prefix_ = prefix; }

  // An idle connection has something to read only if the server has closed it.
  bool is_usable() override { return !awaited_.empty() || !is_ready(POLLIN, {}); }

  void queue(std::string_view sql, const std::vector<Value>& values, const OnRow& on_row) override {
    const Parameters parameters(values);
    const int count = static_cast<int>(values.size());
    // Each tenant has statements of its own, which the server would keep for ever.
    constexpr std::size_t most_prepared = 512;
    const std::string own = with_prefix(sql);
    auto name = names_.find(own);
    if (name == names_.end() && has_own_session_ && names_.size() < most_prepared) {
      name = names_.emplace(own, fmt::format("nowline_{}", names_.size())).first;
      require(libpq().PQsendPrepare(connection_.get(), name->second.c_str(), own.c_str(), count,
                                    parameters.types.data()) == 1);
      awaited_.emplace_back();
    }
    require(
        (name == names_.end()
             ? libpq().PQsendQueryParams(connection_.get(), own.c_str(), count,
                                         parameters.types.data(), parameters.pointers.data(),
                                         parameters.lengths.data(), parameters.formats.data(), 1)
             : libpq().PQsendQueryPrepared(connection_.get(), name->second.c_str(), count,
                                           parameters.pointers.data(), parameters.lengths.data(),
                                           parameters.formats.data(), 1)) == 1);
    awaited_.push_back(on_row);
  }

  void finish() override {
    require(libpq().PQpipelineSync(connection_.get()) == 1);
    for (const OnRow& on_row : std::exchange(awaited_, {})) {
      const Result result = next_result();
      const char* state = libpq().PQresultErrorField(result.get(), PG_DIAG_SQLSTATE);
      require(libpq().PQresultStatus(result.get()) == PGRES_COMMAND_OK ||
                  libpq().PQresultStatus(result.get()) == PGRES_TUPLES_OK,
              state != nullptr ? state : "");
      for (int row = 0; on_row && row < libpq().PQntuples(result.get()); ++row) {
        on_row(PostgresqlRow(result.get(), row));
      }
      next_result();  // A null ends each statement's.
    }
    require(libpq().PQresultStatus(next_result().get()) == PGRES_PIPELINE_SYNC);
  }

 private:
  std::string with_prefix(std::string_view sql) const {
    constexpr std::string_view ours = "nowline_";
    std::string own;
    for (std::size_t at = 0; !prefix_.empty() && (at = sql.find(ours)) != sql.npos;) {
      own.append(sql.substr(0, at + ours.size())).append(prefix_);
      sql.remove_prefix(at + ours.size());
    }
    return own.append(sql);
  }

  bool is_ready(short events, std::chrono::milliseconds within) const {
    pollfd socket{libpq().PQsocket(connection_.get()), events, 0};
    return poll(&socket, 1, static_cast<int>(within.count())) != 0;
  }

  Result next_result() {
    while (libpq().PQisBusy(connection_.get()) == 1) {
      const bool has_more = libpq().PQflush(connection_.get()) == 1;
      if (libpq().PQisBusy(connection_.get()) == 1 &&
          !is_ready(has_more ? POLLIN | POLLOUT : POLLIN, patience_)) {
        throw Error(ErrorCode::store_failed, "PostgreSQL did not answer in time.");
      }
      require(libpq().PQconsumeInput(connection_.get()) == 1);
    }
    return {libpq().PQgetResult(connection_.get()), libpq().PQclear};
  }

  void require(bool succeeded, std::string_view state = {}) const {
    if (succeeded) {
      return;
    }
    const std::string_view cause = libpq().PQerrorMessage(connection_.get());
    const std::string message =
        fmt::format("PostgreSQL failed: {}", text::trim(cause.substr(0, cause.find('\n'))));
    // The classes of bad data, and of data past a limit.
    if (state.starts_with("22") || state.starts_with("54")) {
      throw Unstorable(ErrorCode::store_failed, message);
    }
    throw Error(ErrorCode::store_failed, message);
  }

  std::unique_ptr<PGconn, void (*)(PGconn*)> connection_{nullptr, libpq().PQfinish};
  std::map<std::string, std::string, std::less<>> names_;
  std::string prefix_;
  bool has_own_session_ = false;
  std::vector<OnRow> awaited_;
  std::chrono::milliseconds patience_ = quick_patience;
};

}  // namespace

std::unique_ptr<Connection> open_postgresql(const std::string& url) {
  return std::make_unique<Postgresql>(url);
}

}  // namespace nowline::store
