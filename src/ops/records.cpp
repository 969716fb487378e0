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

audit::Selection Filters::selection(const Context& context) const {
  return {{.verdict = std::string(verdict.value_or(std::string_view())),
           .model = model,
           .conversation = conversation,
           .profile = profile.empty() ? context.service.settings.profile : profile,
           .time = period ? reading_of("period", *period, context).instants : InstantRange()},
          state.value_or(std::string_view()),
          std::string(text::trim(search)),
          tool,
          code};
}

Audit::Result Audit::run(Context& context) const {
  const std::int64_t most = limit.value_or(50);
  if (most < 1 || most > 1000) {
    throw Error(ErrorCode::invalid_request,
                "The limit must be from 1 to 1000. For more, pass a reply's `next` as `before`.");
  }
  audit::Selection wanted = selection(context);
  wanted.filter.id = id;
  wanted.filter.before = before;

  Result result;
  result.next =
      wanted.each(context.service.store, static_cast<int>(most), [&](audit::Record& record) {
        for (auto* findings : std::array<std::vector<shapes::Finding>*, 2>{
                 &record.findings, &record.retried_findings}) {
          for (shapes::Finding& finding :
               std::span(*findings).first(language.empty() ? 0 : findings->size())) {
            finding.word_in(Language::named(language).wording());
          }
        }
        result.records.push_back(std::move(record));
        return std::ssize(result.records) < most;
      });
  return result;
}

audit::Replayed Replay::run(Context& context) const {
  const audit::Record record = record_named(id, context);
  adopt(record, context);
  return audit::replay(record, context.zone(), context.policy);
}

std::vector<conversation::Entry> turns_before(const audit::Record& record, const Context& context) {
  return context.service.store.ancestors(record.earlier_turn, record.earlier_entry.value_or(""));
}

Timeline::Result Timeline::run(Context& context) const {
  const audit::Record record = record_named(id, context);
  adopt(record, context);

  Result result{id, {{{context.time.local().iso()}, record.note}}};
  for (const conversation::Entry& entry : turns_before(record, context)) {
    result.turns.push_back({{context.zone().at(entry.as_of).iso()}, entry.note});
  }
  std::ranges::reverse(result.turns);
  return result;
}

}  // namespace nowline::ops
