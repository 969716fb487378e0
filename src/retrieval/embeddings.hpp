#pragma once

#include "http/post.hpp"
#include "retrieval/collections.hpp"

namespace nowline::retrieval {

/// An endpoint that makes vectors, by the protocol that most providers share.
struct Embeddings {
  std::string url;
  std::string model;
  std::string key;

  /// Asks a batch at a time, and for each waits so long in all if it is told to. Throws Error.
  std::vector<Vector> embed(std::span<const std::string_view> texts, const http::Post& post,
                            std::chrono::seconds patience = std::chrono::minutes(5)) const;
  /// Empty unless the question has words, and the collection's vectors came from this endpoint.
  Vector of_question(std::string_view words, const Collection& collection,
                     const http::Post& post) const;
};

}  // namespace nowline::retrieval
