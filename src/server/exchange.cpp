#include "server/exchange.hpp"

#include "ops/local_driver.hpp"
#include "server/report.hpp"
#include "server/span.hpp"
#include "server/waiting.hpp"

namespace nowline::server {

using call::Need;

Task<> Exchange::run() {
  for (Need need = call_.need(); need != Need::nothing; need = call_.need()) {
    if (is_own_work(need) && call_.cost() <= Shared::trifling_cost) {
      work();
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

// A file answers at once, so to look in it is work like any other.
bool Exchange::is_own_work(Need need) const {
  return need == Need::work || (need == Need::entries && service_.store.database().is_local());
}

void Exchange::work() {
  if (call_.need() == Need::work) {
    call_.work();
  } else {
    service_.store.find(call_.take_lookup(), deadline_,
                        [this](conversation::Found found) { call_.on_entries(std::move(found)); });
  }
}

// A change of thread costs more than most steps, so a worker takes all that follow.
Task<> Exchange::work_aside() {
  store::Workers& lane = shared_.calls.of(call_.cost());
  return off_thread(lane, [this, &lane] {
    do {
      work();
    } while (is_own_work(call_.need()) &&
             (&lane == &shared_.calls.of(call_.cost()) || call_.cost() <= Shared::trifling_cost));
  });
}

Task<> Exchange::serve(Need need) {
  if (is_own_work(need)) {
    return work_aside();
  }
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
    default:
      return deliver();
  }
}

Task<> Exchange::look_up() {
  using conversation::Found;
  const auto start = [this](const std::function<void(Found)>& done) {
    service_.store.find(call_.take_lookup(), deadline_, done);
  };
  std::optional<Found> found = co_await await_within<Found>(deadline_, start);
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
      shared_.metrics.count_failure(record.gave_time ? "store" : "prepare");
      if (record.outcome != audit::Outcome::unread) {
        shared_.log.write(
            Log::Level::error, "prepare_failed",
            {{"id", record.id}, {"tenant", service_.settings.tenant}, {"message", failure}});
      }
    }
    proxy_.emplace(session_, destination_, record.model);
  }

  http::Headers headers = call_.request_headers();
  if (call_.request().purpose == call::Purpose::answer) {
    // We have to read the reply, so of the encodings that the client takes we ask only for gzip.
    const bool takes_gzip = headers["accept-encoding"].find("gzip") != std::string_view::npos &&
                            call_.request().framing == conversation::Framing::events;
    headers.set("Accept-Encoding", takes_gzip ? "gzip" : "identity");
  }
  co_await proxy_->send(headers, call_.request_body());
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
  call::Batch batch = call_.take_batch();
  const bool has_record = !batch.records.empty();
  if (call_.is_broken()) {
    session_.upstream.reset();
  }
  co_await save_batch(shared_, service_.store, std::move(batch), deadline_, call_.record().id);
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

void Exchange::report() const {
  report_call(shared_, service_.settings.tenant, call_.record(), preparing_);
  if (shared_.spans) {
    const std::string_view provider = destination_.mount.provider;
    shared_.spans->add({call_, provider.empty() ? destination_.protocol.provider : provider,
                        proxy_ ? &proxy_->url() : nullptr, steady_clock::now() - began_});
  }
}

}  // namespace nowline::server
