#pragma once

#include <memory>
#include <string>
#include <vector>

#include "language/expression.hpp"
#include "language/lexer/lexicon.hpp"
#include "nowline/policy.hpp"

namespace nowline::language {

struct Definition {
  Tree tree;
  NodeId root = NodeId::none;
  /// The words that the tree was parsed from, which it may point into.
  std::shared_ptr<const std::string> source;
};

/// A user's terms: their phrases, and what each means.
struct Vocabulary {
  Lexicon lexicon;
  std::vector<Definition> definitions;
};

/// Null if the policy has no terms.
inline const Lexicon* lexicon_of(const Policy& policy) {
  const Vocabulary* vocabulary = policy.terms.vocabulary();
  return vocabulary != nullptr ? &vocabulary->lexicon : nullptr;
}

}  // namespace nowline::language
