#pragma once

#include "call/call.hpp"
#include "server/proxy.hpp"

namespace nowline::server {

/// Drives one call through the gateway.
class Exchange {
 public:
  Exchange(Session& session, call::Request request, std::string_view path, std::string_view query)
      : session_(session),
        shared_(session.shared),
        path_(path),
        query_(query),
        call_(shared_.settings, std::move(request)) {}

  /// Throws Refusal.
  Task<> run();

 private:
  Task<> serve(call::Need need);
  Task<> look_up();
  Task<> retrieve();
  Task<> send();
  Task<> receive();
  Task<> save();
  Task<> deliver();
  void report() const;

  Session& session_;
  Shared& shared_;
  std::string_view path_;
  std::string_view query_;
  call::Call call_;
  store::Deadline deadline_{shared_.settings.store_deadline_ms};
  std::optional<Proxy> proxy_;
  std::optional<Refusal> refusal_;
  steady_clock::time_point began_ = steady_clock::now();
  steady_clock::duration preparing_{};
};

}  // namespace nowline::server
