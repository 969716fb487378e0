#pragma once

#include <set>

#include "ops/collections.hpp"

namespace nowline::ops {

/// "Created At" is created_at.
std::string field_name(std::string_view heading);

/// Documents on their way into a collection, under a request's settings.
class Intake {
 public:
  using Progress = std::function<void(std::size_t done, std::size_t all)>;
  using Document = std::vector<retrieval::Passage>;

  Intake(const Ingest& request, const Context& context);

  /// In the collection's zone.
  const Context& context() const { return context_; }
  const Ingest& request() const { return request_; }
  /// With our names in place of the request's own.
  Json renamed(Json fields);
  /// Throws Error if one of those was in no document so far, since it is then misspelt.
  void require_named_fields() const;

  /// `place` names the document if it is refused: "policies.csv:7".
  void add(const Json& fields, std::string place, retrieval::PassageDetails details = {});
  void refuse(std::string place, std::string message) {
    faults_.push_back({std::move(place), std::move(message)});
  }
  /// Takes all that was added since the last call, or none of it: then it throws Error, naming each
  /// document that was refused. What it gives lasts until the next call.
  std::span<const Document> accept();
  void discard();

  std::size_t waiting() const { return accepted_; }
  /// Stores what was accepted, all or nothing. A text that is there already is not embedded again.
  Ingest::Result store(const Progress& on_embedded);

 private:
  struct Fault {
    std::string place;
    std::string message;
    NOWLINE_FIELDS(place, message)
  };

  /// Also counts those that are there already.
  void take_stored_vectors(Ingest::Result& result, std::vector<Document>& documents,
                           const retrieval::Collection& known) const;
  bool embed(std::vector<Document>& documents, const std::optional<retrieval::Collection>& known,
             const Progress& on_embedded) const;

  const Ingest& request_;
  Context context_;
  std::vector<Document> documents_;
  std::size_t accepted_ = 0;
  std::map<std::string, std::string> places_;
  std::vector<Fault> faults_;
  std::set<std::string_view> named_fields_seen_;
};

}  // namespace nowline::ops
