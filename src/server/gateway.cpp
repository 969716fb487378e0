#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "call/unread.hpp"
#include "conversation/credential.hpp"
#include "conversation/protocols/batches.hpp"
#include "conversation/protocols/unread.hpp"
#include "nowline/error.hpp"
#include "ops/batches.hpp"
#include "server/admission.hpp"
#include "server/exchange.hpp"
#include "server/report.hpp"
#include "server/waiting.hpp"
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

bool is_unread_call(const Message& request, std::string_view path, std::string_view beginning) {
  return request.method == "POST" && (request.headers["content-type"].starts_with("multipart/")
                                          ? conversation::BatchItems::begins_file(beginning)
                                          : conversation::looks_like_model_call(path, beginning));
}

// For a request that has been sent as it came.
Task<> relay_unread(Session& session, ops::Service& service, const Destination& destination,
                    Proxy& proxy, std::string_view beginning) {
  Shared& shared = session.shared;
  if (is_unread_call(session.request(), destination.path, beginning)) {
    const Instant now = shared.service.clock.now();
    const audit::Record record =
        call::record_of_unread(destination.settings, now, destination.path, proxy.reply().status);
    report_call(shared, service.settings.tenant, record, {});
    call::Batch batch{.received_at = now};
    batch.records.push_back(record.stored(now));
    store::Deadline deadline(shared.settings.store_deadline_ms);
    co_await save_batch(shared, service.store, std::move(batch), deadline, record.id);
  }
  co_await proxy.relay_reply();
}

Task<> pass_through(Session& session, ops::Service& service, const Destination& destination) {
  // With this status, clients such as Codex go on over HTTP.
  if (http::same_name(session.request().headers["upgrade"], "websocket")) {
    throw Refusal(426, "not_implemented",
                  "nowline does not carry WebSocket connections. Use HTTP, or connect to the "
                  "provider directly.");
  }
  Proxy proxy(session, destination, {});
  const std::string beginning = co_await proxy.send_as_it_comes(conversation::telling_bytes);
  co_await relay_unread(session, service, destination, proxy, beginning);
}

// The signature needs all of the body first.
Task<> pass_signed(Session& session, ops::Service& service, const Destination& destination,
                   std::string_view body) {
  Proxy proxy(session, destination, {});
  http::Headers headers = session.request().headers;
  headers.remove_own();
  const std::array sent = {body};
  co_await proxy.send(headers, sent);
  co_await relay_unread(session, service, destination, proxy,
                        body.substr(0, conversation::telling_bytes));
}

call::Request request_of(Session& session, const Admission& admitted, const Address& address,
                         const Protocol::Route& route) {
  ops::Service& service = admitted.service;
  auto asked = call::Request::read(service.settings, service.clock.now(), route,
                                   session.request().headers, address.zone);
  if (!asked.collection.empty()) {
    if (admitted.denial) {
      throw Refusal(*admitted.denial);
    }
    admitted.caller.require(ops::Scope::read);
  }
  asked.may_read_passages = admitted.caller.may(ops::Scope::read);
  asked.cache = service.storage->cache.get();
  asked.has_first_format = service.store.has_first_format();
  const std::string_view key_field = route.protocol->key_field;
  asked.add_credential(key_field.empty() ? "" : address.field(key_field));
  return asked;
}

// An upload that is too large to hold, or of no stated size, goes through as it comes.
bool may_be_batch(const Message& request, std::string_view path, const Settings& settings) {
  return request.method == "POST" && conversation::BatchItems::may_be_at(path) &&
         request.content_length.value_or(settings.max_body() + 1) <= settings.max_body();
}

Task<> submit_batch(Session& session, const Admission& admitted, const Address& address,
                    const Destination& destination) {
  Shared& shared = session.shared;
  ops::Service& service = admitted.service;
  Proxy proxy(session, destination, {});
  const std::string body = co_await session.read_body(service.settings);
  const call::Request usual = request_of(session, admitted, address, {&destination.protocol});

  ops::NotedBatch noted;
  const std::function<void()> step = [&] {
    try {
      noted = ops::note_batch(service, body, usual, [&](const audit::Record& record) {
        report_call(shared, service.settings.tenant, record, {});
      });
    } catch (const std::exception& error) {
      noted = {.failure = error.what()};
    }
  };
  if (usual.purpose != call::Purpose::pass_through) {
    co_await off_thread(shared.operations.of(body.size()), step);
  }
  if (!noted.failure.empty()) {
    shared.metrics.count_failure(noted.body ? "store" : "prepare");
    shared.log.write(Log::Level::error, "prepare_failed",
                     {{"tenant", service.settings.tenant}, {"message", noted.failure}});
  }
  const std::array<std::string_view, 1> sent = {noted.body ? *noted.body : body};
  co_await proxy.send(usual.headers, sent);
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
    // Before any header that it covers is taken out.
    std::optional<AwsSignature> signature;
    if (mount.protocol != nullptr && conversation::signs_body(request.headers["authorization"])) {
      signature.emplace(session.request());
    }
    const Admission admitted = co_await admit(session, address, Entrance::call);
    admitted.caller.require(ops::Scope::call);
    ops::Service& service = admitted.service;
    const Destination destination{service.settings, mount,
                                  protocol,         address.path,
                                  address.query,    signature ? &*signature : nullptr};
    if (!route && !signature) {
      auto other = may_be_batch(request, path, service.settings)
                       ? submit_batch(session, admitted, address, destination)
                       : pass_through(session, service, destination);
      co_await std::move(other);
      co_return;
    }
    std::string body = co_await session.read_body(service.settings);
    if (signature) {
      signature->verify(body);
    }
    if (!route) {
      co_await pass_signed(session, service, destination, body);
      co_return;
    }
    call::Request asked = request_of(session, admitted, address, *route);
    asked.body = std::move(body);
    Exchange exchange(session, service, std::move(asked), destination);
    co_await exchange.run();
  } catch (Refusal& refusal) {
    refusal.protocol = &protocol;
    throw;
  } catch (const Error& error) {
    Refusal refusal(error.code() == ErrorCode::forbidden ? 403 : 400, name_of(error.code()),
                    error.what());
    refusal.protocol = &protocol;
    throw Refusal(refusal);
  }
}

}  // namespace nowline::server
