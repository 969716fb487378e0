#pragma once

#include <string>

#include "server/session.hpp"

namespace nowline::server {

/// The status that is recorded, as nginx records it, for a client that left.
constexpr int client_closed_request = 499;

/// For a request that none of the configured upstreams is for.
Refusal no_upstream();
inline std::string forwarded(http::Headers headers,
                             std::initializer_list<std::string_view> omitted = {}) {
  headers.remove_own();
  for (const std::string_view name : omitted) {
    headers.remove(name);
  }
  return headers.forwarded();
}

/// Carries one client's request to an upstream and the reply back, whatever they hold.
class Proxy {
 public:
  Proxy(Session& session, const Upstream& upstream, std::string_view path, std::string_view query);

  /// These read as far as the reply's head, and throw Refusal if the upstream fails before it.
  /// `headers` are whole lines.
  Task<> send(std::string headers, std::string body);
  /// Passes the client's body on as it comes, so it may have any size.
  Task<> send_as_it_comes();

  Message& reply() { return session_.upstream->message(); }

  /// Reads the whole body, and says whether it did: it stops once past `limit`. Throws Refusal.
  Task<bool> read_reply(std::size_t limit);
  /// Reads on in the reply's body. Throws Refusal.
  Task<> read_more();

  /// Sends the reply as it is, with more header lines, and as it comes.
  Task<> relay_reply(std::string added_headers);

  /// Keeps the upstream's connection for another request, if its reply is complete.
  void release();
  /// Likewise, and gives the reply.
  Message take_reply();

  /// Counts and logs a failure of the upstream's, and throws the Refusal for it.
  [[noreturn]] void fail(const TransportError& error) const;

 private:
  Task<> connect();
  Task<> read_reply_head();

  Session& session_;
  const Upstream& upstream_;
  std::string request_line_;
  bool connected_ = false;
  bool sent_whole_ = true;
};

}  // namespace nowline::server
