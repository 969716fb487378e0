#include "ops/passages.hpp"

#include <algorithm>
#include <optional>

#include <nlohmann/json.hpp>

#include "prompt/note.hpp"
#include "retrieval/embeddings.hpp"
#include "retrieval/route.hpp"
#include "text/text.hpp"

namespace nowline::ops {

std::string validity_edge(Instant edge, const Zone& zone, bool is_end) {
  const auto local = zone.at(edge);
  if (zone.start_of(local.date) != edge) {
    return local.date.iso() + ' ' + local.clock().substr(0, 5);
  }
  return (is_end ? local.date - 1 : local.date).iso();
}

Json dates_for_model(const retrieval::Dates& dates, const Zone& zone) {
  Json fields = {{"written", zone.at(dates.created_at).date.iso()}};
  if (dates.valid_from != Instant::min()) {
    fields["valid_from"] = validity_edge(dates.valid_from, zone, false);
  }
  if (dates.valid_until != Instant::max()) {
    fields["valid_through"] = validity_edge(dates.valid_until, zone, true);
  }
  return fields;
}

conversation::Passages passages_for(Service& service, std::string_view collection,
                                    std::string_view question, std::optional<Date> knowledge_cutoff,
                                    const TimeContext& context, const Policy& policy) {
  // They cost tokens in every later request of the conversation.
  constexpr std::size_t most_passages = 3;
  constexpr std::size_t longest = 2000;
  const Settings& settings = service.settings;
  if (!retrieval::route(question, settings.calibrated ? &settings.calibrated_router() : nullptr,
                        knowledge_cutoff, context, policy)
           .retrieve) {
    return {};
  }

  const retrieval::Collection known = service.collections.get(collection);
  retrieval::Search search{.question = retrieval::read_question(question, context, policy),
                           .k = most_passages,
                           .formula = {known.alpha, known.half_life_days}};
  search.vector = settings.embeddings.of_question(search.question.words, known, service.post);
  const retrieval::Ranking ranking = retrieval::rank_or_look_back(
      search.question, [&] { return service.collections.search(collection, search); });

  const auto& wording = Language::of(policy.locale, question).wording();
  const auto day = [&](Instant instant) { return context.zone().at(instant).date.iso(); };
  conversation::Passages passages{.quoted = {.collection = known.serial}};
  for (const retrieval::Hit& hit : ranking.hits) {
    Json quoted = {{"id", hit.passage.id}};
    quoted.update(dates_for_model(hit.passage.dates, context.zone()));
    if (!hit.superseded_by.empty()) {
      quoted["superseded_by"] = hit.superseded_by;
    }
    quoted["text"] = text::prefix(hit.passage.text, longest);
    if (hit.relevant) {
      passages.lines += '\n' + prompt::as_data(to_text(quoted));
      passages.quoted.passages.push_back(conversation::Quoted::of(
          hit.passage.id, hit.passage.chunk, text::prefix(hit.passage.text, longest)));
    }
  }
  const char* heading = passages.quoted.passages.empty()
                            ? "no_passages"
                            : (ranking.outside_window ? "passages_outside" : "passages");
  passages.lines.insert(0, wording.say(heading, day(search.question.as_of)));
  return passages;
}

}  // namespace nowline::ops
