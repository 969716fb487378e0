#include "ops/intake.hpp"

#include <unordered_map>

#include "retrieval/own_dates.hpp"
#include "retrieval/validity.hpp"
#include "text/text.hpp"

namespace nowline::ops {
namespace {

// Takes a field out by its name in any spelling, or by a path such as meta.published. One that
// is not there is a discarded value.
Json take_field(Json& fields, std::string_view name) {
  if (!fields.is_object()) {
    return Json::value_t::discarded;
  }
  for (auto field = fields.begin(); field != fields.end(); ++field) {
    if (field_name(field.key()) == field_name(name)) {
      Json value = std::move(field.value());
      fields.erase(field);
      return value;
    }
  }
  const std::size_t dot = name.find('.');
  const auto inner = dot == name.npos ? fields.end() : fields.find(name.substr(0, dot));
  return inner == fields.end() ? Json(Json::value_t::discarded)
                               : take_field(*inner, name.substr(dot + 1));
}

// The dates that it is given come before those that it states.
void take_stated_validity(retrieval::Passage& document, const Context& context) {
  retrieval::Dates& dates = document.dates;
  const auto days = dates.valid_from == Instant::min()
                        ? retrieval::validity_stated_in(document.text, context.time, context.policy)
                        : std::nullopt;
  if (!days || context.zone().start_of(days->start.value()) >= dates.valid_until) {
    return;
  }
  dates.valid_from = context.zone().start_of(days->start.value());
  // One that was filed after it had ended is a record, and would never be found.
  const Instant until = days->end ? context.zone().start_of(*days->end + 1) : Instant::max();
  dates.valid_until =
      dates.valid_until == Instant::max() && until > dates.created_at ? until : dates.valid_until;
}

}  // namespace

std::string field_name(std::string_view heading) {
  std::string name = text::lower(text::trim(heading));
  std::ranges::replace_if(name, [](char byte) { return byte == ' ' || byte == '-'; }, '_');
  return name;
}

Intake::Intake(const Ingest& request, const Context& context)
    : request_(request), context_(context) {
  if (const auto known = context.service.collections.find(request.collection)) {
    context_.time = {context.time.as_of(), Zone::parse(known->zone)};
  }
}

void Intake::require_named_fields() const {
  FieldNames::fields(static_cast<const FieldNames&>(request_),
                     [this](std::string_view key, const std::string& name, auto /*help*/) {
                       if (!name.empty() && !named_fields_seen_.contains(name)) {
                         throw Error(
                             ErrorCode::invalid_document,
                             fmt::format("It has no column or field {}, which was given as {}.",
                                         text::quoted(name), key));
                       }
                     });
}

Json Intake::renamed(Json fields) {
  // One field may stand for two of ours, as a URL may for the id.
  std::map<std::string_view, Json> taken;
  Json ours = Json::object();
  FieldNames::fields(
      static_cast<const FieldNames&>(request_),
      [&](std::string_view key, const std::string& name, auto /*help*/) {
        if (!name.empty()) {
          const Json& value =
              taken.contains(name) ? taken[name] : taken[name] = take_field(fields, name);
          ours[key.substr(0, key.rfind('_'))] = value.is_discarded() ? Json() : value;
          if (!value.is_discarded()) {
            named_fields_seen_.insert(name);
          }
        }
      });
  for (const auto& [key, value] : ours.get_ref<Json::object_t&>()) {
    if (!value.is_null()) {
      fields[key] = value;
    }
  }
  return fields;
}

void Intake::add(const Json& fields, std::string place, retrieval::PassageDetails details) {
  try {
    retrieval::Passage document = retrieval::read_document(fields, context_.time, context_.policy);
    if (text::trim(document.text).empty() && document.vector.empty()) {
      throw Error(ErrorCode::invalid_document, "It has no text.");
    }
    take_stated_validity(document, context_);
    if (document.dates.valid_until <= document.dates.created_at) {
      throw Error(
          ErrorCode::invalid_document,
          "Its dates are reversed: valid_until is before created_at, so no search could find it.");
    }
    if (const auto [first, is_new] = places_.emplace(document.id, place); !is_new) {
      throw Error(
          ErrorCode::invalid_document,
          fmt::format("Its id {} is also that of {}.", text::quoted(document.id), first->second));
    }
    document.details = std::move(details);
    const TimeContext written(document.dates.created_at, context_.zone());
    Document chunks = retrieval::chunks_of(document);
    for (retrieval::Passage& chunk : chunks) {
      chunk.details.about = retrieval::days_spoken_of(chunk.text, written, context_.policy);
    }
    documents_.push_back(std::move(chunks));
  } catch (const Error& error) {
    refuse(std::move(place), error.what());
  }
}

std::span<const Intake::Document> Intake::accept() {
  places_.clear();
  if (faults_.empty()) {
    return std::span(documents_).subspan(std::exchange(accepted_, documents_.size()));
  }
  std::vector<Fault> faults = std::move(faults_);
  discard();
  const std::size_t all = faults.size();
  faults.resize(std::min<std::size_t>(all, 20));
  std::string message = "Nothing was stored.";
  for (const auto& [place, cause] : faults) {
    message += fmt::format("\n{}: {}", place, cause);
  }
  message += all > faults.size() ? fmt::format("\nAnd {} more.", all - faults.size()) : "";
  throw ErrorWithFindings(ErrorCode::invalid_document, message, faults);
}

void Intake::discard() {
  documents_.resize(accepted_);
  places_.clear();
  faults_.clear();
}

void Intake::take_stored_vectors(Ingest::Result& result, std::vector<Document>& documents,
                                 const retrieval::Collection& known) const {
  const retrieval::Embeddings& endpoint = context_.service.settings.embeddings;
  const bool is_same_model = !endpoint.url.empty() && endpoint.model == known.model;
  std::vector<std::string_view> ids;
  std::ranges::transform(documents, std::back_inserter(ids),
                         [](const Document& one) -> std::string_view { return one.front().id; });
  const std::vector<Document> stored = context_.service.collections.stored(known.name, ids);

  for (std::size_t index = 0; index < documents.size(); ++index) {
    std::unordered_map<std::string_view, const retrieval::Vector*> by_text;
    for (const retrieval::Passage& chunk : stored[index]) {
      by_text.emplace(chunk.text, &chunk.vector);
    }
    for (retrieval::Passage& chunk : documents[index]) {
      if (const auto same = by_text.find(chunk.text);
          is_same_model && chunk.vector.empty() && same != by_text.end()) {
        chunk.vector = *same->second;
      }
    }
    const std::string_view source =
        stored[index].empty() ? "" : std::string_view(stored[index].front().details.source);
    result.taken_over += !source.empty() && source != documents[index].front().details.source &&
                                 stored[index].front().text != documents[index].front().text
                             ? 1
                             : 0;
    result.unchanged +=
        std::ranges::equal(documents[index], stored[index], &retrieval::Passage::is_same) ? 1 : 0;
  }
}

bool Intake::embed(std::vector<Document>& documents,
                   const std::optional<retrieval::Collection>& known,
                   const Progress& on_embedded) const {
  const Service& service = context_.service;
  std::vector<retrieval::Passage*> wanting;
  for (retrieval::Passage& chunk : std::views::join(documents)) {
    if (chunk.vector.empty() && !service.settings.embeddings.url.empty()) {
      wanting.push_back(&chunk);
    }
  }
  constexpr std::size_t step = 100;
  for (std::size_t done = 0; done < wanting.size();) {
    std::vector<std::string_view> texts;
    std::ranges::transform(std::span(wanting).subspan(done, std::min(step, wanting.size() - done)),
                           std::back_inserter(texts), &retrieval::Passage::text);
    for (retrieval::Vector& vector : service.settings.embeddings.embed(texts, service.post)) {
      wanting[done++]->vector = std::move(vector);
    }
    // Before more is paid for.
    if (known && known->numbered > 0) {
      retrieval::require_same_space(*known, service.settings.embeddings.model,
                                    wanting.front()->vector.size());
    }
    on_embedded(done, wanting.size());
  }
  return !wanting.empty();
}

Ingest::Result Intake::store(const Progress& on_embedded) {
  discard();
  accepted_ = 0;
  std::vector<Document> documents = std::exchange(documents_, {});
  retrieval::Collections& collections = context_.service.collections;
  const retrieval::Formula formula = request_.over({});
  const auto known = collections.find(request_.collection);
  Ingest::Result result{documents.size()};
  result.still_to_come = std::ranges::count_if(documents, [this](const Document& one) {
    return one.front().dates.created_at > context_.time.as_of();
  });
  if (known) {
    take_stored_vectors(result, documents, *known);
  }
  if (request_.dry_run) {
    const retrieval::Collection empty{.name = request_.collection, .zone = context_.zone().name()};
    result.collection = {known.value_or(empty)};
    return result;
  }

  const bool has_embedded = embed(documents, known, on_embedded);
  const retrieval::IngestOptions options{
      context_.zone().name(), request_.alpha,
      request_.half_life_days || request_.preset ? std::optional(formula.half_life_days)
                                                 : std::nullopt,
      has_embedded ? context_.service.settings.embeddings.model : request_.model};
  result.collection = {collections.ingest(request_.collection, documents, options)};
  return result;
}

}  // namespace nowline::ops
