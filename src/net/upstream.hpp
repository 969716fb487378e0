#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "net/connection.hpp"
#include "net/url.hpp"

namespace nowline::net {

struct Upstream {
  /// Throws Error if the URL is malformed. `name` says in the message what it is for.
  static Upstream at(const std::string& text, const std::string& name);

  Url url;
  /// From HTTPS_PROXY, unless NO_PROXY names the host.
  std::optional<Url> proxy;

  /// The first lines of a request for a whole path. The query follows the URL's own.
  std::string request_line(std::string_view method, std::string_view path,
                           std::string_view query) const;
  /// Connects, through the proxy and with TLS if it has them.
  Task<> connect(Connection& connection, Trust& trust) const;
};

/// One thread's idle connections.
class Pool {
 public:
  /// Null if there is none that is still open.
  std::unique_ptr<Connection> take(const Upstream& upstream);

  /// For a connection whose last reply is complete.
  void keep(const Upstream& upstream, std::unique_ptr<Connection> connection);
  void drop_expired(steady_clock::time_point now);

 private:
  struct Idle {
    std::unique_ptr<Connection> connection;
    steady_clock::time_point expires;
  };

  std::map<const Upstream*, std::vector<Idle>> idle_;
};

}  // namespace nowline::net
