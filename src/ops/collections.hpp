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
  NOWLINE_FIELDS(id, text, created_at, valid_from, valid_until, key, metadata)

  static Document of(const retrieval::Passage& passage);
};

struct Ingest : Weights {
  static constexpr About about{"ingest", "Store dated documents in a collection",
                               "nowline ingest policies docs/ prices.csv --tz "
                               "Asia/Shanghai\nnowline ingest wire news.jsonl --preset news"};
  std::string collection;
  std::vector<json::Any> documents;
  json::IfAny<std::string> model;
  NOWLINE_PARAMETERS((collection, collection_help),
                     (documents,
                      "Each with id, text and created_at, and perhaps valid_from, valid_until, "
                      "key, vector and metadata"),
                     (Weights), (model, "The name of the model that made the given vectors"))

  struct Result {
    std::size_t stored = 0;
    Collection collection;
    NOWLINE_FIELDS(stored, collection)
  };
  Result run(Context& context) const;
};

/// Documents that are stored together or not at all, under a request's settings.
class Intake {
 public:
  using Progress = std::function<void(std::size_t done, std::size_t all)>;

  Intake(const Ingest& request, const Context& context);

  /// `place` names the document if it is refused: "policies.csv:7".
  void add(const Json& fields, std::string place);
  void refuse(std::string place, std::string message) {
    faults_.push_back({std::move(place), std::move(message)});
  }
  /// Throws Error, naming each document that was refused, if any was.
  Ingest::Result store(const Progress& on_embedded);

 private:
  struct Fault {
    std::string place;
    std::string message;
    NOWLINE_FIELDS(place, message)
  };

  void require_no_faults();

  const Ingest& request_;
  /// In the collection's zone.
  Context context_;
  std::vector<std::vector<retrieval::Passage>> documents_;
  std::map<std::string, std::string> places_;
  std::vector<Fault> faults_;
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
