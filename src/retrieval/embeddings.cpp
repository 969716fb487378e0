#include "retrieval/embeddings.hpp"

#include <fmt/format.h>

#include "nowline/error.hpp"
#include "text/text.hpp"

namespace nowline::retrieval {

std::vector<Vector> Embeddings::embed(std::span<const std::string_view> texts,
                                      const http::Post& post) const {
  // The most that every common provider takes at once.
  constexpr std::size_t batch = 10;
  if (!post || model.empty()) {
    throw Error(ErrorCode::invalid_setting, post ? "embeddings_url needs embeddings_model too."
                                                 : "Only the nowline program calls an embeddings "
                                                   "endpoint. Here, give each vector yourself.");
  }

  std::vector<Vector> vectors(texts.size());
  for (std::size_t first = 0; first < texts.size(); first += batch) {
    const auto some = texts.subspan(first, std::min(batch, texts.size() - first));
    const http::Reply reply =
        post(url.substr(0, url.find_last_not_of('/') + 1) + "/embeddings",
             key.empty() ? http::Headers() : http::Headers{{"Authorization", "Bearer " + key}},
             to_text({{"model", model},
                      {"input", std::vector(some.begin(), some.end())},
                      {"encoding_format", "float"}}));
    const JsonDocument document(reply.body);
    if (reply.status != 200) {
      // The message of a 401 may quote the key.
      throw Error(ErrorCode::upstream_failed,
                  fmt::format("The embeddings endpoint answered {}. {}", reply.status,
                              reply.status == 401
                                  ? "Check NOWLINE_EMBEDDINGS_KEY."
                                  : text::prefix(document.root()["error"]["message"].text(), 300)));
    }

    std::int64_t position = 0;
    for (const JsonValue item : document.root()["data"]) {
      if (const auto index = static_cast<std::size_t>(item["index"].integer().value_or(position++));
          index < some.size() && item["embedding"].is_array()) {
        vectors[first + index] = read_vector(tree_of(item["embedding"]));
      }
    }
    if (std::ranges::any_of(std::span(vectors).subspan(first, some.size()), &Vector::empty)) {
      throw Error(ErrorCode::upstream_failed,
                  "The embeddings endpoint did not give a vector for each text.");
    }
  }
  return vectors;
}

Vector Embeddings::of_question(std::string_view words, const Collection& collection,
                               const http::Post& post) const {
  words = text::prefix(text::trim(words), 1500);
  if (collection.dimension == 0 || url.empty() || std::ranges::all_of(terms_of(words), is_common)) {
    return {};
  }
  require_same_space(collection, model, collection.dimension);
  return embed({&words, 1}, post).front();
}

}  // namespace nowline::retrieval
