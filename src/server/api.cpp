#include <fmt/format.h>

#include "adapters/dify_knowledge.hpp"
#include "adapters/mcp.hpp"
#include "adapters/openapi.hpp"
#include "adapters/operations.hpp"
#include "server/admission.hpp"
#include "server/waiting.hpp"

namespace nowline::server {
namespace {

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
    case ErrorCode::forbidden:
      return 403;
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

Task<> serve_metrics(Session& session, Address address) {
  const Admission admitted = co_await admit(session, address, Entrance::metrics);
  const bool sees_all = admitted.caller.may(ops::Scope::watch);
  if (!sees_all && !admitted.caller.may(ops::Scope::read)) {
    throw Refusal(403, "forbidden", "The metrics need a token with the scope read or watch.");
  }
  const Metrics& metrics = session.shared.metrics;
  const std::string text =
      sees_all ? metrics.text() : metrics.text_for(admitted.service.settings.tenant);
  co_await session.respond(200, "Content-Type: text/plain; version=0.0.4\r\n", text);
}

Task<> serve_mcp(Session& session, Address address) {
  const Admission admitted = co_await admit(session, address, Entrance::data);
  ops::Service& service = admitted.service;
  const http::Headers& headers = session.request().headers;
  if (session.request().method != "POST") {
    refuse_method("This server sends nothing unasked and has no sessions, so it takes only POST.");
  }

  const std::string body = co_await session.read_body(service.settings);
  adapters::McpReply reply;
  const std::function<void()> step = [&] {
    reply = adapters::answer_mcp(service, body, &headers, admitted.caller);
  };
  co_await off_thread(session.shared.operations.of(body.size()), step);
  const std::string type(reply.json.empty() ? "" : json_type);
  co_await session.respond(reply.http_status, type, reply.json);
}

Task<> run_operation(Session& session, Address address, std::string name) {
  // It is the same for all, whatever profile it is asked for.
  if (name == "openapi.json") {
    const std::string document = to_text(adapters::openapi_document(
        adapters::operations(),
        fmt::format("http://{}{}{}", session.request().headers["host"],
                    address.profile.empty() ? "" : "/p/", address.profile)));
    co_await session.respond(200, std::string(json_type), document);
    co_return;
  }

  std::optional<Admission> admitted;
  try {
    admitted.emplace(co_await admit(session, address, Entrance::data));
  } catch (Refusal& refusal) {
    // Dify registers an endpoint with a wrong key unless it is told 403.
    refusal.status = name == "retrieval" && refusal.status == 401 ? 403 : refusal.status;
    throw;
  }
  ops::Service& service = admitted->service;
  const ops::Caller& caller = admitted->caller;
  if (session.request().method != "POST") {
    refuse_method("An operation takes a POST with a JSON object.");
  }

  const std::string body = co_await session.read_body(service.settings);
  std::string reply;
  const std::function<void()> step = [&] {
    if (name == "retrieval") {
      caller.require(ops::Scope::read);
    }
    reply = name == "retrieval"
                ? adapters::dify_retrieval(service, body)
                : adapters::run(service, body.empty() ? "{}" : body, name, caller).json;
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
