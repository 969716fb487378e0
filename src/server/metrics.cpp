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

template <class Series>
std::string series_lines(std::string_view name, std::string_view label, const Series& series,
                         std::string_view more_labels = {}) {
  std::string text;
  for (const auto& [value, count] : series) {
    text += fmt::format("nowline_{}{{{}=\"{}\"{}}} {}\n", name, label, value, more_labels, count);
  }
  return text;
}

}  // namespace

void Metrics::count_call(const std::string& tenant, const audit::Record& record,
                         std::chrono::steady_clock::duration preparing) {
  const double seconds = std::chrono::duration<double>(preparing).count();
  const std::lock_guard lock(mutex_);
  Calls& calls = calls_[{tenant, record.profile}];
  add(calls.requests, record.protocol);
  add(calls.verdicts, record.verdict());
  add(calls.checks, record.check());
  for (const shapes::Finding& finding : record.findings) {
    add(calls.findings, finding.code);
  }
  add(calls.unedited, "unread", record.outcome == audit::Outcome::unread ? 1 : 0);
  add(calls.unedited, "edit_refused", record.edit_refused && !record.gave_time ? 1 : 0);
  add(calls.prompt_faults, "clock_time", record.clock_in_prompt ? 1 : 0);
  add(calls.prompt_faults, "stale_today", record.stale_today_in_prompt ? 1 : 0);
  add(calls.tokens, "input", record.input_tokens.value_or(0));
  add(calls.tokens, "cached", record.cached_tokens.value_or(0));
  add(calls.tokens, "output", record.output_tokens.value_or(0));
  add(calls.zones, name_of(record.zone_from.value_or(audit::ZoneSource::unknown)));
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

std::string Metrics::text_of_calls(std::optional<std::string_view> tenant) const {
  std::string text;
  const auto by_profile = [&](std::string_view name, std::string_view label, Series Calls::* series,
                              std::string_view help) {
    text += heading(name, "counter", help);
    for (const auto& [whose, calls] : calls_) {
      const auto& [owner, profile] = whose;
      if (tenant.value_or(owner) == owner) {
        text += series_lines(name, label, calls.*series,
                             (owner.empty() ? "" : ",tenant=\"" + owner + '"') +
                                 (profile.empty() ? "" : ",profile=\"" + profile + '"'));
      }
    }
  };
  by_profile("requests_total", "protocol", &Calls::requests, "Requests to a model.");
  by_profile("verdicts_total", "verdict", &Calls::verdicts, "Requests by their audit verdict.");
  by_profile("checks_total", "result", &Calls::checks,
             "Requests by the result of the answer check.");
  by_profile("findings_total", "code", &Calls::findings, "Findings of the answer check.");
  by_profile("prompt_faults_total", "fault", &Calls::prompt_faults,
             "Requests whose own system prompt held a clock time or a stale today.");
  by_profile("unedited_total", "cause", &Calls::unedited,
             "Requests to a model that went without a note.");
  by_profile("tokens_total", "kind", &Calls::tokens,
             "Tokens as the provider reported them. Input includes cached.");
  by_profile("zones_total", "source", &Calls::zones, "Requests by who gave the user's zone.");
  return text;
}

std::string Metrics::text_for(std::string_view tenant) const {
  const std::lock_guard lock(mutex_);
  return text_of_calls(tenant);
}

std::string Metrics::text() const {
  const std::lock_guard lock(mutex_);
  std::string text = text_of_calls(std::nullopt);
  const auto counter = [&text](std::string_view name, std::string_view label, const Series& series,
                               std::string_view help) {
    text += heading(name, "counter", help) + series_lines(name, label, series);
  };
  counter("failures_total", "step", failures_,
          "Failures of preparing, of the store, and of reaching an upstream.");
  counter("refusals_total", "status", refusals_, "Errors that nowline itself answered with.");
  text += heading("dropped_spans_total", "counter", "Spans that no collector took.") +
          fmt::format("nowline_dropped_spans_total {}\n", dropped_spans_.load());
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
