#include "server/span_exporter.hpp"

#include <algorithm>
#include <random>

#include "http/inflater.hpp"
#include "net/client.hpp"
#include "text/text.hpp"

namespace nowline::server {
namespace {

using namespace std::chrono_literals;
using std::chrono::steady_clock;

// Collectors take 4 MB at once.
constexpr std::size_t largest_export = std::size_t{3} << 20U;

}  // namespace

SpanExporter::SpanExporter(Tracing tracing, const Log& log, Metrics& metrics)
    : tracing_(std::move(tracing)),
      log_(log),
      metrics_(metrics),
      post_(net::make_client({tracing_.ca_file,
                              std::chrono::ceil<std::chrono::seconds>(tracing_.timeout),
                              largest_export})) {
  tracing_.headers.set("Content-Type", "application/x-protobuf");
  if (tracing_.compresses) {
    tracing_.headers.set("Content-Encoding", "gzip");
  }
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

void SpanExporter::add(const SpanFacts& facts) {
  std::string span = encoded_span(facts, tracing_);
  const std::lock_guard lock(mutex_);
  if (span.empty()) {
    return;
  }
  if (waiting_.size() >= tracing_.most_waiting) {
    metrics_.count_dropped_spans(1);
    return;
  }
  waiting_.push_back(std::move(span));
  if (waiting_.size() >= tracing_.most_at_once) {
    filled_.notify_one();
  }
}

std::vector<std::string> SpanExporter::next_batch(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  filled_.wait_for(lock, stop, tracing_.delay,
                   [this] { return waiting_.size() >= tracing_.most_at_once; });
  std::vector<std::string> spans;
  for (std::size_t size = 0;
       !waiting_.empty() && spans.size() < tracing_.most_at_once && size < largest_export;
       waiting_.pop_front()) {
    size += spans.emplace_back(std::move(waiting_.front())).size();
  }
  return spans;
}

void SpanExporter::run(const std::stop_token& stop) {
  while (true) {
    const bool is_stopping = stop.stop_requested();
    const std::vector<std::string> spans = next_batch(stop);
    // A collector that is down does not hold up the server's exit either.
    if (is_stopping && (spans.empty() || is_failing_)) {
      return;
    }
    if (!spans.empty()) {
      send(spans, stop);
    }
  }
}

SpanExporter::Attempt SpanExporter::post(const std::string& body, std::int64_t count) const {
  try {
    const http::Reply reply = post_(tracing_.url, tracing_.headers, body);
    if (reply.status / 100 == 2) {
      const auto [rejected, reason] = rejection_in(reply.body);
      return {rejected == 0 && reason.empty() ? ""
                                              : fmt::format("The collector rejected {} spans: {}",
                                                            rejected, text::quoted(reason)),
              std::clamp<std::int64_t>(rejected, 0, count)};
    }
    const bool passes = reply.status == 429 || (reply.status >= 502 && reply.status <= 504);
    return {fmt::format("The collector answered {}.", reply.status), count,
            passes ? std::optional(reply.retry_after().value_or(0ms)) : std::nullopt};
  } catch (const std::exception& error) {
    return {error.what(), count, 0ms};
  }
}

void SpanExporter::send(std::span<const std::string> spans, const std::stop_token& stop) {
  const std::string plain = encoded_export(spans, tracing_);
  const std::string body = tracing_.compresses ? http::gzipped(plain) : plain;
  const auto until = steady_clock::now() + tracing_.timeout;

  Attempt attempt = post(body, std::ssize(spans));
  // Replicas that failed together should not all come back together.
  for (std::chrono::milliseconds pause(200 + std::random_device()() % 100); attempt.retry_after;
       pause *= 2) {
    const auto next = steady_clock::now() + std::max(pause, *attempt.retry_after);
    if (next >= until || stop.stop_requested()) {
      break;
    }
    std::unique_lock lock(mutex_);
    filled_.wait_until(lock, stop, next, [] { return false; });
    lock.unlock();
    attempt = post(body, std::ssize(spans));
  }

  metrics_.count_dropped_spans(attempt.rejected);
  if (!std::exchange(is_failing_, !attempt.failure.empty()) && is_failing_) {
    log_.write(Log::Level::warning, "spans_dropped", {{"message", attempt.failure}});
  }
}

}  // namespace nowline::server
