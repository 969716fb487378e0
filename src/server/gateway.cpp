#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "call/unread.hpp"
#include "conversation/protocols/unread.hpp"
#include "nowline/error.hpp"
#include "server/exchange.hpp"
#include "server/report.hpp"
#include "text/text.hpp"

// What a request to a provider's API asks of nowline, from its path and headers.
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

Task<> record_unread(Shared& shared, const Destination& destination, int status) {
  const Instant now = shared.service.clock.now();
  const audit::Record record =
      call::record_of_unread(destination.settings, now, destination.path, status);
  report_call(shared, record, {});
  call::Batch batch{.received_at = now};
  batch.records.push_back(record.stored(now));
  store::Deadline deadline(shared.settings.store_deadline_ms);
  co_await save_batch(shared, std::move(batch), deadline, record.id);
}

Task<> pass_through(Session& session, const Destination& destination) {
  // With this status, clients such as Codex go on over HTTP.
  if (http::same_name(session.request().headers["upgrade"], "websocket")) {
    throw Refusal(426, "not_implemented",
                  "nowline does not carry WebSocket connections. Use HTTP, or connect to the "
                  "provider directly.");
  }
  Proxy proxy(session, destination, {});
  const std::string beginning = co_await proxy.send_as_it_comes(conversation::telling_bytes);
  const bool is_upload = session.request().headers["content-type"].starts_with("multipart/");
  if (session.request().method == "POST" && !is_upload &&
      conversation::looks_like_model_call(destination.path, beginning)) {
    co_await record_unread(session.shared, destination, proxy.reply().status);
  }
  co_await proxy.relay_reply();
}

}  // namespace

Task<> forward(Session& session, const conversation::Mount& mount, Address address) {
  const Message& request = session.request();
  const std::string_view path = std::string_view(address.path).substr(mount.prefix.size());
  const auto route = request.method == "POST"
                         ? Protocol::route_of(path, !mount.is_usual())
                         : (request.method == "GET" ? Protocol::collecting(path) : std::nullopt);
  const Protocol* named = route ? route->protocol : mount.protocol;
  const Protocol& protocol =
      named != nullptr ? *named : Protocol::of_request(path, request.headers);
  try {
    require_within_base(address.path);
    ops::Service& service = service_for(session, address);
    const Destination destination{service.settings, mount, protocol, address.path, address.query};
    if (!route) {
      co_await pass_through(session, destination);
      co_return;
    }
    std::string body = co_await session.read_body();
    auto asked = call::Request::read(service.settings, service.clock.now(), *route, request.headers,
                                     address.zone);
    const std::optional<Refusal> denial = denial_of(session.shared, request.headers);
    if (denial && !asked.collection.empty()) {
      throw Refusal(*denial);
    }
    asked.may_read_passages = !denial;
    asked.cache = &service.storage->cache;
    asked.has_first_format = session.shared.service.store.has_first_format();
    asked.add_credential(protocol.key_field.empty() ? "" : address.field(protocol.key_field));
    asked.body = std::move(body);
    Exchange exchange(session, service, std::move(asked), destination);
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
