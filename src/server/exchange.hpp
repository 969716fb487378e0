#pragma once

#include <optional>
#include <string>

#include "ops/call.hpp"
#include "server/proxy.hpp"

namespace nowline::server {

/// One request to a model, on its way through the gateway.
class Exchange {
 public:
  Exchange(Session& session, std::string_view path, std::string_view query)
      : session_(session), path_(path), query_(query) {}

  /// Prepares, forwards, checks and records. Throws Refusal.
  Task<> run(ops::CallRequest request);

 private:
  Task<> prepare(ops::CallRequest request);
  Task<> forward(Proxy& proxy);
  Task<> answer_whole(Proxy& proxy);
  Task<> answer_streamed(Proxy& proxy);
  /// Replaces `reply` with a better one if the upstream gives it.
  Task<bool> retry(Proxy& proxy, Message& reply);
  Task<> store(store::Batch batch);
  /// Does nothing the second time.
  Task<> record(int status);
  void report() const;

  std::string request_headers(bool is_retry = false) const;
  std::string own_headers(std::string_view check) const;
  std::string readable_body(const Message& reply);
  std::size_t limit() const;

  Session& session_;
  std::string_view path_;
  std::string_view query_;
  std::unique_ptr<ops::Call> call_;
  steady_clock::duration preparing_{};
  bool is_read_ = false;
  bool recorded_ = false;
};

}  // namespace nowline::server
