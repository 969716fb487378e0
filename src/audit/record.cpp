#include "audit/record.hpp"

#include <algorithm>
#include <array>
#include <random>

#include "text/digest.hpp"
#include "time/zone_data.hpp"

namespace nowline::audit {

std::string_view name_of(ZoneSource source) {
  return std::array{"caller", "setting", "body", "unknown"}.at(static_cast<std::size_t>(source));
}

std::string id_prefix(Instant received_at) {
  return fmt::format("{:012x}", std::max<std::int64_t>(received_at.time_since_epoch().count(), 0));
}

std::string name_of_user(std::string_view given) {
  return given.empty() ? ""
                       : json::As<json::Bytes>::to(std::string(Digest::of({"user", given}).view()));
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
          .local_date = context.today(),
          .tzdata = std::string(zone_data::version())};
}

Record Record::read(std::string_view text) {
  return json::parse<Record>(text);
}

std::string_view Record::verdict() const {
  if (outcome == Outcome::passed_through || !gave_time) {
    return outcome == Outcome::passed_through ? "passed_through" : "time_missing";
  }
  if (stale_today_in_prompt) {
    return "stale_prompt";
  }
  if (!findings.empty()) {
    return stale_today_in_memory ? "stale_memory" : "model_error";
  }
  if (outcome == Outcome::upstream_failed) {
    return "upstream_failed";
  }
  return outcome == Outcome::unanswered ? "unanswered" : "ok";
}

std::string_view Record::check() const {
  if (outcome != Outcome::checked) {
    return "skipped";
  }
  if (!findings.empty()) {
    return "flagged";
  }
  return unchecked.empty() ? "ok" : "partial";
}

std::string_view Record::state() const {
  if (!findings.empty()) {
    return withheld.empty() ? "flagged" : "withheld";
  }
  if (outcome == Outcome::unread) {
    return "unread";
  }
  // A stream may break after its check, and a stored record may have only the status to show it.
  constexpr int client_left = 499;
  const int code = status.value_or(0);
  if (outcome == Outcome::unanswered || (code == client_left && outcome != Outcome::checked)) {
    return "unanswered";
  }
  if (outcome == Outcome::upstream_failed || (code >= 400 && code != client_left)) {
    return "upstream_failed";
  }
  if (!retried_findings.empty()) {
    return "mended";
  }
  if (verdict() != "ok") {
    return verdict();
  }
  return outcome == Outcome::checked ? check() : "unchecked";
}

void Record::set_outcome(const Spelled& spelled) {
  gave_time = spelled.verdict != "time_missing" && spelled.verdict != "passed_through";
  outcome = spelled.check == "skipped" ? Outcome::unchecked : Outcome::checked;
  for (const auto& [own, name] : {std::pair(Outcome::passed_through, "passed_through"),
                                  {Outcome::unread, "unread"},
                                  {Outcome::upstream_failed, "upstream_failed"},
                                  {Outcome::unanswered, "unanswered"}}) {
    if (outcome == Outcome::unchecked &&
        (spelled.verdict == name || (spelled.verdict != "ok" && spelled.state == name))) {
      outcome = own;
    }
  }
}

void Record::set_expressions(std::span<const discourse::Fact> facts, const Zone& zone) {
  omitted_expressions = shapes::beyond_listed(facts.size());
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
  outcome = Outcome::checked;
}

StoredRecord Record::stored(Instant received_at) const {
  return {id,
          received_at,
          as_of,
          std::string(verdict()),
          model,
          conversation.value_or(""),
          json::text_of(*this),
          0,
          counts(),
          profile,
          end_user};
}

}  // namespace nowline::audit
