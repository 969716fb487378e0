#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "server/log.hpp"
#include "server/metrics.hpp"
#include "settings/settings.hpp"

namespace nowline::server {

/// Sends spans to a collector in batches, on a thread of its own. No request waits for it: what
/// the collector does not take is dropped, and counted.
class SpanExporter {
 public:
  /// The arguments must outlive it. Throws Error for a malformed URL.
  SpanExporter(const Settings& settings, const Log& log, Metrics& metrics);

  /// From any thread.
  void add(std::string span);

 private:
  void run(const std::stop_token& stop);
  void send(std::span<const std::string> spans);

  Tracing tracing_;
  const Log& log_;
  Metrics& metrics_;
  http::Post post_;
  bool is_failing_ = false;

  std::mutex mutex_;
  std::condition_variable_any filled_;
  std::vector<std::string> waiting_;
  std::size_t waiting_bytes_ = 0;
  /// Last, so that it sends what is left while the rest is still there.
  std::jthread thread_;
};

}  // namespace nowline::server
