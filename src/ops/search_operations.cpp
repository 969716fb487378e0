#include <algorithm>
#include <array>
#include <span>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "ops/collection_operations.hpp"
#include "ops/embeddings.hpp"
#include "ops/handlers.hpp"
#include "ops/setting_values.hpp"
#include "retrieval/conditions.hpp"
#include "retrieval/route.hpp"

namespace nowline::ops::handlers {
namespace {

using namespace retrieval;

constexpr double most_hits = 1000;

Question question_of(const Request& request) {
  if (request.text("text").size() > 65536) {
    throw Error(ErrorCode::limit_exceeded, "A question has at most 64 KB.");
  }
  return request.is_set("literal")
             ? Question{std::string(request.text("text")), request.context.as_of()}
             : read_question(request.text("text"), request.context, request.policy);
}

Json describe(const Question& question, const Zone& zone) {
  const bool timed = question.reading.has_value();
  return {{"text", question.words},
          {"as_of", format_instant(question.as_of)},
          {"time_zone", zone.name()},
          {"local_date", zone.at(question.as_of).date.iso()},
          {"expression", timed ? Json(question.expression) : Json()},
          {"range", question.has_window ? to_json(question.reading->range) : Json()}};
}

Result result_of(const Ranking& ranking, const Question& question, const Formula& formula,
                 const Request& request) {
  Json hits = Json::array();
  for (const Hit& hit : ranking.hits) {
    Json& fields = hits.emplace_back(ops::describe(hit.passage));
    fields.update(
        {{"chunk", hit.passage.chunk},
         {"score", hit.score},
         {"similarity", hit.similarity},
         {"recency", hit.recency},
         {"age_days", hit.age_days},
         {"relevant", hit.relevant},
         {"outside_window", ranking.outside_window},
         {"superseded_by", hit.superseded_by.empty() ? Json() : Json(hit.superseded_by)}});
  }
  const std::string notice =
      ranking.outside_window
          ? "The window holds nothing on this. The hits are the best valid documents outside it."
          : question.notice;
  return {{{"hits", std::move(hits)},
           {"query", describe(question, request.context.zone())},
           {"alpha", formula.alpha},
           {"half_life_days", formula.half_life_days},
           {"notice", notice.empty() ? Json() : Json(notice)}}};
}

// Someone else's search results, whose similarities are all known.
class GivenCandidates final : public Source {
 public:
  GivenCandidates(const Request& request, const Question& question) {
    for (Json fields : request.fields["candidates"]) {
      const auto number = static_cast<Number>(passages_.size());
      try {
        const float similarity = take_similarity(fields);
        const Passage& passage =
            passages_.emplace_back(read_document(fields, request.context, request.policy));
        const Facts& facts = facts_.emplace_back(
            Facts{passage.dates, passage.key.empty() ? 0 : hash_of(passage.key)});
        if (Candidate::is_seen(facts, question)) {
          candidates.emplace_back(number, facts, question).similarity = {similarity, similarity};
        }
      } catch (const Error& error) {
        throw Error(error.code(), fmt::format("Candidate {}: {}", number + 1, error.what()));
      }
    }
  }

  const Facts& facts(Number number) const override { return facts_[number]; }
  std::vector<float> similarities(std::span<const Number> /*numbers*/) override { return {}; }
  std::vector<Passage> passages(std::span<const Number> numbers) override {
    std::vector<Passage> chosen;
    std::ranges::transform(numbers, std::back_inserter(chosen),
                           [this](Number number) { return passages_[number]; });
    return chosen;
  }

  std::vector<Candidate> candidates;

 private:
  static float take_similarity(Json& fields) {
    const Json given =
        fields.is_object() ? fields.value("similarity", fields.value("score", Json())) : Json();
    // A cosine can come out a hair above 1.
    if (!given.is_number() || given < -1 || given > 1.001) {
      throw Error(
          ErrorCode::invalid_document,
          "It needs a similarity from 0 to 1. Convert a distance or a raw BM25 score first.");
    }
    fields.erase("similarity");
    fields.erase("score");
    fields.erase("vector");
    return std::clamp(given.get<float>(), 0.0F, 1.0F);
  }

  std::vector<Passage> passages_;
  std::vector<Facts> facts_;
};

}  // namespace

Result search(Request& request) {
  Search search = usual_search(request.service, request.text("collection"), question_of(request),
                               !request.has("vector"));
  search.k = static_cast<std::size_t>(request.number("k", 5, 1, most_hits));
  search.formula = formula_of(request, search.formula);
  if (request.has("vector")) {
    search.vector = read_vector(request.fields["vector"]);
  }
  if (request.has("filter")) {
    search.filter = read_metadata_filter(request.fields["filter"], request.context, request.policy);
  }
  const Ranking ranking = rank_or_look_back(search.question, [&] {
    return request.service.collections.search(request.text("collection"), search);
  });
  return result_of(ranking, search.question, search.formula, request);
}

Result rerank(Request& request) {
  if (request.fields["candidates"].size() > 10'000) {
    throw Error(ErrorCode::limit_exceeded, "rerank takes at most 10,000 candidates.");
  }
  Question question = question_of(request);
  const Formula formula = formula_of(request, {});
  const auto k = static_cast<std::size_t>(request.number("k", most_hits, 1, most_hits));
  const Ranking ranking = rank_or_look_back(question, [&] {
    GivenCandidates given(request, question);
    return rank(given.candidates, given, question, formula, k, false);
  });
  return result_of(ranking, question, formula, request);
}

Result filter(Request& request) {
  ConditionStyle style{.unix_times = request.is_set("unix_times")};
  if (request.has("placeholder")) {
    style.placeholder =
        std::array{"?", "%s", "$"}.at(one_of(request.text("placeholder"), {"?", "%s", "$1"}));
  }
  for (const auto& [parameter, name] : {std::pair{"created_at_field", &style.created_at},
                                        {"valid_from_field", &style.valid_from},
                                        {"valid_until_field", &style.valid_until}}) {
    *name = request.has(parameter) ? request.text(parameter) : *name;
  }
  const Question question = question_of(request);
  return {{{"qdrant", qdrant_filter(question, style)},
           {"sql", sql_condition(question, style)},
           {"query", describe(question, request.context.zone())},
           {"notice", question.notice.empty() ? Json() : Json(question.notice)}}};
}

Result route(Request& request) {
  const Settings& settings = request.service.settings;
  const bool calibrated = request.has("mode")
                              ? one_of(request.text("mode"), {"rule", "calibrated"}) == 1
                              : settings.calibrated;
  const Route decided = retrieval::route(
      request.text("text"), calibrated ? &settings.calibrated_router() : nullptr,
      settings.model(request.text("model")).knowledge_cutoff, request.context, request.policy);
  return {{{"retrieve", decided.retrieve},
           {"reason", decided.reason},
           {"mode", decided.probability ? "calibrated" : "rule"},
           {"probability", decided.probability ? Json(*decided.probability) : Json()}}};
}

}  // namespace nowline::ops::handlers
