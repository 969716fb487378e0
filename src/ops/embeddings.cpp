#include "ops/embeddings.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "json/tree.hpp"
#include "json/view.hpp"
#include "nowline/error.hpp"
#include "text/text.hpp"

namespace nowline::ops {
namespace {

[[noreturn]] void fail(const std::string& cause) {
  throw Error(ErrorCode::upstream_failed, "The embeddings endpoint " + cause);
}

void embed_batch(const Service& service, std::span<const std::string_view> texts,
                 std::vector<retrieval::Vector>& vectors) {
  const auto& [url, model, key] = service.settings.embeddings;
  const HttpReply reply =
      service.post(url.substr(0, url.find_last_not_of('/') + 1) + "/embeddings",
                   key.empty() ? HttpHeaders() : HttpHeaders{{"Authorization", "Bearer " + key}},
                   to_text({{"model", model},
                            {"input", std::vector(texts.begin(), texts.end())},
                            {"encoding_format", "float"}}));
  const JsonDocument document(reply.body);
  if (reply.status != 200) {
    // The message of a 401 may quote the key.
    fail(fmt::format("answered {}. {}", reply.status,
                     reply.status == 401
                         ? "Check NOWLINE_EMBEDDINGS_KEY."
                         : text::prefix(document.root()["error"]["message"].text(), 300)));
  }

  const std::size_t first = vectors.size();
  vectors.resize(first + texts.size());
  std::int64_t position = 0;
  for (const JsonValue item : document.root()["data"]) {
    if (const auto index = static_cast<std::size_t>(item["index"].integer().value_or(position++));
        index < texts.size() && item["embedding"].is_array()) {
      vectors[first + index] = retrieval::read_vector(parse_json(item["embedding"].raw()));
    }
  }
  if (std::ranges::any_of(std::span(vectors).subspan(first), &retrieval::Vector::empty)) {
    fail("did not give a vector for each text.");
  }
}

}  // namespace

std::vector<retrieval::Vector> embed(const Service& service,
                                     const std::vector<std::string_view>& texts) {
  // The most that every common provider takes at once.
  constexpr std::size_t batch = 10;
  if (!service.post || service.settings.embeddings.model.empty()) {
    throw Error(ErrorCode::invalid_setting, service.post
                                                ? "embeddings_url needs embeddings_model too."
                                                : "Only the nowline program calls an embeddings "
                                                  "endpoint. Here, give each vector yourself.");
  }
  std::vector<retrieval::Vector> vectors;
  for (std::size_t first = 0; first < texts.size(); first += batch) {
    embed_batch(service, std::span(texts).subspan(first, std::min(batch, texts.size() - first)),
                vectors);
  }
  return vectors;
}

retrieval::Search usual_search(Service& service, std::string_view collection,
                               retrieval::Question question, bool with_vector) {
  const retrieval::Collection known = service.collections.get(collection);
  retrieval::Search search{.question = std::move(question),
                           .formula = {known.alpha, known.half_life_days}};
  const EmbeddingSettings& endpoint = service.settings.embeddings;
  const std::string_view words = text::prefix(text::trim(search.question.words), 1500);
  const bool has_words = !std::ranges::all_of(retrieval::terms_of(words), retrieval::is_common);
  if (with_vector && has_words && known.dimension > 0 && !endpoint.url.empty()) {
    retrieval::require_same_space(known, endpoint.model, known.dimension);
    search.vector = embed(service, {words}).front();
  }
  return search;
}

}  // namespace nowline::ops
