#include "server/exchange.hpp"

#include "ops/local_driver.hpp"
#include "server/span.hpp"
#include "server/waiting.hpp"

namespace nowline::server {

using call::Need;

Task<> Exchange::run() {
  for (Need need = call_.need(); need != Need::nothing; need = call_.need()) {
    if (need == Need::work && call_.cost() <= Shared::trifling_cost) {
      call_.work();
      continue;
    }
    try {
      co_await serve(need);
    } catch (const Refusal& refusal) {
      refusal_ = refusal;
      call_.on_break(refusal.status, refusal.what());
    } catch (const TransportError&) {
      session_.client_left = true;
      refusal_ = departure();
      call_.on_break(refusal_->status, refusal_->what());
    }
  }

  if (call_.is_broken()) {
    if (!refusal_) {
      shared_.metrics.count_failure("upstream");
      shared_.log.write(Log::Level::error, "upstream_failed",
                        {{"message", call_.record().failures.back()}});
    }
    Refusal refusal = refusal_.value_or(
        Refusal(call::upstream_broke, "upstream_unreachable", call_.record().failures.back()));
    refusal.headers = call_.own_headers().forwarded();
    throw Refusal(refusal);
  }
}

Task<> Exchange::serve(Need need) {
  switch (need) {
    case Need::entries:
      return look_up();
    case Need::passages:
      return retrieve();
    case Need::send:
      return send();
    case Need::bytes:
      return receive();
    case Need::save:
      return save();
    case Need::deliver:
      return deliver();
    default:
      return off_thread(shared_.calls.of(call_.cost()), [this] { call_.work(); });
  }
}

Task<> Exchange::look_up() {
  using conversation::Found;
  const auto start = [this](const std::function<void(Found)>& done) {
    shared_.service.store.find(call_.take_lookup(), deadline_, done);
  };
  std::optional<Found> found;
  if (call_.cost() > Shared::trifling_cost && shared_.service.store.database().is_local()) {
    const std::function<void()> step = [&] {
      start([&found](Found all) { found = std::move(all); });
    };
    co_await off_thread(shared_.calls.of(call_.cost()), step);
  } else {
    found = co_await await_within<Found>(deadline_, start);
  }
  call_.on_entries(
      std::move(found).value_or(Found{.failure = std::string(store::Deadline::missed)}));
}

Task<> Exchange::retrieve() {
  // A search makes many round trips, and may wait for an embedding too.
  constexpr int deadlines = 12;
  store::Deadline deadline(deadlines * shared_.settings.store_deadline_ms);
  const auto start = [&](const std::function<void(ops::Retrieved)>& done) {
    shared_.operations.of(0).post([done, search = ops::search_for(call_, service_),
                                   until = steady_clock::now() + deadline.left] {
      if (steady_clock::now() < until) {
        done(search());
      }
    });
  };
  const auto retrieved = co_await await_within<ops::Retrieved>(deadline, start);
  retrieved.value_or(ops::Retrieved{.failure = "The search took too long."}).give_to(call_);
}

Task<> Exchange::send() {
  const audit::Record& record = call_.record();
  if (!proxy_) {
    preparing_ = steady_clock::now() - began_;
    for (const std::string& failure : record.failures) {
      shared_.metrics.count_failure(record.gave_time() ? "store" : "prepare");
      shared_.log.write(Log::Level::error, "prepare_failed",
                        {{"id", record.id}, {"message", failure}});
    }
    proxy_.emplace(session_, destination_, record.model);
  }

  http::Headers headers = call_.request_headers();
  if (call_.request().purpose == call::Purpose::answer) {
    // We have to read the reply, so of the encodings that the client takes we ask only for gzip.
    const bool takes_gzip = headers["accept-encoding"].find("gzip") != std::string_view::npos;
    headers.set("Accept-Encoding", takes_gzip ? "gzip" : "identity");
  }
  co_await proxy_->send(headers.forwarded(), call_.take_body());
  const Message& reply = proxy_->reply();
  call::Head head{reply.status, reply.reason, reply.headers, reply.content_length};
  session_.remove_ours(head.headers);
  call_.on_head(std::move(head));
}

Task<> Exchange::receive() {
  Proxy& proxy = proxy_.value();
  if (proxy.reply().body.empty()) {
    co_await proxy.read_more();
  }
  const bool is_last = proxy.reply().is_complete;
  call_.on_bytes(proxy.reply().body, is_last);
  proxy.reply().body.clear();
  if (is_last) {
    proxy.release();
  }
}

Task<> Exchange::save() {
  store::Store& store = shared_.service.store;
  call::Batch batch = call_.take_batch();
  const bool has_record = !batch.records.empty();
  if (call_.is_broken()) {
    session_.upstream.reset();
  }
  const auto start = [&](const store::Outbox::Done& done) { store.save(std::move(batch), done); };
  const std::optional<std::string> failure = co_await await_within<std::string>(deadline_, start);
  if (failure != "") {
    store.leave_for_later();
    shared_.metrics.count_failure("store");
    shared_.log.write(Log::Level::error, "store_failed",
                      {{"id", call_.record().id},
                       {"message", failure.value_or(std::string(store::Deadline::missed))}});
  }
  if (has_record) {
    report();
  }
}

Task<> Exchange::deliver() {
  const call::Delivery delivery = call_.take_delivery();
  const std::optional<call::Head>& head = delivery.head;
  std::string lines;
  if (head) {
    lines = session_.head(head->status, head->reason, head->headers.forwarded(), head->length);
  }
  co_await session_.send(lines, delivery.bytes, delivery.is_last);
}

void Exchange::warn_once() const {
  const audit::Record& record = call_.record();
  const auto warn = [&](bool applies, std::atomic<bool>& has_warned, std::string_view event,
                        std::string_view message) {
    if (applies && !has_warned.exchange(true)) {
      shared_.log.write(
          Log::Level::warning, event,
          {{"id", record.id}, {"message", fmt::format("{} This is said once.", message)}});
    }
  };
  warn(record.clock_in_prompt, shared_.warned_of_clock, "clock_in_prompt",
       "The application's system prompt holds a clock time, which defeats the prompt cache. Remove "
       "it, or set move_clock_time.");
  warn(record.stale_today_in_prompt.has_value(), shared_.warned_of_stale_today,
       "stale_today_in_prompt",
       "The application's system prompt names another day as today. Remove it: the note gives the "
       "date.");
  for (const std::string& warning : call_.request().warnings) {
    warn(true, shared_.warned_of_bad_zone, "invalid_time_zone", warning);
  }
  warn(record.gave_time() && !call_.request().knows_zone() && call_.request().warnings.empty(),
       shared_.warned_of_no_zone, "time_zone_unknown",
       "The user's time zone is unknown, so notes and checks leave out all that depends on it, "
       "such as tomorrow. Set one with --tz, the header x-nowline-time-zone, or /tz/ZONE in the "
       "base URL.");
}

void Exchange::report() const {
  const audit::Record& record = call_.record();
  shared_.metrics.count_call(record, preparing_);
  if (shared_.spans) {
    const std::string_view provider = destination_.mount.provider;
    shared_.spans->add(
        encoded_span({call_, provider.empty() ? destination_.protocol.provider : provider,
                      proxy_ ? &proxy_->url() : nullptr, steady_clock::now() - began_}));
  }
  warn_once();
  if (const auto level = record.findings.empty() ? Log::Level::debug : Log::Level::info;
      shared_.log.wants(level)) {
    shared_.log.write(level, "request",
                      {{"id", record.id},
                       {"as_of", format_instant(record.as_of)},
                       {"time_zone", record.time_zone.text},
                       {"profile", record.profile},
                       {"model", record.model},
                       {"status", std::to_string(record.status.value_or(0))},
                       {"check", name_of(record.check)},
                       {"verdict", name_of(record.verdict)}});
  }
}

}  // namespace nowline::server
