#include "engine/local_call.hpp"

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "nowline/error.hpp"
#include "ops/call.hpp"

namespace nowline::ops {
namespace {

class LocalCall final : public ModelCall {
 public:
  LocalCall(std::shared_ptr<Service> service, CallRequest request, Headers headers)
      : service_(std::move(service)),
        is_read_(request.purpose == CallRequest::Purpose::answer),
        call_(*service_, std::move(request)),
        headers_(std::move(headers)) {
    std::erase_if(headers_, [](const auto& header) {
      return header.first.starts_with("x-nowline-") || header.first == "content-length";
    });
    if (!call_.beta().empty()) {
      std::string& betas = headers_["anthropic-beta"];
      betas += betas.find(call_.beta()) == std::string::npos
                   ? fmt::format("{}{}", betas.empty() ? "" : ",", call_.beta())
                   : "";
    }
  }

  std::string request_body() const override { return call_.body(); }
  Headers request_headers() const override { return headers_; }

  std::optional<std::string> finish(int status, std::string_view body) override {
    if (first_reply_ && status != 200) {
      call_.add_failure(fmt::format("The retry was answered with {}.", status));
      std::string reply = call_.abandon_retry(*first_reply_).value_or(*first_reply_);
      close(200);
      return reply;
    }

    const auto edited = is_read_ && status == 200 ? call_.read_reply(body) : std::nullopt;
    if (call_.begin_retry()) {
      first_reply_ = body;
      // With the first request's key, a provider would only repeat its first reply.
      headers_.erase("idempotency-key");
      return std::nullopt;
    }
    close(status);
    return edited.value_or(std::string(body));
  }

  std::string relay(std::string_view chunk) override {
    std::string bytes = is_read_ ? call_.relay(chunk) : std::string(chunk);
    store(call_.take_entries());
    // A client may stop reading at the last event.
    if (call_.stream_has_ended()) {
      close(200);
    }
    return bytes;
  }

  std::string finish_stream() override {
    std::string bytes = call_.finish_stream();
    close(200);
    return bytes;
  }

  Headers reply_headers() const override {
    const audit::Record& record = call_.record();
    return {{"x-nowline-id", record.id},
            {"x-nowline-as-of", format_instant(record.as_of)},
            {"x-nowline-check",
             std::string(!closed_ && call_.checks() ? "pending" : name_of(record.check))}};
  }

 private:
  void store(const store::Batch& batch) {
    try {
      if (!batch.empty()) {
        service_->store.write({&batch, 1});
      }
    } catch (const Error& error) {
      fmt::print(stderr, "nowline: {}\n", error.what());
    }
  }

  void close(int status) {
    if (!std::exchange(closed_, true)) {
      store(call_.close(status));
    }
  }

  std::shared_ptr<Service> service_;
  bool is_read_;
  Call call_;
  Headers headers_;
  std::optional<std::string> first_reply_;
  bool closed_ = false;
};

}  // namespace

std::unique_ptr<ModelCall> begin_local_call(std::shared_ptr<Service> service, std::string_view path,
                                            Headers headers, std::string body) {
  const auto route = conversation::Protocol::route_of(path, true);
  if (!route) {
    return nullptr;
  }

  CallRequest request = read_call(*service, *route, [&headers](std::string_view name) {
    const auto found = headers.find(name);
    return found == headers.end() ? std::string_view() : found->second;
  });
  request.body = std::move(body);
  return std::make_unique<LocalCall>(std::move(service), std::move(request), std::move(headers));
}

}  // namespace nowline::ops
