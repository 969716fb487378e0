#include "ops/passages.hpp"

#include <algorithm>
#include <optional>

#include <nlohmann/json.hpp>

#include "prompt/note.hpp"
#include "retrieval/route.hpp"
#include "text/text.hpp"

namespace nowline::ops {

Json citation_of(const Hit& hit, const Zone& zone) {
  constexpr std::size_t longest = 300;
  Json fields = Json::object();
  if (hit.title) {
    fields["title"] = text::prefix(*hit.title, longest);
  }
  if (hit.url || (hit.path && *hit.path != hit.id)) {
    fields[hit.url ? "url" : "path"] =
        text::prefix(hit.url.value_or(hit.path.value_or("")), longest);
  }
  fields["written"] = hit.written_on.iso();
  if (const Date updated =
          retrieval::day_of(hit.updated_at.value_or(hit.created_at), hit.own_zone, zone);
      updated > hit.written_on) {
    fields["updated"] = updated.iso();
  }
  const DateRange valid = hit.valid_days.value_or(DateRange());
  const auto add_edge = [&](const char* key, const std::optional<Instant>& edge,
                            std::optional<Date> day) {
    if (edge && day) {
      const LocalTime local = zone.at(*edge);
      const bool is_whole_day =
          hit.own_zone.at(*edge).time_of_day.count() == 0 || local.time_of_day.count() == 0;
      fields[key] = is_whole_day ? day->iso() : local.date.iso() + ' ' + local.clock().substr(0, 5);
    }
  };
  add_edge("valid_from", hit.valid_from, valid.start);
  add_edge("valid_through", hit.valid_until, valid.end);
  if (hit.superseded_by) {
    fields["superseded_by"] = *hit.superseded_by;
  }
  return fields;
}

conversation::Passages passages_for(const std::string& collection, std::string_view question,
                                    const discourse::Before& before,
                                    std::optional<Date> knowledge_cutoff, const Context& context) {
  // They cost tokens in every later request of the conversation.
  constexpr std::size_t most_passages = 3;
  constexpr std::size_t longest = 2000;
  const Settings& settings = context.service.settings;
  if (!retrieval::route(question, settings.calibrated ? &settings.calibrated_router() : nullptr,
                        knowledge_cutoff, context.time, context.policy)
           .retrieve) {
    return {};
  }

  conversation::Passages passages{
      .quoted = {.collection = context.service.collections.get(collection).serial}};
  const Hits found = Search{.collection = collection, .k = most_passages}.run(
      retrieval::read_question(question, context.time, context.policy, before), context);
  for (const Hit& hit : found.hits) {
    if (hit.relevant) {
      Json quoted = {{"id", hit.id}};
      quoted.update(citation_of(hit, context.zone()));
      quoted["text"] = text::prefix(hit.text, longest);
      passages.lines += '\n' + prompt::as_data(to_text(quoted));
      passages.quoted.passages.push_back(
          conversation::Quoted::of(hit.id, hit.chunk, text::prefix(hit.text, longest)));
    }
  }
  const char* heading = passages.quoted.passages.empty()
                            ? "no_passages"
                            : (found.hits.front().outside_window ? "passages_outside" : "passages");
  const Wording& wording = Language::of(context.policy.locale, question).wording();
  passages.lines.insert(0, wording.say(heading, found.query.local_date.iso()));
  return passages;
}

}  // namespace nowline::ops
