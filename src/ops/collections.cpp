#include "ops/collections.hpp"

#include "settings/values.hpp"
#include "text/text.hpp"

namespace nowline::ops {

retrieval::Formula Weights::over(retrieval::Formula usual) const {
  if (preset) {
    usual.half_life_days = one_of(*preset, {"news", "docs"}) == 0 ? 7 : 90;
  }
  return {within("alpha", alpha.value_or(usual.alpha), 0, 1),
          within("half_life_days", half_life_days.value_or(usual.half_life_days), 0.001, 1e7),
          usual.plain};
}

Document Document::of(const retrieval::Passage& passage) {
  const auto unless_open = [](Instant edge) {
    return edge == Instant::min() || edge == Instant::max() ? std::nullopt : std::optional(edge);
  };
  return {passage.id,
          passage.text,
          passage.dates.created_at,
          unless_open(passage.dates.valid_from),
          unless_open(passage.dates.valid_until),
          json::null_if_empty(passage.key),
          {passage.metadata}};
}

Intake::Intake(const Ingest& request, const Context& context)
    : request_(request), context_(context) {
  if (const auto known = context.service.collections.find(request.collection)) {
    context_.time = {context.time.as_of(), Zone::parse(known->zone)};
  }
}

void Intake::add(const Json& fields, std::string place) {
  try {
    const retrieval::Passage document =
        retrieval::read_document(fields, context_.time, context_.policy);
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

void Intake::require_no_faults() {
  const std::size_t all = faults_.size();
  faults_.resize(std::min<std::size_t>(all, 20));
  std::string message = "Nothing was stored.";
  for (const auto& [place, cause] : faults_) {
    message += fmt::format("\n{}: {}", place, cause);
  }
  message += all > faults_.size() ? fmt::format("\nAnd {} more.", all - faults_.size()) : "";
  if (all > 0) {
    throw ErrorWithFindings(ErrorCode::invalid_document, message, faults_);
  }
}

Ingest::Result Intake::store(const Progress& on_embedded) {
  require_no_faults();
  Service& service = context_.service;
  const retrieval::Formula formula = request_.over({});
  retrieval::IngestOptions options{context_.zone().name(), request_.alpha,
                                   request_.half_life_days || request_.preset
                                       ? std::optional(formula.half_life_days)
                                       : std::nullopt,
                                   request_.model};

  std::vector<retrieval::Passage*> wanting;
  for (retrieval::Passage& chunk : std::views::join(documents_)) {
    if (chunk.vector.empty() && !service.settings.embeddings.url.empty()) {
      wanting.push_back(&chunk);
    }
  }
  constexpr std::size_t step = 100;
  for (std::size_t done = 0; done < wanting.size();) {
    options.model = service.settings.embeddings.model;
    std::vector<std::string_view> texts;
    std::ranges::transform(std::span(wanting).subspan(done, std::min(step, wanting.size() - done)),
                           std::back_inserter(texts), &retrieval::Passage::text);
    for (retrieval::Vector& vector : service.settings.embeddings.embed(texts, service.post)) {
      wanting[done++]->vector = std::move(vector);
    }
    // Before more is paid for.
    if (const auto known = service.collections.find(request_.collection);
        known && known->numbered > 0) {
      retrieval::require_same_space(*known, options.model, wanting.front()->vector.size());
    }
    on_embedded(done, wanting.size());
  }
  return {documents_.size(),
          {service.collections.ingest(request_.collection, documents_, options)}};
}

Ingest::Result Ingest::run(Context& context) const {
  Intake intake(*this, context);
  for (std::size_t index = 0; index < documents.size(); ++index) {
    intake.add(parse_json(documents[index].text), fmt::format("document {}", index + 1));
  }
  return intake.store([](std::size_t /*done*/, std::size_t /*all*/) {});
}

Collections::Result Collections::run(Context& context) const {
  Result result;
  for (const retrieval::Collection& collection : context.service.collections.list()) {
    result.collections.push_back({collection});
  }
  return result;
}

Documents::Result Documents::run(Context& context) const {
  const int most = static_cast<int>(within("limit", limit.value_or(100), 1, 10'000));
  Result result;
  std::ranges::transform(context.service.collections.documents(collection, after, most),
                         std::back_inserter(result.documents), Document::of);
  if (std::ssize(result.documents) == most) {
    result.next = result.documents.back().id;
  }
  return result;
}

Delete::Result Delete::run(Context& context) const {
  retrieval::Collections& collections = context.service.collections;
  if (ids.has_value() == all) {
    throw Error(ErrorCode::invalid_request,
                "delete needs either `ids`, or `all` for the whole collection.");
  }
  if (ids) {
    return {collections.erase(collection, *ids)};
  }
  const auto documents = static_cast<std::size_t>(collections.get(collection).documents);
  collections.drop(collection);
  return {documents};
}

}  // namespace nowline::ops
