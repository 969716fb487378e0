#include "ops/records.hpp"

#include "settings/policies.hpp"
#include "text/text.hpp"

namespace nowline::ops {

audit::Record record_named(const std::string& id, const Context& context) {
  const auto records =
      id.empty() ? std::vector<audit::StoredRecord>() : context.service.store.records({.id = id});
  if (records.empty()) {
    throw Error(ErrorCode::not_found, "There is no audit record " + text::quoted(id) +
                                          ". Give the same --data-dir or --store as made it.");
  }
  return audit::Record::read(records.front().json);
}

void adopt(const audit::Record& record, Context& context) {
  context.time = {record.as_of, Zone::parse(record.time_zone.text)};
  context.zone_from = record.zone_from.value_or(audit::ZoneSource::caller);
  const Service* own =
      record.profile.empty() ? nullptr : context.service.find_profile(record.profile);
  const Policy& known = own != nullptr ? own->settings.policy : context.policy;
  context.policy = {.calendars = known.calendars,
                    .terms = known.terms,
                    .most_expressions = context.policy.most_expressions};
  apply_policy(context.policy, record.policy);
}

Audit::Result Audit::run(Context& context) const {
  const std::int64_t most = limit.value_or(50);
  if (most < 1 || most > 1000) {
    throw Error(ErrorCode::invalid_request,
                "The limit must be from 1 to 1000. For more, pass a reply's `next` as `before`.");
  }
  const auto records = context.service.store.records(
      {.id = id,
       .verdict = std::string(verdict ? name_of(*verdict) : ""),
       .model = model,
       .conversation = conversation,
       .profile = profile.empty() ? context.service.settings.profile : profile,
       .time = period ? reading_of("period", *period, context).instants : InstantRange(),
       .before = before,
       .limit = static_cast<int>(most)});

  Result result{.next = std::ssize(records) == most ? std::optional(records.back().sequence)
                                                    : std::nullopt};
  for (const audit::StoredRecord& record : records) {
    result.records.push_back(audit::Record::read(record.json));
  }
  return result;
}

audit::Replayed Replay::run(Context& context) const {
  const audit::Record record = record_named(id, context);
  adopt(record, context);
  return audit::replay(record, context.zone(), context.policy);
}

Timeline::Result Timeline::run(Context& context) const {
  constexpr int most_turns = 100;
  const audit::Record record = record_named(id, context);
  adopt(record, context);

  Result result{id, {{{context.time.local().iso()}, record.note}}};
  conversation::EntryId earlier = record.earlier_turn;
  if (const auto& key = record.earlier_entry) {
    store::Deadline deadline(context.service.settings.store_deadline_ms);
    const auto found = context.service.store.find({.others = {{*key, key->size()}}}, deadline);
    earlier = found.entries.empty() ? 0 : found.entries.front().id;
  }
  for (const conversation::Entry& entry : context.service.store.ancestors(earlier, most_turns)) {
    result.turns.push_back({{context.zone().at(entry.as_of).iso()}, entry.note});
  }
  std::ranges::reverse(result.turns);
  return result;
}

Traffic::Result Traffic::run(Context& context) const {
  constexpr std::int64_t count = 48;
  const InstantRange covered =
      reading_of("period", period.value_or("past 24 hours"), context).instants;
  if (!covered.from) {
    throw Error(ErrorCode::invalid_request, "The period needs a start.");
  }

  // Counts are kept by the minute, so a bucket is a whole number of them.
  const Instant from = std::chrono::floor<std::chrono::minutes>(*covered.from);
  const auto length = std::max(covered.until.value_or(context.time.as_of()), from) - from;
  const auto step = std::chrono::ceil<std::chrono::minutes>(
      (length + Instant::duration(1)) / count + Instant::duration(1));
  Result result;
  const std::string& only = profile.empty() ? context.service.settings.profile : profile;
  for (const audit::Counts& counts :
       context.service.store.counts(from, step, length / step + 1, only)) {
    result.buckets.push_back({counts, from + step * std::ssize(result.buckets)});
  }
  return result;
}

}  // namespace nowline::ops
