#include "server/report.hpp"

#include <algorithm>

#include "server/waiting.hpp"

namespace nowline::server {
namespace {

void warn_once(Shared& shared, const audit::Record& record) {
  const auto warn = [&](bool applies, std::atomic<bool>& has_warned, std::string_view event,
                        std::string_view message) {
    if (applies && !has_warned.exchange(true)) {
      shared.log.write(
          Log::Level::warning, event,
          {{"id", record.id}, {"message", fmt::format("{} This is said once.", message)}});
    }
  };
  warn(record.clock_in_prompt, shared.warned_of_clock, "clock_in_prompt",
       "The application's system prompt holds a clock time, which defeats the prompt cache. Remove "
       "it, or set move_clock_time.");
  warn(record.stale_today_in_prompt.has_value(), shared.warned_of_stale_today,
       "stale_today_in_prompt",
       "The application's system prompt names another day as today. Remove it: the note gives the "
       "date.");
  warn(record.edit_refused && !record.gave_time, shared.warned_of_refused_edit, "edit_refused",
       "The provider refused a request with the guard and the notes, and took it without them, so "
       "the model was not given the time.");
  if (record.outcome == audit::Outcome::unread) {
    warn(true, shared.service.storage->warned_of_unread, "request_unread", record.failures.front());
  }

  const auto bad_zone = std::ranges::find_if(record.warnings, [](const std::string& one) {
    return one.starts_with("x-nowline-time-zone");
  });
  if (bad_zone != record.warnings.end()) {
    warn(true, shared.warned_of_bad_zone, "invalid_time_zone", *bad_zone);
  } else {
    warn(record.gave_time && record.zone_from == audit::ZoneSource::unknown,
         shared.warned_of_no_zone, "time_zone_unknown",
         "The user's time zone is unknown, so notes and checks leave out all that depends on it, "
         "such as tomorrow. Set one with --tz, the header x-nowline-time-zone, or /tz/ZONE in the "
         "base URL.");
  }
}

}  // namespace

void report_call(Shared& shared, const std::string& tenant, const audit::Record& record,
                 steady_clock::duration preparing) {
  shared.metrics.count_call(tenant, record, preparing);
  warn_once(shared, record);
  if (const auto level = record.findings.empty() ? Log::Level::debug : Log::Level::info;
      shared.log.wants(level)) {
    shared.log.write(level, "request",
                     {{"id", record.id},
                      {"as_of", format_instant(record.as_of)},
                      {"time_zone", record.time_zone.text},
                      {"tenant", tenant},
                      {"profile", record.profile},
                      {"model", record.model},
                      {"status", std::to_string(record.status.value_or(0))},
                      {"check", record.check()},
                      {"verdict", record.verdict()}});
  }
}

Task<> save_batch(Shared& shared, store::Store& store, call::Batch batch, store::Deadline& deadline,
                  std::string id) {
  const auto start = [&](const store::Outbox::Done& done) { store.save(std::move(batch), done); };
  const std::optional<std::string> failure = co_await await_within<std::string>(deadline, start);
  if (failure != "") {
    store.leave_for_later();
    shared.metrics.count_failure("store");
    shared.log.write(
        Log::Level::error, "store_failed",
        {{"id", id}, {"message", failure.value_or(std::string(store::Deadline::missed))}});
  }
}

}  // namespace nowline::server
