#include "server/proxy.hpp"

#include <fmt/format.h>

#include "call/call.hpp"
#include "text/text.hpp"

namespace nowline::server {
namespace {

const Upstream& required(const Upstream* upstream) {
  if (upstream == nullptr) {
    throw Refusal(404, "no_upstream",
                  "nowline has no upstream for this protocol or model. Give one with --upstream.");
  }
  return *upstream;
}

}  // namespace

Refusal departure() {
  return {call::client_left, "client_left",
          "The client left, so the upstream request was cancelled."};
}

Proxy::Proxy(Session& session, const Destination& destination, std::string_view model)
    : session_(session),
      upstream_(required(session.shared.upstreams.choose(destination, model))),
      signature_(destination.signature),
      request_line_(upstream_.request_line(
          session.request().method, destination.path_at(upstream_.url), destination.query)) {}

void Proxy::fail(const TransportError& error) const {
  if (session_.client_left) {
    throw departure();
  }
  const bool timed_out = session_.upstream && session_.upstream->timed_out();
  const std::string message =
      timed_out ? fmt::format("The upstream {} did not answer in time.", upstream_.url.authority)
                : fmt::format(
                      "The upstream {} could not be reached, or broke off: {}. Check the upstream "
                      "setting.",
                      upstream_.url.authority, error.what());
  session_.shared.metrics.count_failure("upstream");
  session_.shared.log.write(Log::Level::error, "upstream_failed", {{"message", message}});
  throw Refusal(timed_out && connected_ ? 504 : 502,
                timed_out && connected_ ? "upstream_timeout" : "upstream_unreachable", message);
}

Task<> Proxy::connect() {
  session_.upstream = session_.pool.take(upstream_);
  if (!session_.upstream) {
    const auto executor = co_await asio::this_coro::executor;
    session_.upstream = std::make_unique<Connection>(
        asio::ip::tcp::socket(executor),
        std::chrono::seconds(session_.shared.settings.upstream_seconds));
    co_await upstream_.connect(*session_.upstream, session_.shared.upstreams.trust());
  }
  connected_ = true;
}

Task<> Proxy::read_reply_head() {
  const auto kind = session_.request().method == "HEAD" ? MessageParser::Kind::response_without_body
                                                        : MessageParser::Kind::response;
  do {
    co_await session_.upstream->read_head(kind);
  } while (reply().status < 200);
}

std::string Proxy::forwarded(const http::Headers& headers,
                             std::span<const std::string_view> body) const {
  if (signature_ == nullptr) {
    return headers.forwarded();
  }
  http::Headers signed_again = headers;
  signature_->sign(signed_again, upstream_.url, text::split(request_line_, ' ').at(1), body);
  return signed_again.forwarded();
}

Task<> Proxy::send(const http::Headers& headers, std::span<const std::string_view> body) {
  std::size_t size = 0;
  for (const std::string_view slice : body) {
    size += slice.size();
  }
  const std::string head =
      fmt::format("{}{}Content-Length: {}\r\n\r\n", request_line_, forwarded(headers, body), size);
  try {
    co_await connect();
    try {
      co_await session_.upstream->write(head, body);
    } catch (const TransportError&) {
      // An upstream may refuse a request, and close, before it has read all of it.
      sent_whole_ = false;
    }
    co_await read_reply_head();
  } catch (const TransportError& error) {
    fail(error);
  }
}

Task<std::string> Proxy::send_as_it_comes(std::size_t kept) {
  Message& request = session_.request();
  const bool chunked = !request.content_length && !request.is_complete;
  http::Headers headers = request.headers;
  headers.remove_own();
  std::string head = request_line_ + headers.forwarded();
  head +=
      request.content_length ? fmt::format("Content-Length: {}\r\n", *request.content_length) : "";
  head += chunked ? "Transfer-Encoding: chunked\r\n\r\n" : "\r\n";

  std::string beginning;
  bool reading_client = false;
  try {
    co_await connect();
    co_await session_.upstream->write(head);
    co_await session_.invite_body();
    while (!request.is_complete) {
      reading_client = true;
      co_await session_.client.read_more();
      reading_client = false;
      if (!request.body.empty()) {
        beginning.append(request.body, 0, kept - beginning.size());
        auto writing = chunked ? session_.upstream->write_chunk(request.body)
                               : session_.upstream->write(request.body);
        co_await std::move(writing);
        request.body.clear();
      }
    }
    co_await session_.upstream->write(chunked ? "0\r\n\r\n" : "");
    co_await read_reply_head();
  } catch (const TransportError& error) {
    if (reading_client) {
      throw;
    }
    fail(error);
  }
  co_return beginning;
}

Task<> Proxy::read_more() {
  try {
    co_await session_.upstream->read_more();
  } catch (const TransportError& error) {
    fail(error);
  }
}

Task<> Proxy::relay_reply() {
  Message& message = reply();
  session_.remove_ours(message.headers);
  std::string head = session_.head(message.status, message.reason, message.headers.forwarded(),
                                   message.content_length);
  while (true) {
    co_await session_.send(head, message.body, message.is_complete);
    if (message.is_complete) {
      break;
    }
    head.clear();
    message.body.clear();
    co_await read_more();
  }
  release();
}

void Proxy::release() {
  if (reply().is_complete && sent_whole_) {
    session_.pool.keep(upstream_, std::move(session_.upstream));
  }
  session_.upstream.reset();
}

}  // namespace nowline::server
