#include "adapters/local_call.hpp"

#include <mutex>

#include "call/unread.hpp"
#include "conversation/credential.hpp"
#include "conversation/protocols/unread.hpp"
#include "ops/local_driver.hpp"

namespace nowline::adapters {
namespace {

using call::Need;

class LocalCall final : public ModelCall {
 public:
  LocalCall(std::shared_ptr<ops::Service> service, call::Request request)
      : service_(std::move(service)),
        deadline_(service_->settings.store_deadline_ms),
        call_(service_->settings, std::move(request)) {
    advance();
  }

  ~LocalCall() override {
    try {
      LocalCall::abandon(call::client_left, "The call was dropped before its reply had ended.");
    } catch (const std::exception& error) {
      std::fputs(error.what(), stderr);
    }
  }

  std::string request_body() const override {
    const std::lock_guard lock(mutex_);
    return body_;
  }
  Headers request_headers() const override {
    const std::lock_guard lock(mutex_);
    return as_map(call_.request_headers());
  }
  Headers reply_headers() const override {
    const std::lock_guard lock(mutex_);
    return as_map(call_.own_headers());
  }

  std::optional<std::string> finish(int status, std::string_view body) override {
    const std::lock_guard lock(mutex_);
    std::string bytes = take(
        {.status = status,
         .headers = call_.is_streaming() ? stream().headers
                                         : http::Headers{{"content-type", "application/json"}}},
        body, true);
    return call_.need() == Need::send ? std::nullopt : std::optional(std::move(bytes));
  }

  std::string relay(std::string_view chunk) override {
    const std::lock_guard lock(mutex_);
    return take(stream(), chunk, false);
  }
  std::string finish_stream() override {
    const std::lock_guard lock(mutex_);
    return take(stream(), {}, true);
  }

  std::optional<std::string> abandon(int status, std::string_view cause) override {
    const std::lock_guard lock(mutex_);
    if (call_.need() == Need::nothing) {
      return std::nullopt;
    }
    call_.on_break(status, std::string(cause));
    std::string bytes = advance();
    return call_.is_broken() ? std::nullopt : std::optional(std::move(bytes));
  }

  void allow_retry_of_stream() override {
    const std::lock_guard lock(mutex_);
    call_.allow_retry_of_stream();
  }
  bool wants_retry() const override {
    const std::lock_guard lock(mutex_);
    return call_.is_streaming() && call_.need() == Need::send;
  }
  bool asks_for_stream() const override {
    const std::lock_guard lock(mutex_);
    return call_.asks_for_stream();
  }

 private:
  static Headers as_map(const http::Headers& headers) { return {headers.begin(), headers.end()}; }
  static call::Head stream() {
    return {.status = 200, .headers = {{"content-type", "text/event-stream"}}};
  }

  std::string take(call::Head head, std::string_view bytes, bool is_last) {
    if (call_.need() == Need::send) {
      call_.on_head(std::move(head));
    }
    std::string output = advance();
    if (call_.need() == Need::send) {
      return output;
    }
    if (call_.need() == Need::bytes) {
      call_.on_bytes(bytes, is_last);
    }
    return output + advance();
  }

  // Gives the bytes for the application.
  std::string advance() {
    if (const std::string failure = ops::drive(call_, *service_, deadline_); !failure.empty()) {
      fmt::print(stderr, "nowline: {}\n", failure);
    }
    std::string bytes = call_.take_delivery().bytes;
    if (call_.need() == Need::send) {
      body_ = joined(call_.request_body());
    }
    return bytes;
  }

  /// A cancelled task abandons its call while another thread may still be in it.
  mutable std::mutex mutex_;
  std::shared_ptr<ops::Service> service_;
  store::Deadline deadline_;
  call::Call call_;
  std::string body_;
};

void record_unread(ops::Service& service, std::string_view path) {
  const Instant now = service.clock.now();
  const audit::Record record = call::record_of_unread(service.settings, now, path, {});
  store::Deadline deadline(service.settings.store_deadline_ms);
  service.store.save({.received_at = now, .records = {record.stored(now)}}, deadline);
  if (!service.storage->warned_of_unread.exchange(true)) {
    fmt::print(stderr, "nowline: {} This is said once.\n", record.failures.front());
  }
}

}  // namespace

std::unique_ptr<ModelCall> begin_local_call(std::shared_ptr<ops::Service> service,
                                            std::string_view path, Headers headers,
                                            std::string body) {
  using conversation::Protocol;
  http::Headers given(headers.begin(), headers.end());
  auto route = body.empty() ? Protocol::collecting(path) : Protocol::route_of(path, true);
  if (conversation::signs_body(given["authorization"])) {
    route.reset();
  }
  if (!route && (body.empty() || !conversation::looks_like_model_call(path, body))) {
    return nullptr;
  }
  service = {service, &service->profile(given["x-nowline-profile"])};
  if (!route) {
    record_unread(*service, path);
    return nullptr;
  }

  auto request =
      call::Request::read(service->settings, service->clock.now(), *route, std::move(given));
  request.body = std::move(body);
  request.may_retry_stream = false;
  request.cache = service->storage->cache.get();
  request.has_first_format = service->store.has_first_format();
  return std::make_unique<LocalCall>(std::move(service), std::move(request));
}

}  // namespace nowline::adapters
