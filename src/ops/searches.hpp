#pragma once

#include "ops/collections.hpp"
#include "retrieval/conditions.hpp"

namespace nowline::ops {

constexpr std::string_view literal_help = "Take no window or as-of from the question";

struct Query : Stated {
  static constexpr std::string_view type_name = "Query";
  std::string text;
  json::OrNull<std::string> expression;
  json::OrNull<DateRange> range;
  /// "latest" or "first", if the first hits are a series in that order.
  std::optional<std::string> order;
  NOWLINE_FIELDS(text, as_of, time_zone, local_date, expression, range, order)
};

struct Hit : Document {
  static constexpr std::string_view type_name = "Hit";
  int chunk = 0;
  double score = 0;
  double similarity = 0;
  double recency = 0;
  double age_days = 0;
  bool relevant = true;
  bool outside_window = false;
  json::OrNull<std::string> superseded_by;
  NOWLINE_FIELDS_AFTER(Document, chunk, score, similarity, recency, age_days, relevant,
                       outside_window, superseded_by)
};

struct Hits {
  std::vector<Hit> hits;
  Query query;
  double alpha = 0;
  double half_life_days = 0;
  json::OrNull<std::string> notice;
  NOWLINE_FIELDS(hits, query, alpha, half_life_days, notice)
};

struct Ranked : Weights {
  bool plain = false;
  bool literal = false;
  NOWLINE_PARAMETERS((Weights), (plain, "Rank by the formula alone, with no versions"),
                     (literal, literal_help))
};

struct Search : Ranked {
  static constexpr About about{"search", "Find what is true now, or what was true then",
                               "nowline search policies \"refund policy\"\nnowline search policies "
                               "\"refund policy as of March 2024\""};
  std::string collection;
  std::string text;
  std::optional<std::int64_t> k;
  std::optional<json::List> vector;
  std::optional<json::Object> filter;
  std::optional<std::vector<json::Any>> messages;
  NOWLINE_PARAMETERS((collection, collection_help), (text, "The question"),
                     (k, "The most hits [5]"), (vector, "The question's vector"),
                     (filter, "What the metadata must match"), (Ranked),
                     (messages, "The conversation before the question, for a follow-up"))

  Hits run(Context& context) const;
  /// For a question that has been read already.
  Hits run(retrieval::Question question, const Context& context) const;
};

struct Rerank : Ranked {
  static constexpr About about{
      "rerank", "Apply validity, decay and supersession to another store's hits",
      R"(nowline rerank '[{"id": "a", "similarity": 0.8, "created_at": "2026-01-05"}]')"};
  std::vector<json::Any> candidates;
  json::IfAny<std::string> text;
  std::optional<std::int64_t> k;
  NOWLINE_PARAMETERS((candidates, "Documents, each with a similarity from 0 to 1"),
                     (text, "The question"), (k, "The most hits"), (Ranked))

  Hits run(Context& context) const;
};

struct Filter {
  static constexpr About about{"filter",
                               "Give the validity and window condition for Qdrant and SQL",
                               "nowline filter --text \"What changed last week?\""};
  json::IfAny<std::string> text;
  bool unix_times = false;
  std::optional<std::string> placeholder;
  std::optional<std::string> created_at_field;
  std::optional<std::string> valid_from_field;
  std::optional<std::string> valid_until_field;
  bool literal = false;
  NOWLINE_PARAMETERS((text, "The question"),
                     (unix_times, "The store holds Unix seconds, not timestamps"),
                     (placeholder, "The SQL driver's: ?, %s or $1 [?]"),
                     (created_at_field, "The store's name for created_at"),
                     (valid_from_field, "Its name for valid_from"),
                     (valid_until_field, "Its name for valid_until"), (literal, literal_help))

  struct Result {
    json::Object qdrant;
    retrieval::SqlCondition sql;
    Query query;
    json::OrNull<std::string> notice;
    NOWLINE_FIELDS(qdrant, sql, query, notice)
  };
  Result run(Context& context) const;
};

struct Route {
  static constexpr About about{"route", "Say whether a question needs retrieval",
                               "nowline route \"who wrote hamlet\" --mode calibrated"};
  std::string text;
  std::optional<std::string> mode;
  json::IfAny<std::string> model;
  NOWLINE_PARAMETERS((text, "The question"), (mode, "rule or calibrated [rule]"),
                     (model, "Whose knowledge cutoff applies"))

  struct Result {
    bool retrieve = true;
    std::string reason;
    std::string_view mode;
    json::OrNull<double> probability;
    NOWLINE_FIELDS(retrieve, reason, mode, probability)
  };
  Result run(Context& context) const;
};

}  // namespace nowline::ops
