#include "server/session.hpp"

#include <algorithm>

#include <boost/beast/http/status.hpp>
#include <fmt/format.h>

#include "engine/operations.hpp"
#include "server/inspector.hpp"

namespace nowline::server {

Shared::Shared(ops::Service& running)
    : service(running),
      settings(running.settings),
      log(running.clock, settings.log_level),
      upstreams(running.settings) {
  // A store that cannot be opened at the start is a mistake in the settings, and stops the server.
  running.store.open();
}

Session::Session(Shared& everyone, Pool& own_pool, asio::ip::tcp::socket socket)
    : shared(everyone),
      pool(own_pool),
      client(std::move(socket), std::chrono::seconds(everyone.settings.idle_seconds)) {}

Task<> Session::run() {
  while (!closing_) {
    responded_ = has_sent_ahead_ = false;
    std::optional<Refusal> refusal;
    try {
      co_await client.read_head(MessageParser::Kind::request);
      co_await route();
    } catch (const Refusal& refused) {
      refusal = refused;
    } catch (const std::bad_alloc&) {
      closing_ = true;
      refusal.emplace(503, "out_of_memory", "nowline has no memory left for this request.");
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
      if (has_sent_ahead_ && chunked_) {
        client.try_to_write('1');  // A 0 alone could pass for the last chunk.
      }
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

  std::string text =
      fmt::format("{}TTP/1.1 {} {}\r\n{}", has_sent_ahead_ ? "" : "H", status, reason, headers);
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

Task<> Session::send(std::string_view head, std::string_view bytes, bool is_last) {
  const bool is_chunk = chunked_ && !bytes.empty();
  const std::string before =
      fmt::format(fmt::runtime(is_chunk ? "{}{:x}\r\n" : "{}"), head, bytes.size());
  const std::string after =
      std::string(is_chunk ? "\r\n" : "") + (chunked_ && is_last ? "0\r\n\r\n" : "");
  co_await client.write(before, bytes, after);
}

// Every head begins with an H, and a chunk's size may begin with a 0.
void Session::send_a_byte_ahead() {
  if (!has_sent_ahead_ && (!responded_ || chunked_)) {
    has_sent_ahead_ = client.try_to_write(responded_ ? '0' : 'H');
  }
}

}  // namespace nowline::server
