#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "nowline/error.hpp"
#include "ops/setting_values.hpp"
#include "server/exchange.hpp"
#include "time/text.hpp"

// What a request to /v1 asks of nowline, from its path and headers.
namespace nowline::server {
namespace {

using conversation::Protocol;
using Purpose = ops::CallRequest::Purpose;

struct Route {
  std::string_view path;
  const Protocol& (*protocol)();
  Purpose purpose;
};

constexpr std::array<Route, 5> routes = {{
    {"/chat/completions", Protocol::openai_chat, Purpose::answer},
    {"/responses", Protocol::openai_responses, Purpose::answer},
    {"/responses/input_tokens", Protocol::openai_responses, Purpose::count_tokens},
    {"/messages", Protocol::anthropic, Purpose::answer},
    {"/messages/count_tokens", Protocol::anthropic, Purpose::count_tokens},
}};

// Whose upstream, and whose error format, a path that we do not read belongs to.
const Protocol& protocol_of(const Message& request, std::string_view path) {
  if (request.headers.has("anthropic-version") || path.starts_with("/messages")) {
    return Protocol::anthropic();
  }
  return path.starts_with("/responses") || path.starts_with("/conversations")
             ? Protocol::openai_responses()
             : Protocol::openai_chat();
}

// Reads a header if it is there, and names it in any complaint.
template <class Read>
void read_header(const Headers& headers, std::string_view name, const Read& read) {
  try {
    if (const std::string_view value = headers[name]; !value.empty()) {
      read(value);
    }
  } catch (const Error& error) {
    throw Refusal(400, name_of(error.code()), fmt::format("{}: {}", name, error.what()));
  }
}

ops::CallRequest read_call(const Session& session, const Message& request, const Route& route,
                           const std::string& zone_in_path) {
  const ops::Settings& settings = session.shared.service.settings;
  const Headers& headers = request.headers;
  const Instant received_at = session.shared.service.clock.now();

  Instant as_of = settings.now.value_or(received_at);
  read_header(headers, "x-nowline-as-of", [&](std::string_view value) {
    if (!settings.server.allow_as_of) {
      throw Error(ErrorCode::invalid_as_of,
                  "This server does not let a request freeze time. Start it with --allow-as-of.");
    }
    as_of = parse_instant(value);
  });
  Zone zone =
      zone_in_path.empty() ? settings.zone.value_or(Zone::utc()) : Zone::parse(zone_in_path);
  read_header(headers, "x-nowline-time-zone",
              [&](std::string_view value) { zone = Zone::parse(value); });

  ops::CallRequest call{.protocol = &route.protocol(),
                        .context = {as_of, zone},
                        .received_at = received_at,
                        .policy = settings.policy,
                        .purpose = route.purpose,
                        .check = settings.check,
                        .conversation = std::string(headers["x-nowline-conversation"]),
                        .collection = std::string(headers["x-nowline-collection"])};
  if (!call.collection.empty()) {
    require_access(session.shared, headers);
  }
  call.credential =
      fmt::format("{}\n{}\n{}", headers["authorization"], headers["x-api-key"], headers["api-key"]);
  read_header(headers, "x-nowline-locale",
              [&](std::string_view value) { call.policy.locale = Locale::parse(value); });
  read_header(headers, "x-nowline-check",
              [&](std::string_view value) { call.check = ops::check_mode_named(value); });
  read_header(headers, "x-nowline-enabled", [&](std::string_view value) {
    call.purpose = ops::on_or_off(value) ? call.purpose : Purpose::pass_through;
  });
  return call;
}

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
  const Upstream* upstream = session.shared.upstreams.choose(protocol.name(), {});
  if (upstream == nullptr) {
    throw no_upstream();
  }
  if (same_name(session.request().headers["upgrade"], "websocket")) {
    throw Refusal(
        501, "not_implemented",
        "nowline does not carry WebSocket connections. Connect to the provider directly.");
  }
  Proxy proxy(session, *upstream, path, query);
  co_await proxy.send_as_it_comes();
  co_await proxy.relay_reply({});
}

}  // namespace

Task<> forward(Session& session, std::string zone, std::string path, std::string query) {
  const Message& request = session.request();
  const auto* route =
      request.method == "POST" ? std::ranges::find(routes, path, &Route::path) : routes.end();
  const Protocol& protocol = route != routes.end() ? route->protocol() : protocol_of(request, path);
  try {
    require_within_base(path);
    if (route == routes.end()) {
      co_await pass_through(session, protocol, path, query);
      co_return;
    }
    std::string body = co_await session.read_body();
    ops::CallRequest call = read_call(session, request, *route, zone);
    call.body = std::move(body);
    Exchange exchange(session, path, query);
    co_await exchange.run(std::move(call));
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
