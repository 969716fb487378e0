#include "server/span_exporter.hpp"

#include "net/client.hpp"
#include "server/span.hpp"

namespace nowline::server {
namespace {

using namespace std::chrono_literals;

// Collectors take 4 MB at once.
constexpr std::size_t most_waiting = std::size_t{3} << 20U;
constexpr std::size_t worth_sending = most_waiting / 8;

}  // namespace

SpanExporter::SpanExporter(const Settings& settings, const Log& log, Metrics& metrics)
    : tracing_(settings.tracing),
      log_(log),
      metrics_(metrics),
      post_(net::make_client({settings.ca_file, 3s, most_waiting})) {
  net::Url::parse(tracing_.url, "The OpenTelemetry endpoint");
  for (auto& [name, value] : tracing_.headers) {
    value = net::percent_decoded(value);
  }
  tracing_.headers.set("Content-Type", "application/x-protobuf");
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

void SpanExporter::add(std::string span) {
  const std::lock_guard lock(mutex_);
  if (waiting_bytes_ + span.size() > most_waiting) {
    metrics_.count_dropped_spans(1);
  } else if (!span.empty()) {
    waiting_bytes_ += waiting_.emplace_back(std::move(span)).size();
    if (waiting_bytes_ >= worth_sending) {
      filled_.notify_one();
    }
  }
}

void SpanExporter::run(const std::stop_token& stop) {
  for (bool is_last = false; !is_last;) {
    std::unique_lock lock(mutex_);
    filled_.wait_for(lock, stop, 500ms, [this] { return waiting_bytes_ >= worth_sending; });
    is_last = stop.stop_requested();
    const std::vector<std::string> spans = std::exchange(waiting_, {});
    waiting_bytes_ = 0;
    lock.unlock();
    // A collector that is down does not hold up the server's exit either.
    if (!spans.empty() && !(is_last && is_failing_)) {
      send(spans);
    }
  }
}

void SpanExporter::send(std::span<const std::string> spans) {
  std::string failure;
  try {
    const int status =
        post_(tracing_.url, tracing_.headers, encoded_export(spans, tracing_.service_name)).status;
    failure = status / 100 == 2 ? "" : fmt::format("The collector answered {}.", status);
  } catch (const std::exception& error) {
    failure = error.what();
  }
  metrics_.count_dropped_spans(failure.empty() ? 0 : std::ssize(spans));
  if (!std::exchange(is_failing_, !failure.empty()) && is_failing_) {
    log_.write(Log::Level::warning, "spans_dropped", {{"message", failure}});
  }
}

}  // namespace nowline::server
