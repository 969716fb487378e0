#include "ops/searches.hpp"

#include "ops/given_message.hpp"
#include "retrieval/given_candidates.hpp"
#include "retrieval/route.hpp"
#include "settings/values.hpp"
#include "text/text.hpp"

namespace nowline::ops {
namespace {

using retrieval::Question;

constexpr std::int64_t most_hits = 1000;

discourse::Before before_in(std::span<const json::Any> messages) {
  discourse::Before before{.is_partial = messages.size() > discourse::reach_in_messages};
  for (const json::Any& source :
       messages.last(std::min(messages.size(), discourse::reach_in_messages))) {
    const GivenMessage message(source.text);
    if (message.role == "user" || message.role == "assistant") {
      before.messages.push_back(
          {message.speaker, discourse::shortened(message.text()), message.at});
    }
  }
  return before;
}

Question question_of(const std::string& text, bool literal, const Context& context,
                     const discourse::Before& before = {}) {
  if (text.size() > 65536) {
    throw Error(ErrorCode::limit_exceeded, "A question has at most 64 KB.");
  }
  return literal ? Question{text, context.time.as_of()}
                 : retrieval::read_question(text, context.time, context.policy, before);
}

Query query_of(const Question& question, const Zone& zone) {
  return {Stated::of({question.as_of, zone}), question.all_words(),
          json::null_if_empty(question.expression),
          question.has_window() ? std::optional(question.reading.value().range) : std::nullopt};
}

Hits hits_of(const retrieval::Ranking& ranking, const Question& question,
             const retrieval::Formula& formula, const Zone& of_collection, const Zone& zone) {
  Hits result{
      {},
      query_of(question, zone),
      formula.alpha,
      formula.half_life_days,
      json::null_if_empty(ranking.outside_window ? "The window holds nothing on this. The hits are "
                                                   "the best valid documents outside it."
                                                 : question.notice)};
  if (ranking.is_ordered) {
    result.query.order = question.order == retrieval::Order::latest ? "latest" : "first";
  }
  for (const retrieval::Hit& hit : ranking.hits) {
    result.hits.push_back({Document::of(hit.passage, of_collection, zone), hit.passage.chunk,
                           hit.score, hit.similarity, hit.recency, hit.age_days, hit.relevant,
                           ranking.outside_window, json::null_if_empty(hit.superseded_by)});
  }
  return result;
}

// Another store has not read what its documents speak of.
Question for_other_store(Question question) {
  if (question.is_ahead) {
    question.drop_window();
  }
  return question;
}

}  // namespace

Hits Search::run(Context& context) const {
  return run(
      question_of(text, literal, context, messages ? before_in(*messages) : discourse::Before()),
      context);
}

Hits Search::run(Question question, const Context& context) const {
  Service& service = context.service;
  const retrieval::Collection known = service.collections.get(collection);
  const Zone own_zone = Zone::parse(known.zone);
  retrieval::Search search{std::move(question)};
  search.question.set_zones(own_zone, context.zone());
  search.k = static_cast<std::size_t>(within("k", k.value_or(5), 1, most_hits));
  search.formula = over({known.alpha, known.half_life_days, plain});
  search.vector = vector ? retrieval::read_vector(parse_json(vector->text))
                         : service.settings.embeddings.of_question(search.question.all_words(),
                                                                   known, service.post);
  if (filter) {
    search.filter =
        retrieval::read_metadata_filter(parse_json(filter->text), context.time, context.policy);
  }
  const auto ranking = rank_or_look_back(
      search.question, [&] { return service.collections.search(collection, search); });
  return hits_of(ranking, search.question, search.formula, own_zone, context.zone());
}

Hits Rerank::run(Context& context) const {
  if (candidates.size() > 10'000) {
    throw Error(ErrorCode::limit_exceeded, "rerank takes at most 10,000 candidates.");
  }
  Question question = for_other_store(question_of(text, literal, context));
  const retrieval::Formula formula = over({.plain = plain});
  const auto most = static_cast<std::size_t>(within("k", k.value_or(most_hits), 1, most_hits));

  retrieval::GivenCandidates given;
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    with_place(fmt::format("Candidate {}", index + 1), [&] {
      given.add(parse_json(candidates[index].text), context.time, context.policy);
    });
  }
  const auto ranking = rank_or_look_back(question, [&] {
    return rank(given.seen_by(question), given, question, formula, most, false);
  });
  return hits_of(ranking, question, formula, context.zone(), context.zone());
}

Filter::Result Filter::run(Context& context) const {
  const retrieval::ConditionStyle style{
      created_at_field.value_or("created_at"), valid_from_field.value_or("valid_from"),
      valid_until_field.value_or("valid_until"), unix_times,
      std::array{"?", "%s", "$"}.at(one_of(placeholder.value_or("?"), {"?", "%s", "$1"}))};
  const Question question = for_other_store(question_of(text, literal, context));
  return {{to_text(qdrant_filter(question, style))},
          sql_condition(question, style),
          query_of(question, context.zone()),
          json::null_if_empty(question.notice)};
}

Route::Result Route::run(Context& context) const {
  const Settings& settings = context.service.settings;
  const bool calibrated = mode ? one_of(*mode, {"rule", "calibrated"}) == 1 : settings.calibrated;
  const auto [retrieve, reason, probability] =
      retrieval::route(text, calibrated ? &settings.calibrated_router() : nullptr,
                       settings.model(model).knowledge_cutoff, context.time, context.policy);
  return {retrieve, reason, probability ? "calibrated" : "rule", probability};
}

}  // namespace nowline::ops
