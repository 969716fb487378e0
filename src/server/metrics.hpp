#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>

#include "audit/record.hpp"

namespace nowline::server {

/// Counts for Prometheus. Every label has a few fixed values, and none comes from a client.
class Metrics {
 public:
  void count_call(const std::string& tenant, const audit::Record& record,
                  std::chrono::steady_clock::duration preparing);
  /// `step` is "prepare", "store" or "upstream".
  void count_failure(std::string_view step);
  void count_refusal(int status);
  void count_dropped_spans(std::int64_t count) { dropped_spans_ += count; }

  std::string text() const;
  /// Only what is counted of its own calls.
  std::string text_for(std::string_view tenant) const;

  std::atomic<std::int64_t> connections = 0;

 private:
  using Series = std::map<std::string, std::int64_t, std::less<>>;
  static constexpr std::array prepare_bounds = {0.0001, 0.00025, 0.0005, 0.001,
                                                0.005,  0.025,   0.1,    1.0};

  /// The counts of one profile's calls.
  struct Calls {
    Series requests;
    Series verdicts;
    Series checks;
    Series findings;
    Series zones;
    Series unedited = {{"unread", 0}, {"edit_refused", 0}};
    Series prompt_faults = {{"clock_time", 0}, {"stale_today", 0}};
    Series tokens = {{"input", 0}, {"cached", 0}, {"output", 0}};
  };

  /// Of every tenant, if none is given.
  std::string text_of_calls(std::optional<std::string_view> tenant) const;

  std::atomic<std::int64_t> dropped_spans_ = 0;
  mutable std::mutex mutex_;
  /// By tenant and profile.
  std::map<std::pair<std::string, std::string>, Calls> calls_ = {{{"", ""}, {}}};
  Series failures_ = {{"prepare", 0}, {"store", 0}, {"upstream", 0}};
  Series refusals_;
  std::array<std::int64_t, prepare_bounds.size() + 1> prepare_counts_{};
  double prepare_seconds_ = 0;
};

}  // namespace nowline::server
