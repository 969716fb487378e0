#include "audit/record.hpp"

#include <algorithm>
#include <array>
#include <random>

namespace nowline::audit {

std::string_view name_of(Verdict verdict) {
  static constexpr std::array names = {
      "ok",          "time_missing",   "stale_prompt",    "stale_memory",
      "model_error", "passed_through", "upstream_failed", "unanswered"};
  return names.at(static_cast<std::size_t>(verdict));
}

std::string_view name_of(State state) {
  static constexpr std::array names = {
      "ok",           "mended",       "flagged",        "withheld",        "unchecked",
      "stale_prompt", "time_missing", "passed_through", "upstream_failed", "unanswered"};
  return names.at(static_cast<std::size_t>(state));
}

std::string_view name_of(CheckStatus status) {
  return std::array{"skipped", "ok", "flagged"}.at(static_cast<std::size_t>(status));
}

std::string_view name_of(ZoneSource source) {
  return std::array{"caller", "setting", "body", "unknown"}.at(static_cast<std::size_t>(source));
}

std::string id_prefix(Instant received_at) {
  return fmt::format("{:012x}", std::max<std::int64_t>(received_at.time_since_epoch().count(), 0));
}

Record Record::begin(Instant received_at, const TimeContext& context) {
  thread_local std::mt19937_64 random = [] {
    std::random_device device;
    std::seed_seq seed{device(), device(), device(), device()};
    return std::mt19937_64(seed);
  }();
  return {.id = fmt::format("{}{:012x}", id_prefix(received_at), random() >> 16U),
          .as_of = context.as_of(),
          .time_zone = {context.zone().name()},
          .local_date = context.today()};
}

Record Record::read(std::string_view text) {
  return json::parse<Record>(text);
}

State Record::outcome() const {
  if (!findings.empty()) {
    return withheld.empty() ? State::flagged : State::withheld;
  }
  // The first release called a failed request ok, and any verdict may hide a failure.
  constexpr int client_left = 499;
  const int code = status.value_or(0);
  if (verdict == Verdict::unanswered || (code == client_left && check == CheckStatus::skipped)) {
    return State::unanswered;
  }
  if (verdict == Verdict::upstream_failed || (code >= 400 && code != client_left)) {
    return State::upstream_failed;
  }
  if (!retried_findings.empty()) {
    return State::mended;
  }
  if (verdict == Verdict::ok) {
    return check == CheckStatus::ok ? State::ok : State::unchecked;
  }
  return verdict == Verdict::stale_prompt
             ? State::stale_prompt
             : (verdict == Verdict::passed_through ? State::passed_through : State::time_missing);
}

void Record::set_expressions(std::span<const discourse::Fact> facts, const Zone& zone) {
  for (const discourse::Fact& fact : facts.first(std::min(facts.size(), shapes::most_listed))) {
    const discourse::Footing& footing = fact.footing;
    const bool has_footing = footing.link != discourse::Link::none || footing.written_at ||
                             fact.used("direction") || fact.used("implied_day") ||
                             fact.used("implied_anchor");
    expressions.push_back(
        {{shapes::of(static_cast<const Resolution&>(fact), zone), fact.span},
         fact.needs_neighbours ? std::optional(true) : std::nullopt,
         fact.frame,
         fact.role,
         fact.omission,
         has_footing ? std::optional(shapes::Footing::of(footing, zone)) : std::nullopt,
         shapes::counts_from(fact, zone.at(asked_at.value_or(as_of)).date, zone)});
    if (auto& from = expressions.back().counts_from) {
      from->mention.reset();  // It may be of an earlier turn.
    }
  }
}

void Record::set_result(const CheckResult& result) {
  static_cast<Checked&>(*this) = shapes::of(result);
  check = result.ok() ? CheckStatus::ok : CheckStatus::flagged;
  if (gave_time() && verdict != Verdict::stale_prompt) {
    const Verdict fault = stale_today_in_memory ? Verdict::stale_memory : Verdict::model_error;
    verdict = result.ok() ? Verdict::ok : fault;
  }
}

StoredRecord Record::stored(Instant received_at) const {
  return {id,
          received_at,
          as_of,
          std::string(name_of(verdict)),
          model,
          conversation.value_or(""),
          json::text_of(*this),
          0,
          counts(),
          profile};
}

}  // namespace nowline::audit
