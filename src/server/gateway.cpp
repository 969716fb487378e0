#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "nowline/error.hpp"
#include "server/exchange.hpp"
#include "text/text.hpp"

// What a request to /v1 asks of nowline, from its path and headers.
namespace nowline::server {
namespace {

using conversation::Protocol;

// The upstream's base URL is the limit of what a client can reach.
void require_within_base(const std::string& path) {
  std::string decoded = percent_decoded(path);
  std::ranges::replace(decoded, '\\', '/');
  const auto segments = text::split(decoded, '/');
  if (std::ranges::find(segments, "..") != segments.end()) {
    throw Refusal(400, "invalid_request", "A path may not hold \"..\".");
  }
}

Task<> pass_through(Session& session, const Protocol& protocol, const std::string& path,
                    const std::string& query) {
  Proxy proxy(session, protocol, {}, path, query);
  if (http::same_name(session.request().headers["upgrade"], "websocket")) {
    throw Refusal(
        501, "not_implemented",
        "nowline does not carry WebSocket connections. Connect to the provider directly.");
  }
  co_await proxy.send_as_it_comes();
  co_await proxy.relay_reply();
}

}  // namespace

Task<> forward(Session& session, std::string zone, std::string path, std::string query) {
  const Message& request = session.request();
  const auto route = request.method == "POST" ? Protocol::route_of(path, false) : std::nullopt;
  const Protocol& protocol = route ? *route->protocol : Protocol::of_request(path, request.headers);
  try {
    require_within_base(path);
    if (!route) {
      co_await pass_through(session, protocol, path, query);
      co_return;
    }
    std::string body = co_await session.read_body();
    const Shared& shared = session.shared;
    auto asked = call::Request::read(shared.settings, shared.service.clock.now(), *route,
                                     request.headers, zone);
    const std::optional<Refusal> denial = denial_of(shared, request.headers);
    if (denial && !asked.collection.empty()) {
      throw Refusal(*denial);
    }
    asked.may_read_passages = !denial;
    asked.body = std::move(body);
    Exchange exchange(session, std::move(asked), path, query);
    co_await exchange.run();
  } catch (Refusal& refusal) {
    refusal.protocol = &protocol;
    throw;
  } catch (const Error& error) {
    Refusal refusal(400, name_of(error.code()), error.what());
    refusal.protocol = &protocol;
    throw Refusal(refusal);
  }
}

}  // namespace nowline::server
