#pragma once

#include "call/call.hpp"
#include "server/proxy.hpp"

namespace nowline::server {

/// Drives one call through the gateway.
class Exchange {
 public:
  Exchange(Session& session, ops::Service& service, call::Request request,
           const Destination& destination)
      : session_(session),
        shared_(session.shared),
        service_(service),
        destination_(destination),
        call_(service.settings, std::move(request)) {}

  /// Throws Refusal.
  Task<> run();

 private:
  bool is_own_work(call::Need need) const;
  void work();
  Task<> work_aside();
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
  /// That of its profile.
  ops::Service& service_;
  const Destination& destination_;
  call::Call call_;
  store::Deadline deadline_{shared_.settings.store_deadline_ms};
  std::optional<Proxy> proxy_;
  std::optional<Refusal> refusal_;
  steady_clock::time_point began_ = steady_clock::now();
  steady_clock::duration preparing_{};
};

}  // namespace nowline::server
