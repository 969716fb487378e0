#pragma once

#include <condition_variable>
#include <deque>
#include <thread>

#include "server/log.hpp"
#include "server/metrics.hpp"
#include "server/span.hpp"

namespace nowline::server {

/// Sends spans to a collector in batches, on a thread of its own. No request waits for it: what
/// the collector does not take within the time-out is dropped, and counted.
class SpanExporter {
 public:
  /// The log and the metrics must outlive it.
  SpanExporter(Tracing tracing, const Log& log, Metrics& metrics);

  /// From any thread.
  void add(const SpanFacts& facts);

 private:
  struct Attempt {
    std::string failure;
    std::int64_t rejected = 0;
    /// If it is worth another: the least wait.
    std::optional<std::chrono::milliseconds> retry_after;
  };

  void run(const std::stop_token& stop);
  std::vector<std::string> next_batch(const std::stop_token& stop);
  void send(std::span<const std::string> spans, const std::stop_token& stop);
  Attempt post(const std::string& body, std::int64_t count) const;

  Tracing tracing_;
  const Log& log_;
  Metrics& metrics_;
  http::Post post_;
  bool is_failing_ = false;

  std::mutex mutex_;
  std::condition_variable_any filled_;
  std::deque<std::string> waiting_;
  /// Last, so that it sends what is left while the rest is still there.
  std::jthread thread_;
};

}  // namespace nowline::server
