#pragma once

#include <memory>
#include <string>
#include <vector>

#include "language/expression.hpp"
#include "language/lexer/lexicon.hpp"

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

}  // namespace nowline::language
