#include "server/exchange.hpp"

#include <fmt/format.h>

#include "http/inflater.hpp"
#include "nowline/error.hpp"
#include "text/text.hpp"

namespace nowline::server {
namespace {

using Purpose = ops::CallRequest::Purpose;

// Up to this size, preparing takes less time than handing it to another thread would.
constexpr std::size_t small_body = std::size_t{64} << 10U;

bool is_compressed(const Message& reply) {
  return http::Inflater::reads(reply.headers["content-encoding"]);
}

bool is_readable(const Message& reply) {
  const std::string_view encoding = reply.headers["content-encoding"];
  return reply.status == 200 &&
         (encoding.empty() || http::same_name(encoding, "identity") || is_compressed(reply));
}

}  // namespace

Task<> Exchange::run(ops::CallRequest request) {
  const conversation::Protocol& protocol = *request.protocol;
  is_read_ = request.purpose == Purpose::answer;
  recorded_ = request.purpose == Purpose::count_tokens;
  co_await prepare(std::move(request));

  std::optional<Refusal> refusal;
  try {
    const Upstream* upstream = session_.shared.upstreams.choose(protocol, call_->record().model);
    if (upstream == nullptr) {
      throw no_upstream();
    }
    Proxy proxy(session_, *upstream, path_, query_);
    co_await forward(proxy);
    co_return;
  } catch (const Refusal& refused) {
    refusal = refused;
  } catch (const TransportError&) {
    session_.client_left = true;
    refusal.emplace(client_closed_request, "client_left",
                    "The client left, so the upstream request was cancelled.");
  }

  // The client may keep the part of a stream that it got, so the ledger does too.
  session_.upstream.reset();
  call_->finish_stream();
  call_->add_failure(refusal->what());
  co_await record(refusal->status);
  refusal->headers = own_headers("skipped");
  throw *std::move(refusal);
}

Task<> Exchange::prepare(ops::CallRequest request) {
  Shared& shared = session_.shared;
  const auto began = steady_clock::now();
  const bool quick = shared.service.store.is_local() && request.body.size() <= small_body &&
                     request.collection.empty();
  const std::function<void()> step = [&] {
    call_ = std::make_unique<ops::Call>(shared.service, std::move(request));
  };
  if (quick) {
    step();
  } else {
    co_await session_.off_thread(step);
  }
  preparing_ = steady_clock::now() - began;

  for (const std::string& failure : call_->record().failures) {
    shared.metrics.count_failure(call_->record().gave_time() ? "store" : "prepare");
    shared.log.write(Log::Level::error, "prepare_failed",
                     {{"id", call_->record().id}, {"message", failure}});
  }
}

Task<> Exchange::forward(Proxy& proxy) {
  co_await proxy.send(request_headers(), call_->body());
  const Message& reply = proxy.reply();
  const bool readable = is_read_ && is_readable(reply);
  if (readable && text::lower(reply.headers["content-type"]).starts_with("text/event-stream")) {
    co_await answer_streamed(proxy);
    co_return;
  }

  bool whole = false;
  if (readable) {
    whole = co_await proxy.read_reply(limit());
  }
  if (whole) {
    co_await answer_whole(proxy);
  } else {
    co_await record(reply.status);
    co_await proxy.relay_reply(own_headers("skipped"));
  }
}

Task<> Exchange::answer_whole(Proxy& proxy) {
  Message reply = proxy.take_reply();
  std::optional<std::string> edited = call_->read_reply(readable_body(reply));
  if (call_->begin_retry()) {
    const bool replaced = co_await retry(proxy, reply);
    edited = replaced ? call_->read_reply(readable_body(reply))
                      : call_->abandon_retry(readable_body(reply));
  }
  co_await record(reply.status);

  const std::string& body = edited ? *edited : reply.body;
  const std::string headers =
      edited ? forwarded(reply.headers, {"content-encoding"}) : forwarded(reply.headers);
  const std::string head =
      session_.head(reply.status, reply.reason,
                    headers + own_headers(name_of(call_->record().check)), body.size());
  co_await session_.client.write(head, body);
}

Task<bool> Exchange::retry(Proxy& proxy, Message& reply) {
  try {
    // With the first request's key, a provider would only repeat its first reply.
    co_await proxy.send(request_headers(true), call_->body());
    const bool whole = co_await proxy.read_reply(limit());
    if (whole && is_readable(proxy.reply())) {
      reply = proxy.take_reply();
      co_return true;
    }
    call_->add_failure(fmt::format("The retry was answered with {}.", proxy.reply().status));
  } catch (const Refusal& refusal) {
    call_->add_failure(refusal.what());
  }
  session_.upstream.reset();
  co_return false;
}

Task<> Exchange::answer_streamed(Proxy& proxy) {
  Message& reply = proxy.reply();
  const auto inflater = is_compressed(reply) ? std::make_unique<http::Inflater>() : nullptr;
  const std::string head = session_.head(reply.status, reply.reason,
                                         forwarded(reply.headers, {"content-encoding"}) +
                                             own_headers(call_->checks() ? "pending" : "skipped"),
                                         std::nullopt);
  co_await session_.client.write(head);

  do {
    co_await proxy.read_more();
    std::string bytes;
    try {
      bytes = call_->relay(inflater ? inflater->inflate(reply.body, limit()) : reply.body);
    } catch (const Error& error) {
      proxy.fail(TransportError(error.what()));
    }
    reply.body.clear();
    bytes += reply.is_complete ? call_->finish_stream() : "";

    if (reply.is_complete || call_->stream_has_ended()) {
      co_await record(reply.status);
    }
    co_await store(call_->take_entries());
    if (!bytes.empty()) {
      co_await session_.send_piece(bytes);
    }
  } while (!reply.is_complete);

  proxy.release();
  co_await session_.send_piece({});
}

Task<> Exchange::store(store::Batch batch) {
  const std::string failure = co_await session_.store(std::move(batch));
  if (!failure.empty()) {
    session_.shared.metrics.count_failure("store");
    session_.shared.log.write(Log::Level::error, "store_failed",
                              {{"id", call_->record().id}, {"message", failure}});
  }
}

Task<> Exchange::record(int status) {
  if (!std::exchange(recorded_, true)) {
    co_await store(call_->close(status));
    report();
  }
}

void Exchange::report() const {
  Shared& shared = session_.shared;
  const audit::Record& record = call_->record();
  shared.metrics.count_call(record, preparing_);

  if (record.clock_in_prompt && !shared.warned_of_clock.exchange(true)) {
    shared.log.write(Log::Level::warning, "clock_in_prompt",
                     {{"id", record.id},
                      {"message",
                       "The application's system prompt holds a clock time, which defeats the "
                       "prompt cache. Remove it, or set move_clock_time. This is said once."}});
  }
  if (record.stale_today_in_prompt && !shared.warned_of_stale_today.exchange(true)) {
    shared.log.write(Log::Level::warning, "stale_today_in_prompt",
                     {{"id", record.id},
                      {"message",
                       "The application's system prompt names another day as today. Remove it: the "
                       "note gives the date. This is said once."}});
  }
  if (const auto level = record.findings.empty() ? Log::Level::debug : Log::Level::info;
      shared.log.wants(level)) {
    shared.log.write(level, "request",
                     {{"id", record.id},
                      {"as_of", format_instant(record.as_of)},
                      {"time_zone", record.time_zone.text},
                      {"model", record.model},
                      {"status", std::to_string(record.status.value_or(0))},
                      {"check", name_of(record.check)},
                      {"verdict", name_of(record.verdict)}});
  }
}

std::string Exchange::request_headers(bool is_retry) const {
  const http::Headers& headers = session_.request().headers;
  if (!is_read_ && call_->beta().empty()) {
    return forwarded(headers);
  }
  const std::string_view betas = headers["anthropic-beta"];
  const bool adds_beta =
      !call_->beta().empty() && betas.find(call_->beta()) == std::string_view::npos;
  std::string lines = forwarded(headers, {"accept-encoding", is_retry ? "idempotency-key" : "",
                                          adds_beta ? "anthropic-beta" : ""});

  // We have to read the reply, so of the encodings that the client takes we ask only for gzip.
  lines += headers["accept-encoding"].find("gzip") == std::string_view::npos
               ? "Accept-Encoding: identity\r\n"
               : "Accept-Encoding: gzip\r\n";
  if (adds_beta) {
    lines +=
        fmt::format("anthropic-beta: {}{}{}\r\n", betas, betas.empty() ? "" : ",", call_->beta());
  }
  return lines;
}

std::string Exchange::own_headers(std::string_view check) const {
  const audit::Record& record = call_->record();
  return fmt::format("x-nowline-id: {}\r\nx-nowline-as-of: {}\r\nx-nowline-check: {}\r\n",
                     record.id, format_instant(record.as_of), check);
}

// Empty if it cannot be had, in which case the reply goes to the client unchecked.
std::string Exchange::readable_body(const Message& reply) {
  try {
    return is_compressed(reply) ? http::Inflater().inflate(reply.body, limit()) : reply.body;
  } catch (const Error& error) {
    call_->add_failure(fmt::format("The reply went unchecked: {}.", error.what()));
    return {};
  }
}

std::size_t Exchange::limit() const {
  return static_cast<std::size_t>(session_.shared.settings.max_body_mb) << 20U;
}

}  // namespace nowline::server
