#include "server/session.hpp"

#include <algorithm>

#include <boost/beast/http/status.hpp>
#include <fmt/format.h>

#include "adapters/operations.hpp"
#include "server/cors.hpp"
#include "server/inspector.hpp"

namespace nowline::server {

Shared::Shared(ops::Service& running)
    : service(running),
      settings(running.settings),
      log(running.clock, settings.log_level),
      upstreams(running.settings) {
  if (auto tracing = Tracing::of(settings)) {
    spans.emplace(*std::move(tracing), log, metrics);
  }
  // A store that cannot be opened at the start is a mistake in the settings, and stops the server.
  running.store.open(failure_reporter());
  tokens.read();
  // So that their journals are taken over, and their retention applies, with no request.
  const auto known = tokens.copy();
  for (const std::string& name : known->named_tenants) {
    running.tenant(name).store.open(failure_reporter());
  }
}

// A store's writer may not outlive the log that it reports to.
Shared::~Shared() {
  close_stores();
}

void Shared::close_stores() {
  tokens.close();
  for (ops::Service* one : service.tenants()) {
    one->store.close();
  }
}

ops::Service& Shared::tenant(std::string_view name) {
  return service.tenant(name, [this](ops::Service& made) { made.store.serve(failure_reporter()); });
}

store::Outbox::Done Shared::failure_reporter() {
  return [this](const std::string& failure) {
    metrics.count_failure("store");
    log.write(Log::Level::error, "store_failed", {{"message", failure}});
  };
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
  const Address address = Address::of(request().target);
  const std::string_view path = address.path;
  constexpr std::string_view api_prefix = "/nowline/v1/";

  if (over_limit) {
    closing_ = true;
    throw Refusal(
        503, "too_many_connections",
        fmt::format("nowline is at its limit of {} connections.", shared.settings.max_connections));
  }
  // With no origins of our own, a provider's answer passes through like any other.
  if (!shared.settings.allowed_origins.empty() &&
      cors::is_preflight(request().method, request().headers)) {
    return answer_preflight();
  }
  if (const conversation::Mount* mount = conversation::Mount::of(path)) {
    return forward(*this, *mount, address);
  }
  if (path.starts_with(api_prefix)) {
    return run_operation(*this, address, std::string(path.substr(api_prefix.size())));
  }
  if (path == "/mcp") {
    return serve_mcp(*this, address);
  }
  if (path == "/retrieval") {
    return run_operation(*this, address, "retrieval");
  }
  if (const auto asset = inspector_asset(path)) {
    return respond(200, asset->headers, std::string(asset->body));
  }
  if (path == "/healthz") {
    return respond(200, std::string(json_type), R"({"status":"ok"})");
  }
  if (path == "/metrics") {
    return serve_metrics(*this, address);
  }
  throw Refusal(404, "not_found",
                "There is nothing here. An OpenAI client's base URL ends in /v1, and that of an "
                "Anthropic, Azure, Bedrock, Gemini or Ollama client has no path.");
}

Task<> Session::answer_preflight() {
  if (!cors::allows(shared.settings.allowed_origins, request().headers)) {
    throw Refusal(403, "forbidden", "This web site is not among the server's allowed_origins.");
  }
  return respond(204, cors::preflight_lines(request().headers), "");
}

void Session::remove_ours(http::Headers& headers) const {
  headers.remove_own();
  if (!shared.settings.allowed_origins.empty()) {
    cors::remove_lines(headers);
  }
}

Task<> Session::invite_body() {
  if (!request().is_complete && http::same_name(request().headers["expect"], "100-continue")) {
    co_await client.write("HTTP/1.1 100 Continue\r\n\r\n");
  }
}

Task<std::string> Session::read_body(const Settings& settings) {
  Message& message = request();
  const std::size_t limit = settings.max_body();
  const auto require_within_limit = [&] {
    if (std::max<std::uint64_t>(message.content_length.value_or(0), message.body.size()) > limit) {
      throw Refusal(
          413, "limit_exceeded",
          fmt::format("The request is larger than the limit of {} MB. Raise it with {}.",
                      settings.max_body_mb,
                      settings.tenant.empty() ? "--max-body-mb" : "the tenant's max_body_mb"));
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
      fmt::format("{}TTP/1.1 {} {}\r\n{}{}", has_sent_ahead_ ? "" : "H", status, reason, headers,
                  cors::lines_for(shared.settings.allowed_origins, message.headers));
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
