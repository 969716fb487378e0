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
         has_footing ? std::optional(shapes::Footing::of(footing, zone)) : std::nullopt});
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
          {1, findings.empty() ? 0 : 1, input_tokens.value_or(0), cached_tokens.value_or(0)},
          profile};
}

}  // namespace nowline::audit
