#include "retrieval/embeddings.hpp"

#include <thread>

#include <fmt/format.h>

#include "nowline/error.hpp"
#include "text/text.hpp"

namespace nowline::retrieval {
namespace {

using namespace std::chrono_literals;

// Waits out a rate limit, as long as the endpoint asks or else for longer each time.
http::Reply ask(const Embeddings& endpoint, const std::string& request, const http::Post& post,
                std::chrono::milliseconds patience) {
  constexpr int most_tries = 8;
  http::Headers headers;
  if (!endpoint.key.empty()) {
    headers.emplace_back("Authorization", "Bearer " + endpoint.key);
  }
  // Azure's deployments take the key by this name, and a Bearer only for a token.
  if (!endpoint.key.empty() && endpoint.url.find("api-version=") != std::string::npos) {
    headers.emplace_back("api-key", endpoint.key);
  }
  for (int tries = 1;; ++tries) {
    http::Reply reply = post(http::joined(endpoint.url, "/embeddings"), headers, request);
    const auto wait = reply.retry_after().value_or(250ms * (1U << tries));
    const bool is_busy = reply.status == 429 || (reply.status == 503 && reply.retry_after());
    if (!is_busy || tries == most_tries || wait > patience) {
      return reply;
    }
    std::this_thread::sleep_for(wait);
    patience -= wait;
  }
}

}  // namespace

std::vector<Vector> Embeddings::embed(std::span<const std::string_view> texts,
                                      const http::Post& post, std::chrono::seconds patience) const {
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
    const http::Reply reply = ask(*this,
                                  to_text({{"model", model},
                                           {"input", std::vector(some.begin(), some.end())},
                                           {"encoding_format", "float"}}),
                                  post, patience);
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
  if (collection.dimension == 0 || url.empty() || AskedTerms(words).rare.empty()) {
    return {};
  }
  require_same_space(collection, model, collection.dimension);
  return embed({&words, 1}, post, 3s).front();
}

}  // namespace nowline::retrieval
