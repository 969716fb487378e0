#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

#include "net/connection.hpp"
#include "ops/service.hpp"
#include "server/address.hpp"
#include "server/quotas.hpp"
#include "server/span_exporter.hpp"
#include "server/tokens.hpp"
#include "server/upstreams.hpp"

namespace nowline::server {

/// Threads for one kind of work. Large jobs have their own, which give way to all others.
struct Lanes {
  Lanes(int threads, int niceness) : small(threads, niceness), large(2, 19) {
    small.linger();
    large.linger();
  }

  store::Workers& of(std::size_t cost) { return cost <= std::size_t{32} << 10U ? small : large; }

  store::Workers small;
  store::Workers large;
};

/// What all connections share.
struct Shared {
  explicit Shared(ops::Service& running);
  Shared(const Shared&) = delete;
  Shared& operator=(const Shared&) = delete;
  ~Shared();

  /// Ready to serve. Throws Error if the name is unfit.
  ops::Service& tenant(std::string_view name);
  store::Outbox::Done failure_reporter();
  /// No callback comes after it.
  void close_stores();

  /// The default tenant's.
  ops::Service& service;
  const Settings& settings;
  Log log;
  Metrics metrics;
  Upstreams upstreams;
  Tokens tokens{service.store.database()};
  Quotas quotas;
  /// Only if there is a collector.
  std::optional<SpanExporter> spans;
  /// Up to this, work is done on a connection's own thread, which it holds for a millisecond at
  /// most.
  static constexpr std::size_t trifling_cost = 2048;
  Lanes calls{4, 0};
  Lanes operations{8, 5};

  bool listens_on_loopback = true;
  std::atomic<bool> draining = false;
  std::atomic<bool> warned_of_clock = false;
  std::atomic<bool> warned_of_stale_today = false;
  std::atomic<bool> warned_of_refused_edit = false;
  std::atomic<bool> warned_of_no_zone = false;
  std::atomic<bool> warned_of_bad_zone = false;
  std::atomic<Date> calendars_checked;
};

/// A request that nowline itself answers with an error.
class Refusal : public std::runtime_error {
 public:
  Refusal(int http_status, std::string_view error_code, const std::string& message)
      : std::runtime_error(message), status(http_status), code(error_code) {}

  int status;
  std::string_view code;
  /// Whose error format the client expects, if not our own.
  const conversation::Protocol* protocol = nullptr;
  std::string headers;
};

/// One client's connection, and the upstream's while a request is under way. It stays on one
/// thread.
class Session {
 public:
  Session(Shared& everyone, Pool& own_pool, asio::ip::tcp::socket socket);

  /// Serves requests until the connection ends.
  Task<> run();

  Message& request() { return client.message(); }

  /// Throws Refusal if it is past the limit, before reading it if its length is given.
  Task<std::string> read_body(const Settings& settings);
  /// Tells a client that waits to be asked for its body to send it.
  Task<> invite_body();

  /// The status line, `headers`, and the lines about length and connection. With no length the
  /// body is sent in chunks.
  std::string head(int status, std::string_view reason, std::string_view headers,
                   std::optional<std::uint64_t> length);
  /// Takes out of an upstream's headers those that only we may give.
  void remove_ours(http::Headers& headers) const;
  Task<> respond(int status, std::string headers, std::string body);
  /// The head, unless it has gone already, and a piece of the body.
  Task<> send(std::string_view head, std::string_view bytes, bool is_last);
  /// For a client that has stopped sending. If it has stopped reading too, this resets the
  /// connection.
  void send_a_byte_ahead();

  Shared& shared;
  Pool& pool;
  Connection client;
  std::unique_ptr<Connection> upstream;
  bool client_left = false;
  /// It came when the server already had all the connections that it allows.
  bool over_limit = false;

 private:
  Task<> route();
  Task<> answer_preflight();

  bool responded_ = false;
  bool chunked_ = false;
  bool closing_ = false;
  bool has_sent_ahead_ = false;
};

constexpr std::string_view json_type = "Content-Type: application/json\r\n";

/// A path of a provider's API.
Task<> forward(Session& session, const conversation::Mount& mount, Address address);
Task<> serve_metrics(Session& session, Address address);
/// /mcp.
Task<> serve_mcp(Session& session, Address address);
/// /nowline/v1/OP.
Task<> run_operation(Session& session, Address address, std::string name);

}  // namespace nowline::server
