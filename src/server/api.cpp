#include <fmt/format.h>
#include <openssl/crypto.h>

#include "adapters/dify_knowledge.hpp"
#include "adapters/mcp.hpp"
#include "adapters/openapi.hpp"
#include "adapters/operations.hpp"
#include "server/session.hpp"
#include "server/waiting.hpp"
#include "text/digest.hpp"
#include "text/text.hpp"

namespace nowline::server {
namespace {

bool has_token(const http::Headers& headers, const std::string& token) {
  const Digest given = Digest::of({headers.has("x-nowline-token")
                                       ? "Bearer " + std::string(headers["x-nowline-token"])
                                       : std::string(headers["authorization"])});
  const Digest expected = Digest::of({"Bearer " + token});
  return CRYPTO_memcmp(given.bytes.data(), expected.bytes.data(), given.bytes.size()) == 0;
}

bool is_local_name(std::string_view host_header) {
  const std::string host = text::lower(host_header.substr(
      0, host_header.starts_with('[') ? host_header.find(']') + 1 : host_header.find(':')));
  boost::system::error_code error;
  const auto address =
      asio::ip::make_address(host.starts_with('[') ? host.substr(1, host.size() - 2) : host, error);
  return host == "localhost" || (!error && address.is_loopback());
}

[[noreturn]] void refuse_method(const std::string& message) {
  Refusal refusal(405, "method_not_allowed", message);
  refusal.headers = "Allow: POST\r\n";
  throw Refusal(refusal);
}

int status_of(ErrorCode code) {
  switch (code) {
    case ErrorCode::unknown_operation:
    case ErrorCode::not_found:
      return 404;
    case ErrorCode::limit_exceeded:
      return 413;
    case ErrorCode::refused_value:
      return 422;
    case ErrorCode::upstream_failed:
      return 502;
    case ErrorCode::store_failed:
      return 503;
    default:
      return 400;
  }
}

}  // namespace

// With no token, only a program on this machine gets in. A web page that the operator has open is
// kept out by its origin or, if it has made its own name point here, by that name.
std::optional<Refusal> denial_of(const Shared& shared, const http::Headers& headers) {
  if (!shared.settings.token.empty()) {
    if (!has_token(headers, shared.settings.token)) {
      return Refusal(401, "unauthorized",
                     "This route needs the server's token. Send it as Authorization: Bearer TOKEN, "
                     "or beside a provider's key as x-nowline-token.");
    }
    return std::nullopt;
  }
  if (!shared.listens_on_loopback) {
    return Refusal(403, "forbidden",
                   "The server listens beyond loopback, so this route needs a token. Start it with "
                   "NOWLINE_TOKEN set.");
  }
  if (!is_local_name(headers["host"])) {
    return Refusal(403, "forbidden",
                   "With no token, this route answers only at localhost or a loopback address.");
  }
  const std::string_view site = headers["sec-fetch-site"];
  const bool foreign_origin =
      headers.has("origin") && headers["origin"] != "http://" + std::string(headers["host"]);
  if (foreign_origin || site == "cross-site" || site == "same-site") {
    return Refusal(403, "forbidden",
                   "With no token, this route refuses requests from other web sites.");
  }
  return std::nullopt;
}

Task<> serve_mcp(Session& session, ops::Service& service) {
  const http::Headers& headers = session.request().headers;
  if (const auto denial = denial_of(session.shared, headers)) {
    throw Refusal(*denial);
  }
  if (session.request().method != "POST") {
    refuse_method("This server sends nothing unasked and has no sessions, so it takes only POST.");
  }

  const std::string body = co_await session.read_body();
  adapters::McpReply reply;
  const std::function<void()> step = [&] { reply = adapters::answer_mcp(service, body, &headers); };
  co_await off_thread(session.shared.operations.of(body.size()), step);
  const std::string type(reply.json.empty() ? "" : json_type);
  co_await session.respond(reply.http_status, type, reply.json);
}

Task<> run_operation(Session& session, ops::Service& service, std::string name) {
  if (name == "openapi.json") {
    const std::string document = to_text(adapters::openapi_document(
        adapters::operations(),
        fmt::format("http://{}{}{}", session.request().headers["host"],
                    service.settings.profile.empty() ? "" : "/p/", service.settings.profile)));
    co_await session.respond(200, std::string(json_type), document);
    co_return;
  }

  if (auto denial = denial_of(session.shared, session.request().headers)) {
    // Dify registers an endpoint with a wrong key unless it is told 403.
    denial->status = name == "retrieval" ? 403 : denial->status;
    throw Refusal(*denial);
  }
  if (session.request().method != "POST") {
    refuse_method("An operation takes a POST with a JSON object.");
  }

  const std::string body = co_await session.read_body();
  std::string reply;
  const std::function<void()> step = [&] {
    reply = name == "retrieval" ? adapters::dify_retrieval(service, body)
                                : adapters::run(service, body.empty() ? "{}" : body, name).json;
  };
  int status = 200;
  try {
    co_await off_thread(session.shared.operations.of(body.size()), step);
  } catch (const Error& error) {
    status = status_of(error.code());
    reply = ops::error_text(error);
    session.shared.metrics.count_refusal(status);
  }
  co_await session.respond(status, std::string(json_type), std::move(reply));
}

}  // namespace nowline::server
