#include "ops/collection_operations.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "ops/embeddings.hpp"
#include "ops/handlers.hpp"
#include "ops/setting_values.hpp"
#include "text/text.hpp"

namespace nowline::ops {
namespace {

using retrieval::Passage;

Json describe(const retrieval::Collection& collection) {
  return {{"name", collection.name},           {"documents", collection.documents},
          {"chunks", collection.chunks},       {"time_zone", collection.zone},
          {"alpha", collection.alpha},         {"half_life_days", collection.half_life_days},
          {"dimension", collection.dimension}, {"model", collection.model}};
}

retrieval::IngestOptions options_of(const Request& request) {
  retrieval::IngestOptions options{.zone = request.context.zone().name(),
                                   .model = std::string(request.text("model"))};
  if (request.has("alpha")) {
    options.alpha = formula_of(request, {}).alpha;
  }
  if (request.has("half_life_days") || request.has("preset")) {
    options.half_life_days = formula_of(request, {}).half_life_days;
  }
  return options;
}

}  // namespace

retrieval::Formula formula_of(const Request& request, retrieval::Formula usual) {
  if (request.has("preset")) {
    usual.half_life_days = one_of(request.text("preset"), {"news", "docs"}) == 0 ? 7 : 90;
  }
  return {request.number("alpha", usual.alpha, 0, 1),
          request.number("half_life_days", usual.half_life_days, 0.001, 1e7),
          request.is_set("plain")};
}

Json describe(const Passage& passage) {
  const auto or_null = [](Instant instant) {
    return instant == Instant::min() || instant == Instant::max() ? Json()
                                                                  : Json(format_instant(instant));
  };
  return {{"id", passage.id},
          {"text", passage.text},
          {"created_at", format_instant(passage.dates.created_at)},
          {"valid_from", or_null(passage.dates.valid_from)},
          {"valid_until", or_null(passage.dates.valid_until)},
          {"key", passage.key.empty() ? Json() : Json(passage.key)},
          {"metadata", parse_json(passage.metadata)}};
}

Ingest::Ingest(Request& request) : request_(request), context_(request.context) {
  if (const auto known = request.service.collections.find(request.text("collection"))) {
    context_ = {context_.as_of(), Zone::parse(known->zone)};
  }
}

void Ingest::add(const Json& fields, std::string place) {
  try {
    const Passage document = retrieval::read_document(fields, context_, request_.policy);
    if (text::trim(document.text).empty() && document.vector.empty()) {
      throw Error(ErrorCode::invalid_document, "It has no text.");
    }
    if (const auto [first, is_new] = places_.emplace(document.id, place); !is_new) {
      throw Error(
          ErrorCode::invalid_document,
          fmt::format("Its id {} is also that of {}.", text::quoted(document.id), first->second));
    }
    documents_.push_back(retrieval::chunks_of(document));
  } catch (const Error& error) {
    refuse(std::move(place), error.what());
  }
}

void Ingest::refuse(std::string place, std::string message) {
  faults_.emplace_back(std::move(place), std::move(message));
}

void Ingest::require_no_faults() const {
  constexpr std::size_t most_named = 20;
  if (faults_.empty()) {
    return;
  }
  Json findings = Json::array();
  std::string message = "Nothing was stored.";
  for (const auto& [place, cause] :
       std::span(faults_).first(std::min(faults_.size(), most_named))) {
    findings.push_back({{"place", place}, {"message", cause}});
    message += fmt::format("\n{}: {}", place, cause);
  }
  throw ErrorWithFindings(ErrorCode::invalid_document,
                          faults_.size() > most_named ? fmt::format("{}\nAnd {} more.", message,
                                                                    faults_.size() - most_named)
                                                      : message,
                          std::move(findings));
}

Result Ingest::store(const Progress& on_embedded) {
  require_no_faults();
  Service& service = request_.service;
  retrieval::IngestOptions options = options_of(request_);

  std::vector<Passage*> wanting;
  for (std::vector<Passage>& chunks : documents_) {
    for (Passage& chunk : chunks) {
      wanting.insert(wanting.end(),
                     chunk.vector.empty() && !service.settings.embeddings.url.empty() ? 1 : 0,
                     &chunk);
    }
  }
  constexpr std::size_t step = 100;
  for (std::size_t done = 0; done < wanting.size();) {
    options.model = service.settings.embeddings.model;
    std::vector<std::string_view> texts;
    std::ranges::transform(std::span(wanting).subspan(done, std::min(step, wanting.size() - done)),
                           std::back_inserter(texts), &Passage::text);
    for (retrieval::Vector& vector : embed(service, texts)) {
      wanting[done++]->vector = std::move(vector);
    }
    // Before more is paid for.
    if (const auto known = service.collections.find(request_.text("collection"));
        known && known->numbered > 0) {
      retrieval::require_same_space(*known, options.model, wanting.front()->vector.size());
    }
    on_embedded(done, wanting.size());
  }

  const retrieval::Collection collection =
      service.collections.ingest(request_.text("collection"), documents_, options);
  return {{{"stored", documents_.size()}, {"collection", describe(collection)}}};
}

namespace handlers {

Result ingest(Request& request) {
  Ingest ingest(request);
  std::size_t number = 0;
  for (const Json& document : request.fields["documents"]) {
    ingest.add(document, fmt::format("document {}", ++number));
  }
  return ingest.store([](std::size_t /*done*/, std::size_t /*all*/) {});
}

Result collections(Request& request) {
  Json list = Json::array();
  for (const retrieval::Collection& collection : request.service.collections.list()) {
    list.push_back(describe(collection));
  }
  return {{{"collections", std::move(list)}}};
}

Result documents(Request& request) {
  const int limit = static_cast<int>(request.number("limit", 100, 1, 10'000));
  Json list = Json::array();
  for (const Passage& first : request.service.collections.documents(request.text("collection"),
                                                                    request.text("after"), limit)) {
    list.push_back(describe(first));
  }
  const Json next = std::ssize(list) == limit ? list.back()["id"] : Json();
  return {{{"documents", std::move(list)}, {"next", next}}};
}

Result erase(Request& request) {
  retrieval::Collections& collections = request.service.collections;
  if (request.has("ids") == request.is_set("all")) {
    throw Error(ErrorCode::invalid_request,
                "delete needs either `ids`, or `all` for the whole collection.");
  }
  if (request.has("ids")) {
    return {{{"deleted", collections.erase(request.text("collection"), request.strings("ids"))}}};
  }
  const std::int64_t documents = collections.get(request.text("collection")).documents;
  collections.drop(request.text("collection"));
  return {{{"deleted", documents}}};
}

}  // namespace handlers
}  // namespace nowline::ops
