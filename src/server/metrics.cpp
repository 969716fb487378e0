#include "server/metrics.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace nowline::server {
namespace {

template <class Series>
void add(Series& series, std::string_view label, std::int64_t amount = 1) {
  const auto found = series.find(label);
  (found != series.end() ? found->second : series[std::string(label)]) += amount;
}

std::string heading(std::string_view name, std::string_view type, std::string_view help) {
  return fmt::format("# HELP nowline_{0} {2}\n# TYPE nowline_{0} {1}\n", name, type, help);
}

}  // namespace

void Metrics::count_call(const audit::Record& record,
                         std::chrono::steady_clock::duration preparing) {
  const double seconds = std::chrono::duration<double>(preparing).count();
  const std::lock_guard lock(mutex_);
  add(requests_, record.protocol);
  add(verdicts_, name_of(record.verdict));
  add(checks_, name_of(record.check));
  for (const shapes::Finding& finding : record.findings) {
    add(findings_, finding.code);
  }
  add(prompt_faults_, "clock_time", record.clock_in_prompt ? 1 : 0);
  add(prompt_faults_, "stale_today", record.stale_today_in_prompt ? 1 : 0);
  add(tokens_, "input", record.input_tokens.value_or(0));
  add(tokens_, "cached", record.cached_tokens.value_or(0));
  add(tokens_, "output", record.output_tokens.value_or(0));
  ++prepare_counts_.at(std::ranges::lower_bound(prepare_bounds, seconds) - prepare_bounds.begin());
  prepare_seconds_ += seconds;
}

void Metrics::count_failure(std::string_view step) {
  const std::lock_guard lock(mutex_);
  add(failures_, step);
}

void Metrics::count_refusal(int status) {
  const std::lock_guard lock(mutex_);
  add(refusals_, std::to_string(status));
}

std::string Metrics::text() const {
  std::string text;
  const auto counter = [&text](std::string_view name, std::string_view label, const Series& series,
                               std::string_view help) {
    text += heading(name, "counter", help);
    for (const auto& [value, count] : series) {
      text += fmt::format("nowline_{}{{{}=\"{}\"}} {}\n", name, label, value, count);
    }
  };

  const std::lock_guard lock(mutex_);
  counter("requests_total", "protocol", requests_, "Requests to a model.");
  counter("verdicts_total", "verdict", verdicts_, "Requests by their audit verdict.");
  counter("checks_total", "result", checks_, "Requests by the result of the answer check.");
  counter("findings_total", "code", findings_, "Findings of the answer check.");
  counter("prompt_faults_total", "fault", prompt_faults_,
          "Requests whose own system prompt held a clock time or a stale today.");
  counter("tokens_total", "kind", tokens_,
          "Tokens as the provider reported them. Input includes cached.");
  counter("failures_total", "step", failures_,
          "Failures of preparing, of the store, and of reaching an upstream.");
  counter("refusals_total", "status", refusals_, "Errors that nowline itself answered with.");
  text += heading("connections", "gauge", "Open client connections.") +
          fmt::format("nowline_connections {}\n", connections.load());

  text += heading("prepare_seconds", "histogram",
                  "Time taken to prepare a request, the ledger's reads included.");
  std::int64_t total = 0;
  for (std::size_t bucket = 0; bucket < prepare_counts_.size(); ++bucket) {
    total += prepare_counts_.at(bucket);
    text += fmt::format(
        "nowline_prepare_seconds_bucket{{le=\"{}\"}} {}\n",
        bucket < prepare_bounds.size() ? fmt::to_string(prepare_bounds.at(bucket)) : "+Inf", total);
  }
  return text + fmt::format("nowline_prepare_seconds_sum {}\nnowline_prepare_seconds_count {}\n",
                            prepare_seconds_, total);
}

}  // namespace nowline::server
