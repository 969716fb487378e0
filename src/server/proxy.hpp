#pragma once

#include <string>

#include "server/session.hpp"

namespace nowline::server {

/// For a client that left.
Refusal departure();

/// Carries one client's request to an upstream and the reply back, whatever they hold.
class Proxy {
 public:
  /// Throws Refusal if none of the configured upstreams is for this protocol and model.
  Proxy(Session& session, const Destination& destination, std::string_view model);

  /// These read as far as the reply's head, and throw Refusal if the upstream fails before it.
  Task<> send(const http::Headers& headers, std::span<const std::string_view> body);
  /// Passes the client's body on as it comes, so it may have any size. Gives its first `kept`
  /// bytes.
  Task<std::string> send_as_it_comes(std::size_t kept);

  const Url& url() const { return upstream_.url; }
  Message& reply() { return session_.upstream->message(); }

  /// Reads on in the reply's body. Throws Refusal.
  Task<> read_more();

  /// Sends the reply as it is, and as it comes.
  Task<> relay_reply();

  /// Keeps the upstream's connection for another request, if its reply is complete.
  void release();

 private:
  /// Counts and logs a failure of the upstream's, and throws the Refusal for it.
  [[noreturn]] void fail(const TransportError& error) const;
  std::string forwarded(const http::Headers& headers, std::span<const std::string_view> body) const;
  Task<> connect();
  Task<> read_reply_head();

  Session& session_;
  const Upstream& upstream_;
  const AwsSignature* signature_;
  std::string request_line_;
  bool connected_ = false;
  bool sent_whole_ = true;
};

}  // namespace nowline::server
