#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "nowline/clock.hpp"

namespace nowline {

/// By lower-case name.
using Headers = std::map<std::string, std::string, std::less<>>;

/// One request to a model, with the gateway's behaviour and no server: you do the sending. One
/// thread at a time may use it. If the store fails, the request and its reply still go through.
///
///   auto call = engine.begin("/v1/chat/completions", headers, body);
///   std::optional<std::string> reply;
///   while (!reply) {
///     auto response = my_http_post(call->request_headers(), call->request_body());
///     reply = call->finish(response.status, response.body);
///   }
class ModelCall {
 public:
  virtual ~ModelCall() = default;

  virtual std::string request_body() const = 0;
  /// The caller's, without nowline's own and without the length.
  virtual Headers request_headers() const = 0;
  /// For a whole reply. Gives the body for the application, or nothing if the request is to be sent
  /// once more, as it now stands.
  virtual std::optional<std::string> finish(int status, std::string_view body) = 0;

  /// For a stream: the bytes to pass on for those that came, and at its end.
  virtual std::string relay(std::string_view chunk) = 0;
  virtual std::string finish_stream() = 0;

  /// x-nowline-id, x-nowline-as-of and x-nowline-check.
  virtual Headers reply_headers() const = 0;

  /// For a request that could not be sent or a reply that broke off (502), or an application that
  /// stopped reading (499), as destroying the call also means. Gives the body for the application
  /// if there is a first reply to fall back on.
  virtual std::optional<std::string> abandon(int status, std::string_view cause) = 0;

  /// Before the reply: the caller will send the request again whenever `wants_retry` says so after
  /// `relay` or `finish_stream`. It then gives the second reply, whole, to `finish`, which gives
  /// the rest of the stream. Otherwise `retry` cannot mend a streamed call.
  virtual void allow_retry_of_stream() = 0;
  virtual bool wants_retry() const = 0;
  /// If so, a reply of 200 that has no content type is a stream too.
  virtual bool asks_for_stream() const = 0;
};

/// Every operation, over one set of settings and one store. Threads may share it, and so may
/// copies.
///
///   Engine engine({{"tz", "Asia/Shanghai"}});
///   engine.run("recall", R"({"conversation": "chat-7"})");
class Engine {
 public:
  /// The keys are those of docs/settings.md, and `config` for a file. NOWLINE_* and the usual
  /// settings file apply beneath them. Throws Error.
  explicit Engine(std::multimap<std::string, std::string> settings = {},
                  std::shared_ptr<const Clock> clock = std::make_shared<SystemClock>());

  /// JSON in and out, as in the HTTP API. A failure is returned as {"error": …}, and not thrown.
  std::string run(std::string_view operation, std::string_view request) const;

  /// For a POST to this path or, with no body, a GET. Null if it is none that nowline has to do
  /// with. Throws Error for a malformed x-nowline header.
  std::unique_ptr<ModelCall> begin(std::string_view path, Headers headers, std::string body) const;

  struct State;

 private:
  std::shared_ptr<State> state_;
};

}  // namespace nowline
