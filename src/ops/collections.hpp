#pragma once

#include "ops/operation.hpp"

namespace nowline::ops {

constexpr std::string_view collection_help = "The collection's name";

/// What a request may say of the ranking formula.
struct Weights {
  std::optional<std::string> preset;
  std::optional<double> alpha;
  std::optional<double> half_life_days;
  NOWLINE_PARAMETERS((preset, "news for a half-life of 7 days, or docs for 90 [docs]"),
                     (alpha, "Similarity's share of the score [0.7]"),
                     (half_life_days, "The age at which recency is a half"))

  retrieval::Formula over(retrieval::Formula usual) const;
};

struct Collection : retrieval::Collection {
  static constexpr std::string_view type_name = "Collection";
  shapes::ZoneName time_zone{zone};
  NOWLINE_FIELDS(name, documents, chunks, time_zone, alpha, half_life_days, dimension, model)
};

struct Document {
  static constexpr std::string_view type_name = "Document";
  std::string id;
  std::string text;
  Instant created_at;
  json::OrNull<Instant> valid_from;
  json::OrNull<Instant> valid_until;
  json::OrNull<std::string> key;
  json::Object metadata;
  json::OrNull<std::string> title;
  json::OrNull<std::string> url;
  json::OrNull<std::string> path;
  /// The same dates as days. One that was given as a day is that day in every zone.
  Date written_on;
  json::OrNull<DateRange> valid_days;
  std::optional<Instant> updated_at;
  std::optional<json::Map<std::string>> dated_by;
  /// Its collection's.
  Zone own_zone = Zone::utc();
  NOWLINE_FIELDS(id, text, created_at, valid_from, valid_until, key, metadata, title, url, path,
                 written_on, valid_days, updated_at, dated_by)

  static Document of(const retrieval::Passage& passage, const Zone& of_collection,
                     const Zone& zone);
};

/// The names that documents have for our fields. A dot goes into an object.
struct FieldNames {
  json::IfAny<std::string> id_field;
  json::IfAny<std::string> text_field;
  json::IfAny<std::string> title_field;
  json::IfAny<std::string> url_field;
  json::IfAny<std::string> created_at_field;
  json::IfAny<std::string> valid_from_field;
  json::IfAny<std::string> valid_until_field;
  json::IfAny<std::string> key_field;
  NOWLINE_PARAMETERS((id_field, "The documents' own name for id"), (text_field, "For text"),
                     (title_field, "For title"), (url_field, "For url"),
                     (created_at_field, "For created_at"), (valid_from_field, "For valid_from"),
                     (valid_until_field, "For valid_until"), (key_field, "For key"))
};

struct Ingest : Weights, FieldNames {
  static constexpr About about{"ingest", "Store dated documents in a collection",
                               "nowline ingest policies docs/ prices.csv --tz "
                               "Asia/Shanghai\nnowline ingest wire news.jsonl --preset news"};
  std::string collection;
  std::vector<json::Any> documents;
  json::IfAny<std::string> model;
  bool dry_run = false;
  NOWLINE_PARAMETERS((collection, collection_help),
                     (documents,
                      "Each with id, text and created_at, and perhaps valid_from, valid_until, "
                      "key, title, url, vector and metadata"),
                     (Weights), (model, "The name of the model that made the given vectors"),
                     (FieldNames), (dry_run, "Say what would be stored, and change nothing"))

  struct Result {
    std::size_t stored = 0;
    Collection collection;
    /// Of those, how many were there already.
    std::size_t unchanged = 0;
    /// How many took the place of other documents, which came from another folder.
    std::size_t taken_over = 0;
    /// How many are dated after now, and so hidden.
    std::size_t still_to_come = 0;
    NOWLINE_FIELDS(stored, unchanged, taken_over, still_to_come, collection)
  };
  Result run(Context& context) const;
};

struct Collections {
  static constexpr About about{"collections", "List the collections", "nowline collections"};
  NOWLINE_PARAMETERS()

  struct Result {
    std::vector<Collection> collections;
    NOWLINE_FIELDS(collections)
  };
  Result run(Context& context) const;
};

struct Documents {
  static constexpr About about{"documents",
                               "List a collection's documents, each with its first chunk",
                               "nowline documents policies"};
  std::string collection;
  std::optional<std::int64_t> limit;
  json::IfAny<std::string> after;
  NOWLINE_PARAMETERS((collection, collection_help), (limit, "The most documents [100]"),
                     (after, "Go on from where a reply's `next` says"))

  struct Result {
    std::vector<Document> documents;
    json::OrNull<std::string> next;
    NOWLINE_FIELDS(documents, next)
  };
  Result run(Context& context) const;
};

struct Delete {
  static constexpr About about{
      "delete", "Delete documents, or a whole collection",
      "nowline delete policies --ids '[\"refunds.md\"]'\nnowline delete policies --all"};
  std::string collection;
  std::optional<std::vector<std::string>> ids;
  bool all = false;
  NOWLINE_PARAMETERS((collection, collection_help), (ids, "The documents to delete"),
                     (all, "Delete the collection itself"))

  struct Result {
    std::size_t deleted = 0;
    NOWLINE_FIELDS(deleted)
  };
  Result run(Context& context) const;
};

}  // namespace nowline::ops
