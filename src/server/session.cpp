#include "server/session.hpp"

#include <algorithm>

#include <boost/asio/post.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/beast/http/status.hpp>
#include <fmt/format.h>

#include "engine/operations.hpp"
#include "server/inspector.hpp"

namespace nowline::server {
namespace {

constexpr std::size_t remote_store_workers = 8;
constexpr std::size_t local_store_workers = 4;

// A store that cannot be opened at the start is a mistake in the settings, and stops the server.
store::Store& opened(store::Store& store) {
  store.open();
  return store;
}

// Waits for a callback that `start` arranges to be called, on any thread, and goes on on this one.
template <class Value, class Start>
Task<Value> await_callback(Start start) {
  return asio::async_initiate<const asio::use_awaitable_t<>&, void(std::exception_ptr, Value)>(
      [](auto handler, Start begin) {
        auto resume = std::make_shared<decltype(handler)>(std::move(handler));
        begin([resume](Value value) {
          const auto executor = asio::get_associated_executor(*resume);
          asio::post(executor, [own = std::move(*resume), result = std::move(value)]() mutable {
            own({}, std::move(result));
          });
        });
      },
      asio::use_awaitable, std::move(start));
}

}  // namespace

Shared::Shared(ops::Service& running)
    : service(running),
      settings(running.settings),
      log(running.clock, settings.log_level),
      upstreams(running.settings),
      workers(running.store.is_local() ? local_store_workers : remote_store_workers),
      writer(opened(running.store), running.clock,
             {settings.retention_days, settings.audit_retention_days},
             [this](const std::string& failure) {
               if (!failure.empty()) {
                 metrics.count_failure("store");
                 log.write(Log::Level::error, "retention_failed", {{"message", failure}});
               }
             }) {}

Session::Session(Shared& everyone, Pool& own_pool, asio::ip::tcp::socket socket)
    : shared(everyone),
      pool(own_pool),
      client(std::move(socket), std::chrono::seconds(everyone.settings.idle_seconds)) {}

Task<> Session::run() {
  while (!closing_) {
    responded_ = false;
    std::optional<Refusal> refusal;
    try {
      co_await client.read_head(MessageParser::Kind::request);
      co_await route();
    } catch (const Refusal& refused) {
      refusal = refused;
    } catch (const TransportError& error) {
      if (responded_ || client_left || client.timed_out() || client.is_between_messages()) {
        co_return;
      }
      closing_ = true;
      refusal.emplace(
          400, "invalid_http",
          fmt::format("The request is not valid HTTP/1.1 with a head of at most 64 KB: {}.",
                      error.what()));
    }

    upstream.reset();
    if (refusal && (responded_ || client_left)) {
      co_return;  // Closing without the body's end tells the client that the reply was cut.
    }
    if (refusal) {
      shared.metrics.count_refusal(refusal->status);
      const std::string body =
          refusal->protocol != nullptr
              ? refusal->protocol->error_body(refusal->status, refusal->code, refusal->what())
              : ops::error_text(refusal->code, refusal->what());
      co_await respond(refusal->status, std::string(json_type) + refusal->headers, body);
    }
    closing_ = closing_ || shared.draining;
  }
  if (!request().is_complete) {
    co_await client.linger();
  }
}

Task<> Session::route() {
  const std::string_view target = request().target;
  const std::string_view path = target.substr(0, target.find('?'));
  const std::string query(target.substr(std::min(path.size() + 1, target.size())));
  constexpr std::string_view zone_prefix = "/tz/";
  constexpr std::string_view api_prefix = "/nowline/v1/";

  if (over_limit) {
    closing_ = true;
    throw Refusal(
        503, "too_many_connections",
        fmt::format("nowline is at its limit of {} connections.", shared.settings.max_connections));
  }
  if (const std::size_t v1 = path.find("/v1/");
      v1 == 0 ||
      (v1 != std::string_view::npos && v1 > zone_prefix.size() && path.starts_with(zone_prefix))) {
    const std::string zone =
        v1 == 0 ? "" : percent_decoded(path.substr(zone_prefix.size(), v1 - zone_prefix.size()));
    return forward(*this, zone, std::string(path.substr(v1 + 3)), query);
  }
  if (path.starts_with(api_prefix)) {
    return run_operation(*this, std::string(path.substr(api_prefix.size())));
  }
  if (path == "/mcp") {
    return serve_mcp(*this);
  }
  if (path == "/retrieval") {
    return run_operation(*this, "retrieval");
  }
  if (const auto asset = inspector_asset(path)) {
    return respond(200, asset->headers, std::string(asset->body));
  }
  if (path == "/healthz") {
    return respond(200, std::string(json_type), R"({"status":"ok"})");
  }
  if (path == "/metrics") {
    return respond(200, "Content-Type: text/plain; version=0.0.4\r\n", shared.metrics.text());
  }
  throw Refusal(404, "not_found",
                "There is nothing here. An OpenAI client's base URL ends in /v1, and an Anthropic "
                "client's has no path.");
}

Task<> Session::invite_body() {
  if (!request().is_complete && http::same_name(request().headers["expect"], "100-continue")) {
    co_await client.write("HTTP/1.1 100 Continue\r\n\r\n");
  }
}

Task<std::string> Session::read_body() {
  Message& message = request();
  const std::size_t limit = static_cast<std::size_t>(shared.settings.max_body_mb) << 20U;
  const auto require_within_limit = [&] {
    if (std::max<std::uint64_t>(message.content_length.value_or(0), message.body.size()) > limit) {
      throw Refusal(
          413, "limit_exceeded",
          fmt::format("The request is larger than the limit of {} MB. Raise it with --max-body-mb.",
                      shared.settings.max_body_mb));
    }
  };

  require_within_limit();
  message.body.reserve(message.content_length.value_or(0));
  co_await invite_body();
  while (!message.is_complete) {
    co_await client.read_more();
    require_within_limit();
  }
  co_return std::move(message.body);
}

std::string Session::head(int status, std::string_view reason, std::string_view headers,
                          std::optional<std::uint64_t> length) {
  const Message& message = request();
  const bool bodiless = status == 204 || status == 304 || message.method == "HEAD";
  responded_ = true;
  chunked_ = !length && !bodiless && !message.is_http_1_0;
  closing_ = closing_ || shared.draining || !message.is_complete || !message.keep_alive ||
             message.is_http_1_0;

  std::string text = fmt::format("HTTP/1.1 {} {}\r\n{}", status, reason, headers);
  if (length && status != 204) {
    text += fmt::format("Content-Length: {}\r\n", *length);
  }
  return text + (chunked_ ? "Transfer-Encoding: chunked\r\n" : "") +
         (closing_ ? "Connection: close\r\n\r\n" : "\r\n");
}

Task<> Session::respond(int status, std::string headers, std::string body) {
  const std::string text =
      head(status, boost::beast::http::obsolete_reason(boost::beast::http::int_to_status(status)),
           headers, body.size());
  co_await client.write(text,
                        request().method == "HEAD" ? std::string_view() : std::string_view(body));
}

Task<> Session::send_piece(std::string_view bytes) {
  return chunked_ ? client.write_chunk(bytes) : client.write(bytes);
}

Task<> Session::off_thread(std::function<void()> step) {
  auto waiting = await_callback<std::exception_ptr>([this, &step](const auto& done) {
    asio::post(shared.workers, [&step, done] {
      std::exception_ptr thrown;
      try {
        step();
      } catch (...) {
        thrown = std::current_exception();
      }
      done(std::move(thrown));  // So that the thread that reads it also frees it.
    });
  });
  if (const std::exception_ptr thrown = co_await std::move(waiting)) {
    std::rethrow_exception(thrown);
  }
}

Task<std::string> Session::store(store::Batch batch) {
  if (batch.empty()) {
    co_return "";
  }
  auto waiting = await_callback<std::string>(
      [this, &batch](const auto& done) { shared.writer.write(std::move(batch), done); });
  co_return co_await std::move(waiting);
}

}  // namespace nowline::server
